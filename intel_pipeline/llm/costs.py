"""What the language models cost, and what was saved by not calling them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal, get_args

from sqlalchemy import ColumnElement, Connection, func, insert, select

from intel_pipeline import clock
from intel_pipeline.llm import budgets
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.llm import llm_budgets, llm_calls

Grouping = Literal["day", "module", "source", "keyword", "requester", "startup", "model"]
GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)

RECENT_CALLS = 200


@dataclass(frozen=True)
class Spend:
    key: str | None  # None for calls with no source, keyword, requester or startup.
    calls: int  # Sent to a provider.
    failed: int  # Of those, the ones that gave no valid answer.
    cached: int
    avoided: int  # Never asked, because the content had not changed.
    capped: int
    input_tokens: int
    output_tokens: int
    cost_usd: Decimal
    saved_usd: Decimal


def record_saving(conn: Connection, module: str, calls_avoided: int, source: str | None = None) -> None:
    """Log calls that unchanged content made needless, valued at the mean of the module's recent calls."""
    if calls_avoided <= 0:
        return
    answered = select(llm_calls.c.cost_usd).filter_by(module=module, outcome="answered")
    recent = answered.order_by(llm_calls.c.id.desc()).limit(RECENT_CALLS).subquery()
    mean_usd = conn.scalar(select(func.avg(recent.c.cost_usd))) or 0
    saving = {"calls": calls_avoided, "saved_usd": mean_usd * calls_avoided, "called_at": clock.now()}
    conn.execute(insert(llm_calls).values(module=module, source=source, outcome="avoided", **saving))


def spend(
    conn: Connection, by: Grouping = "module", since: date | None = None, until: date | None = None
) -> list[Spend]:
    """Totals over UTC days, both ends included: days in order, anything else dearest first."""
    day = func.to_char(func.timezone("UTC", llm_calls.c.called_at), "YYYY-MM-DD")
    key = (day if by == "day" else llm_calls.c["startup_id" if by == "startup" else by]).label("key")
    cost = func.sum(llm_calls.c.cost_usd)
    query = select(
        key,
        _count("reserved", "answered", "invalid", "timeout", "failed"),
        _count("invalid", "timeout", "failed"),
        _count("cached"),
        _count("avoided"),
        _count("capped"),
        func.sum(llm_calls.c.input_tokens),
        func.sum(llm_calls.c.output_tokens),
        cost,
        func.sum(llm_calls.c.saved_usd),
    ).group_by(key)
    if since:
        query = query.where(llm_calls.c.called_at >= clock.day_start(since))
    if until:
        query = query.where(llm_calls.c.called_at < clock.day_end(until))
    query = query.order_by(key) if by == "day" else query.order_by(cost.desc(), key)
    rows: Iterable[Sequence[Any]] = conn.execute(query)
    return [Spend(*row) for row in rows]


def cap_usage(conn: Connection, day: date) -> list[tuple[budgets.Budget, Decimal]]:
    """The monthly cap, then each daily cap that was drawn on that day, with the dollars spent under it."""
    settings = settings_of(conn)
    daily = {"module": budgets.module_budget, "requester": budgets.requester_budget}
    drawn_on = select(llm_budgets.c.scope, llm_budgets.c.name).where(
        llm_budgets.c.period == day, llm_budgets.c.scope.in_(daily)
    )
    caps = [budgets.monthly_budget(settings, day)]
    caps += [daily[scope](settings, day, name) for scope, name in sorted(conn.execute(drawn_on))]
    return [(cap, budgets.spent(conn, cap)) for cap in caps]


def _count(*outcomes: str) -> ColumnElement[Any]:
    return func.coalesce(func.sum(llm_calls.c.calls).filter(llm_calls.c.outcome.in_(outcomes)), 0)

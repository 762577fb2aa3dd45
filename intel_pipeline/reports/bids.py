"""The live RFIs and bids that may lead a report, best first."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import date, timedelta
from decimal import Decimal

from rapidfuzz import fuzz, utils
from sqlalchemy import Select, Subquery, case, func, or_, select

from intel_pipeline.records import ROUTINE_INTENTS
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.signals.stage import OPEN_WITHOUT_DEADLINE, stage_on
from intel_pipeline.store.views import signals_as_of

LIVE_STAGES = ("rfi", "open")
SAME_TITLE = 90
TIME_TO_ANSWER = timedelta(days=4)

# Where a source gives each amendment a notice of its own, the original may be older than our history.
_AMENDMENT = re.compile(
    r"\b(?:amendment|addendum)\W{0,3}(?:no\W{0,2})?\d|^\W*(?:amendment|addendum|amended)\b"
    r"|\bpurpose of (?:this|the) amendment|\bthis amendment\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Bid:
    id: str
    title: str
    text: str
    url: str | None
    buyer: str | None
    buyer_id: str | None
    state: str | None
    level: str | None
    country: str | None
    published_on: date | None
    due_on: date | None
    stage: str | None
    intent: str
    amount_usd: Decimal | None
    is_ceiling: bool
    categories: list[str]
    confidence: float
    keywords: list[str]

    @property
    def is_amendment(self) -> bool:
        return bool(_AMENDMENT.search(self.title) or _AMENDMENT.search(self.text[:200]))


def live_bids(context: ReportContext) -> list[Bid]:
    """Relevant, not routine, and still open to an answer."""
    signal, as_of = signals_as_of(context.as_of), context.as_of
    query = _select(signal).where(
        signal.c.side == "demand",
        signal.c.stage.in_(LIVE_STAGES),
        signal.c.intent.not_in(ROUTINE_INTENTS),
        or_(signal.c.due_on >= as_of, signal.c.published_on >= as_of - OPEN_WITHOUT_DEADLINE),
    )
    live = [bid for bid in _read(context, query) if bid.stage in LIVE_STAGES]
    return sorted(live, key=lambda bid: (-interest(context, bid), bid.title, bid.id))


def bids_by_id(context: ReportContext, ids: Collection[str]) -> list[Bid]:
    signal = signals_as_of(context.as_of)
    return _read(context, _select(signal).where(signal.c.id.in_(ids)).order_by(signal.c.title)) if ids else []


def interest(context: ReportContext, bid: Bid) -> float:
    """How much a product team would want to read it, from 0 to 1."""
    profile, category = context.profile, bid.categories[0]
    fit = 1 if category in profile.target_categories else 0.35 if context.is_general(bid.categories) else 0.75
    feasible = 0.6 + 0.4 * profile.feasibility.get(category, profile.default_feasibility)
    stated_need = 1 if bid.intent in ("new_capability", "replacement") else 0.75
    described = 1 if bid.text else 0.85
    in_time = 0.7 if bid.due_on and bid.due_on - context.as_of < TIME_TO_ANSWER else 1
    return bid.confidence * fit * feasible * stated_need * described * in_time


def choose(context: ReportContext, bids: Iterable[Bid], most: int, one_a_buyer: bool = True) -> list[Bid]:
    """The first that this report does not have yet. They are marked as used."""
    chosen: list[Bid] = []
    for bid in bids:
        if len(chosen) == most:
            break
        if bid.id not in context.used and not any(_too_alike(bid, other, one_a_buyer) for other in chosen):
            chosen.append(bid)
    context.used.update(bid.id for bid in chosen)
    return chosen


def _too_alike(bid: Bid, other: Bid, one_a_buyer: bool) -> bool:
    if bid.buyer_id != other.buyer_id:
        return False
    same_title = fuzz.token_set_ratio(bid.title, other.title, processor=utils.default_process) >= SAME_TITLE
    return same_title or (one_a_buyer and bid.buyer_id is not None)


def _select(signal: Subquery) -> Select:
    # A federal notice's state is where the work is, which would read as the agency's.
    shown = {
        "buyer": func.coalesce(signal.c.buyer_name, signal.c.buyer),
        "state": case((signal.c.level == "federal", None), else_=signal.c.state),
    }
    columns = (shown.get(field.name, signal.c[field.name]).label(field.name) for field in fields(Bid))
    return select(*columns).where(signal.c.surely_relevant, func.cardinality(signal.c.categories) > 0)


def _read(context: ReportContext, query: Select) -> list[Bid]:
    return [
        Bid(**{**row, "stage": stage_on(row["stage"], row["due_on"], context.as_of, row["published_on"])})
        for row in context.conn.execute(query).mappings()
        if row["id"] not in context.dismissed_signals
    ]

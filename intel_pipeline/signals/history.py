"""The record of what people decided about signals: the value before and after, who, and whether it stands."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, Row, any_, insert, select

from intel_pipeline.days import in_zone
from intel_pipeline.errors import NotFound
from intel_pipeline.store.analysis_requests import request_analysis
from intel_pipeline.store.tables.decisions import signal_decisions
from intel_pipeline.store.tables.insights import analyses
from intel_pipeline.store.tables.signals import notices
from intel_pipeline.store.views import current_signals

CATEGORY, NOTICES = "category", "notices"  # The fields that are no fact. A decision about notices is an unmerge.
NOT_RELEVANT = "not relevant"

_DECISION = signal_decisions.c


def record_decision(
    conn: Connection,
    signal_id: str,
    field: str,
    was: str | None,
    value: str,
    row_ids: Sequence[int],
    by: str,
    review_item_id: int | None = None,
) -> None:
    """`row_ids` are the rows that carry it out."""
    notice_id = conn.scalar(select(notices.c.id).where(notices.c.signal_id == signal_id).order_by(notices.c.id))
    change = {"field": field, "was": was, "value": value, "row_ids": row_ids, "review_item_id": review_item_id}
    conn.execute(insert(signal_decisions).values(notice_id=notice_id, decided_by=by, **change))
    request_analysis(conn, "a parted signal" if field == NOTICES else "a corrected signal")


def record_correction(
    conn: Connection, signal_id: str, field: str, value: Any, row_ids: Sequence[int], by: str, item_id: int | None
) -> None:
    """Of a fact, before the signal takes its new value."""
    signal = current_signals()
    shown = conn.execute(select(signal).where(signal.c.id == signal_id)).mappings().one()
    was, now = (
        written(field, in_zone(one, shown["timezone"]) if isinstance(one, datetime) else one) or "unknown"
        for one in (shown.get(field), value)
    )
    record_decision(conn, signal_id, field, was, now, row_ids, by, item_id)


def get_decision(conn: Connection, decision_id: int) -> Row:
    if decision := conn.execute(select(signal_decisions).where(_DECISION.id == decision_id)).first():
        return decision
    raise NotFound(f"There is no decision {decision_id}. `intel signals decisions` lists a signal's.")


def decisions_about(conn: Connection, signal_ids: Collection[str]) -> list[Row]:
    """Newest first, each with its `signal_id`. An unmerge is about every signal that came of it."""
    was_parted = (_DECISION.field == NOTICES) & (notices.c.id == any_(_DECISION.row_ids))
    query = select(signal_decisions, notices.c.signal_id).distinct().where(notices.c.signal_id.in_(signal_ids))
    query = query.join_from(signal_decisions, notices, (notices.c.id == _DECISION.notice_id) | was_parted)
    return list(conn.execute(query.order_by(_DECISION.id.desc())))


def decisions_since(conn: Connection, signal_ids: Collection[str], day: date) -> list[Row]:
    """Those that stand, and that the analysis of `day` came too early for."""
    analysed_at = conn.execute(select(analyses.c.analyzed_at).where(analyses.c.day == day)).scalar()
    made = decisions_about(conn, signal_ids)
    return [one for one in made if analysed_at and not one.undone_at and one.decided_at > analysed_at]


def written(column: str, value: Any) -> str:
    """A fact as a person would type it. Empty if unknown."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case list():
            return "; ".join(value)
        case Decimal():
            return f"${value:,.2f}".removesuffix(".00")
        case date():
            return f"{value.day} {value:%b %Y}"
    return f"{value} month{'s' * (value != 1)}" if column == "term_months" else str(value)

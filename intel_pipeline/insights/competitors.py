"""What competitors did in the last 30 days."""

from datetime import UTC, date, timedelta

from sqlalchemy import Connection, func, or_, select

from intel_pipeline.clock import day_end
from intel_pipeline.insights.model import CompetitorMoveDetails, Insight, insight_id
from intel_pipeline.store.tables.vendors import vendor_changes, vendors
from intel_pipeline.text.wording import capitalised, listed

WINDOW_DAYS = 30


def competitor_moves(conn: Connection, day: date) -> list[Insight]:
    """A competitor's changes, and any vendor's that the watch flagged, unless an operator rejected them."""
    change = vendor_changes.c
    query = (
        select(vendor_changes, vendors.c.name, vendors.c.categories)
        .join_from(vendor_changes, vendors)
        .where(change.observed_at < day_end(day), change.observed_at >= day_end(day - timedelta(days=WINDOW_DAYS)))
        .where(change.status != "rejected", or_(vendors.c.kind == "competitor", func.cardinality(change.flags) > 0))
        .order_by(change.id)
    )
    return [
        Insight(
            id=insight_id("competitor_move", row.vendor_id, row.key),
            as_of=day,
            type="competitor_move",
            title=row.summary if row.name.lower() in row.summary.lower() else f"{row.name}: {row.summary}",
            summary=f"{capitalised(listed(row.flags)) or 'A change at a competitor'}.",
            score=round(100 * row.relevance, 1),
            categories=row.categories,
            signal_ids=[row.signal_id] if row.signal_id else [],
            window_days=WINDOW_DAYS,
            details=CompetitorMoveDetails(
                change_id=row.id,
                vendor_id=row.vendor_id,
                vendor=row.name,
                change_type=row.type,
                before=row.before,
                after=row.after,
                url=row.url,
                flags=row.flags,
                confirmed=row.status == "confirmed",
                observed_on=row.observed_at.astimezone(UTC).date().isoformat(),
            ),
        )
        for row in conn.execute(query)
    ]

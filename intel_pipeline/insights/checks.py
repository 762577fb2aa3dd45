"""What must hold of a day's stored insights."""

from datetime import date

from sqlalchemy import Connection, func, select

from intel_pipeline.store.tables.insights import insights
from intel_pipeline.store.tables.signals import signals
from intel_pipeline.store.tables.vendors import vendor_changes


def uncited_insights(conn: Connection, day: date) -> list[str]:
    """The titles of those that cite nothing, or a signal or a vendor's page that the store does not hold."""
    columns = insights.c.title, insights.c.signal_ids, insights.c.details["url"].astext
    stored = conn.execute(select(*columns).where(insights.c.as_of == day)).all()
    cited = select(func.unnest(insights.c.signal_ids)).where(insights.c.as_of == day)
    known = set(conn.scalars(select(signals.c.id).where(signals.c.id.in_(cited))))
    pages = set(conn.scalars(select(vendor_changes.c.url).where(vendor_changes.c.url.is_not(None))))
    return [title for title, ids, url in stored if not (known.issuperset(ids) if ids else url in pages)]

"""Which source and day should be collected next."""

from datetime import date, datetime, timedelta

from sqlalchemy import Connection, select

from intel_pipeline import clock
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.registry import due_sources
from intel_pipeline.store.tables.sources import collections, staged_notices


def unfinished_partitions(conn: Connection) -> list[tuple[str, date]]:
    """Those whose rows were staged and never stored, as when a run was killed between its two steps."""
    staged = select(staged_notices.c.source, staged_notices.c.day).distinct()
    return sorted((slug, day) for slug, day in conn.execute(staged))


def due_partitions(conn: Connection, now: datetime, slow_sources: bool = True) -> list[tuple[Source, date]]:
    """Highest priority first. Yesterday is read once more if it was last read before it ended.

    Without `slow_sources`, a daily or weekly source that has been collected before closes yesterday and no more.
    """
    today, yesterday = now.date(), now.date() - timedelta(days=1)
    early = (collections.c.day == yesterday) & (collections.c.started_at < clock.day_start(today))
    unclosed = set(conn.scalars(select(collections.c.source).where(early, collections.c.status == "complete")))
    due = []
    for source in due_sources(conn, now):
        if source.slug in unclosed and connector_for(source).shows_past_days():
            due.append((source, yesterday))
        is_overdue = source.last_success_at is None or now - source.last_success_at > timedelta(hours=26)
        if slow_sources or source.frequency == "hourly" or is_overdue:
            due.append((source, today))
    return due

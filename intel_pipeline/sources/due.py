"""Which source and day should be collected next."""

from collections import defaultdict
from datetime import date, datetime, timedelta

from sqlalchemy import Connection, select

from intel_pipeline import clock
from intel_pipeline.records import Source
from intel_pipeline.sources.checkpoint import unread_in
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.registry import due_sources
from intel_pipeline.store.tables.sources import collections, staged_notices

GAP_RETRIES = 4  # After 1, 2, 4 and 8 days.
OLDEST_GAP = timedelta(days=30)


def unfinished_partitions(conn: Connection) -> list[tuple[str, date]]:
    """Those whose rows were staged and never stored, as when a run was killed between its two steps."""
    staged = select(staged_notices.c.source, staged_notices.c.day).distinct()
    return sorted((slug, day) for slug, day in conn.execute(staged))


def due_partitions(conn: Connection, now: datetime, slow_sources: bool = True) -> list[tuple[Source, date]]:
    """Highest priority first. Yesterday is read once more if it was last read before it ended.

    A source that is due also has its earlier days' gaps tried again.

    Without `slow_sources`, a daily or weekly source that has been collected before closes yesterday and no more.
    """
    today, yesterday = now.date(), now.date() - timedelta(days=1)
    early = (collections.c.day == yesterday) & (collections.c.started_at < clock.day_start(today))
    unclosed = set(conn.scalars(select(collections.c.source).where(early, collections.c.status == "complete")))
    due, with_gaps = [], _gaps_to_retry(conn, now)
    for source in due_sources(conn, now):
        past = with_gaps[source.slug] | ({yesterday} if source.slug in unclosed else set())
        if past and connector_for(source).shows_past_days():
            due += [(source, day) for day in sorted(past)]
        is_overdue = source.last_success_at is None or now - source.last_success_at > timedelta(hours=26)
        if slow_sources or source.frequency == "hourly" or is_overdue:
            due.append((source, today))
    return due


def _gaps_to_retry(conn: Connection, now: datetime) -> defaultdict[str, set[date]]:
    partial = collections.c.status.in_(("incomplete", "failed", "throttled")) & (collections.c.day < now.date())
    days = defaultdict(set)
    for stored in conn.execute(select(collections).where(partial, collections.c.started_at > now - OLDEST_GAP)):
        retries = (stored.checkpoint or {}).get("retries", 0)
        has_rested = (now.date() - stored.finished_at.date()).days >= 2 ** min(retries, GAP_RETRIES)
        # A day that failed outright needs none: the next day's window reaches back over it.
        has_gaps = retries or (stored.status == "incomplete" and unread_in(stored))
        if has_gaps and has_rested and retries < GAP_RETRIES:
            days[stored.source].add(stored.day)
    return days

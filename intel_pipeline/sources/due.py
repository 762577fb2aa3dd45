"""Which source and day should be collected next."""

from collections import defaultdict
from datetime import UTC, date, datetime, timedelta

from sqlalchemy import Connection, select

from intel_pipeline import clock
from intel_pipeline.records import Source
from intel_pipeline.sources.checkpoint import meetings_in, options_key, unread_in
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.meeting_calendar import next_visit
from intel_pipeline.sources.platforms import LONGEST_REST_DAYS, first_hour_of_night, platform_loads, platform_of
from intel_pipeline.sources.registry import due_sources
from intel_pipeline.store.tables.sources import collections, sources, staged_notices

GAP_RETRIES = 4  # After 1, 2, 4 and 8 days.
OLDEST_GAP = timedelta(days=30)
NEVER = datetime.min.replace(tzinfo=UTC)


def unfinished_partitions(conn: Connection) -> list[tuple[str, date]]:
    """Those whose rows were staged and never stored, as when a run was killed between its two steps."""
    staged = select(staged_notices.c.source, staged_notices.c.day).distinct()
    return sorted((slug, day) for slug, day in conn.execute(staged))


def scheduled_partitions(conn: Connection, now: datetime) -> list[tuple[Source, date]]:
    """What the hourly pass collects. Daily sources wait for the night's first hour."""
    return due_partitions(conn, now, slow_sources=now.hour >= first_hour_of_night(conn))


def due_partitions(conn: Connection, now: datetime, slow_sources: bool = True) -> list[tuple[Source, date]]:
    """Highest priority first, then the longest waiting. Yesterday is read once more if it was read before it ended.

    That is spared a platform's tenants, as today's window reaches back over it. A source that is due also has its
    earlier days' gaps tried again.

    Without `slow_sources`, a daily or weekly source that has been collected before closes yesterday and no more.
    """
    today, yesterday = now.date(), now.date() - timedelta(days=1)
    early = (collections.c.day == yesterday) & (collections.c.started_at < clock.day_start(today))
    unclosed = set(conn.scalars(select(collections.c.source).where(early, collections.c.status == "complete")))
    due, with_gaps = [], _gaps_to_retry(conn, now)
    for source in _tonight(conn, due_sources(conn, now), today):
        past = with_gaps[source.slug] | ({yesterday} if source.slug in unclosed and not platform_of(source) else set())
        if past and connector_for(source).shows_past_days():
            due += [(source, day) for day in sorted(past)]
        is_overdue = source.last_success_at is None or now - source.last_success_at > timedelta(hours=26)
        if slow_sources or source.frequency == "hourly" or is_overdue:
            due.append((source, today))
    return due


def _tonight(conn: Connection, due: list[Source], today: date) -> list[Source]:
    """Without the councils that rest, and the tenants of a spread platform whose night it is not."""
    room = {name: load.tenants_a_night for name, load in platform_loads(conn).items() if load.nights > 1}
    waiting_since = {}
    for row in conn.execute(select(*sources.c["slug", "connector", "config", "collected_until"])):
        waiting_since[row.slug] = since = row.collected_until or NEVER
        if since.date() == today and (platform := platform_of(row)) in room:
            room[platform] -= 1
    chosen, resting = [], _resting(conn, today)
    for source in sorted(due, key=lambda one: waiting_since.get(one.slug, NEVER)):
        platform = platform_of(source)
        if platform and source.frequency != "hourly":
            if resting.get(source.slug) == (options_key(source), waiting_since.get(source.slug)):
                continue
            if platform in room:
                room[platform] -= 1
                if room[platform] < 0:
                    continue
        chosen.append(source)
    return sorted(chosen, key=lambda source: -source.priority)


def _resting(conn: Connection, today: date) -> dict[str, tuple[str, datetime]]:
    """Councils whose calendar showed no meeting near, with the options and the time of that collection."""
    newest = (collections.c.source == sources.c.slug) & (collections.c.started_at == sources.c.collected_until)
    recent = collections.c.day > today - timedelta(days=LONGEST_REST_DAYS)
    query = select(*collections.c["source", "day", "checkpoint", "started_at"]).join(sources, newest)
    return {
        stored.source: (stored.checkpoint["options"], stored.started_at)
        for stored in conn.execute(query.where(recent, collections.c.status == "complete"))
        if (days := meetings_in(stored)) and next_visit(days, stored.day) > today
    }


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

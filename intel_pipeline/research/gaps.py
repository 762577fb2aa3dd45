"""Collects the part of a question's period that no run has read yet."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from sqlalchemy import Connection, Engine, insert, select

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.errors import UserError
from intel_pipeline.governments.aliases import former_ids, resolve_buyer_id
from intel_pipeline.governments.resolve import resolve_owner
from intel_pipeline.governments.stored import stored_registry
from intel_pipeline.records import Source
from intel_pipeline.research.scope import Scope
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.client import FetchError, PoliteClient
from intel_pipeline.sources.connectors import connector_for, is_fetched
from intel_pipeline.sources.messages import Window, WrongShape
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.sources.staging import stage_rows
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.sources.trial import Walk
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.research import research_coverage as coverage
from intel_pipeline.store.tables.sources import collections
from intel_pipeline.vendors.listed import listed_names

MOST_SOURCES = 4
MOST_REQUESTS = 40
LONGEST_LOOK_BACK = timedelta(days=365)

DateRange = tuple[date, date]


def collect_gaps(db: Engine, scope: Scope, period: DateRange) -> list[str]:
    """Returns a note for whatever could not be read."""
    with db.connect() as conn:
        if reason := why_all_stopped(conn):
            return [f"Only stored signals were searched: {reason}."]
        notes, plans = list[str](), plan_collection(conn, scope, period)
    for source, keyword, gaps in plans:
        try:
            # A list is built so that every gap is read, even after one that was cut short.
            if not all([_collect(db, source, keyword, gap) for gap in gaps]):  # noqa: C419
                notes.append(f"{source.slug} holds more than one request may read; a backfill gets the rest.")
        except (FetchError, WrongShape, UserError) as error:
            notes.append(f"{source.slug} could not be read: {error}.")
        normalize_staged(db, source.slug, clock.today(), listed_names(settings_of(db)))
    if plans:
        label_pending(db, clock.today(), clock.today())
    return notes


def plan_collection(conn: Connection, scope: Scope, period: DateRange) -> list[tuple[Source, str, list[DateRange]]]:
    """Each source that has unread days, with the keyword to ask it for and those days."""
    period = (max(period[0], period[1] - LONGEST_LOOK_BACK), period[1])
    plans = (
        (source, keyword, uncovered(period, _covered(conn, source, keyword)))
        for source, keyword in _sources_for(conn, scope)
    )
    return list(islice((plan for plan in plans if plan[2]), MOST_SOURCES))


def uncovered(period: DateRange, covered: list[DateRange]) -> list[DateRange]:
    gaps, start = [], period[0]
    for first, last in sorted(covered):
        if start < first and start <= period[1]:
            gaps.append((start, min(first - timedelta(days=1), period[1])))
        start = max(start, last + timedelta(days=1))
    return [*gaps, (start, period[1])] if start <= period[1] else gaps


def _sources_for(conn: Connection, scope: Scope) -> Iterator[tuple[Source, str]]:
    """A place's own sources; for a topic with no place, those that search. Full files are already read whole."""
    registry, asked_for = stored_registry(conn), scope.buyer_id and resolve_buyer_id(conn, scope.buyer_id)
    its_ids = {asked_for, *former_ids(conn, asked_for)} if asked_for else set()
    for source in list_sources(conn, "active"):
        if not is_fetched(source) or source.side == "supply":
            continue
        connector = connector_for(source)
        owner = resolve_owner(source, registry)
        is_own = owner and (owner.id in its_ids if scope.buyer_id else scope.state and owner.state == scope.state)
        if is_own and connector.shows_past_days() and not connector.full_file:
            yield source, ""
        elif connector.searches_by_keyword and scope.topic and not scope.place:
            yield source, scope.search_words


def _covered(conn: Connection, source: Source, keyword: str) -> list[DateRange]:
    asked = select(*coverage.c["first_day", "last_day"]).where(
        coverage.c.source == source.slug, coverage.c.keyword == keyword
    )
    spans = [(first, last) for first, last in conn.execute(asked)]
    if not keyword or keyword in source.keywords:
        whole = select(collections.c.day).where(collections.c.source == source.slug, collections.c.status == "complete")
        spans += [(day, day) for day in conn.scalars(whole)]
    return spans


def _collect(db: Engine, source: Source, keyword: str, gap: DateRange) -> bool:
    """Whether the gap was read to its end."""
    connector, window = connector_for(source), Window(clock.day_start(gap[0]), clock.day_end(gap[1]), keyword or None)
    with PoliteClient(db, source) as client:
        walk = Walk(connector, client, window, MOST_REQUESTS, with_details=True)
        rows = list(walk.rows())
    with db.begin() as conn:
        stage_rows(conn, connector, rows, clock.today(), via_keyword=window.keyword)
        last_whole_day = min(gap[1], clock.today() - timedelta(days=1))
        if walk.reached_end and gap[0] <= last_whole_day:
            conn.execute(
                insert(coverage).values(source=source.slug, keyword=keyword, first_day=gap[0], last_day=last_whole_day)
            )
    return walk.reached_end

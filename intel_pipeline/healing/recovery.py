"""Sources that mend themselves: a page that reads again, or a connector whose own selectors fit again."""

from sqlalchemy import Connection, exists, func, select

from intel_pipeline.healing import events, pages
from intel_pipeline.healing.reading import falls_back, own_records
from intel_pipeline.healing.requests import AUTOMATIC
from intel_pipeline.healing.versions import NewRules, install
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.sources.registry import get_source
from intel_pipeline.store.tables.health import incident_events, incident_sources, source_health
from intel_pipeline.store.tables.sources import collections, sources

SAMPLE_RECORDS = 5

_event, _member = incident_events.c, incident_sources.c


def is_recovery_due(conn: Connection) -> bool:
    return bool(_fitting_again(conn) or _read_again(conn))


def note_recoveries(conn: Connection) -> None:
    for slug, sample in _fitting_again(conn).items():
        version = install(conn, slug, NewRules({}, "own selectors", AUTOMATIC, sample=sample))
        detail = "Its connector's own selectors fit again, so the learned ones are retired."
        events.record(conn, slug, "restored", detail, version, sample)
    for slug in _read_again(conn):
        events.record(conn, slug, "restored", "Its page can be read again, with the rules that it had.")


def _fitting_again(conn: Connection) -> dict[str, list[dict[str, str | None]]]:
    """Each with a sample. An empty list shows too little of the markup to tell."""
    fitting = {}
    learned = select(*sources.c["slug", "connector"]).where(sources.c.config.has_key("rules"))
    for slug in [row.slug for row in conn.execute(learned) if falls_back(row)]:
        newest, latest = pages.newest_page(conn, slug), events.latest_event(conn, slug)
        is_news = newest and newest.id > ((latest and latest.after_fetch_id) or 0)
        if newest and is_news and (reply := saved_reply(conn, newest.id)):
            with reply.body:
                if records := own_records(get_source(conn, slug), reply):
                    fitting[slug] = [record.to_json() for record in records.values()][:SAMPLE_RECORDS]
    return fitting


def _read_again(conn: Connection) -> list[str]:
    """Breaks that passed before any audit judged them. Those that one did judge end with a good verdict."""
    is_member = (_member.incident_id == _event.incident_id) & (_member.source == _event.source)
    was_judged = exists().where(source_health.c.source == _member.source, source_health.c.day == _member.day)
    waiting = (
        select(_event.source, func.max(_event.happened_at).label("since"))
        .join(incident_sources, is_member)
        .where(_member.closed_on.is_(None), ~was_judged)
        .group_by(_event.source)
        .having(func.bool_and(_event.kind != "moved"))
        .subquery()
    )
    whole = select(collections.c.source).join(waiting, waiting.c.source == collections.c.source)
    whole = whole.where(collections.c.status == "complete", collections.c.started_at > waiting.c.since)
    newest = {slug: pages.newest_page(conn, slug) for slug in conn.scalars(whole.distinct()).all()}
    return [slug for slug, page in newest.items() if page and page.outcome in pages.READ_WELL]

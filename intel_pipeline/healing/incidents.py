"""Opens an incident on the first ORANGE or RED, and closes it on the first GREEN or YELLOW."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from urllib.parse import urlsplit

from sqlalchemy import Connection, exists, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.healing.findings import ALARMING
from intel_pipeline.healing.queries import Health
from intel_pipeline.records import Source
from intel_pipeline.store.tables.health import incident_sources, incidents, source_health
from intel_pipeline.store.tables.sources import fetches, sources

_member = incident_sources.c


def track_incidents(conn: Connection, judged: Sequence[Health], by_slug: Mapping[str, Source]) -> None:
    scopes = _scopes(conn, judged, by_slug)
    for health in judged:
        if conn.scalar(
            select(exists().where(source_health.c.source == health.source, source_health.c.day > health.day))
        ):
            continue  # A look back at an earlier day changes nothing of the present.
        conn.execute(update(sources).where(sources.c.slug == health.source).values(health=health.verdict))
        if health.verdict in ALARMING:
            _note_trouble(conn, health, scopes.get(health.source, f"source:{health.source}"))
        else:
            close_for(conn, health.source, health.day)


def close_for(conn: Connection, slug: str, day: date) -> None:
    conn.execute(
        update(incident_sources).where(_member.source == slug, _member.closed_on.is_(None)).values(closed_on=day)
    )
    has_open_source = exists().where(_member.incident_id == incidents.c.id, _member.closed_on.is_(None))
    conn.execute(update(incidents).where(incidents.c.closed_on.is_(None), ~has_open_source).values(closed_on=day))


def _note_trouble(conn: Connection, health: Health, scope: str) -> None:
    still_open = select(incidents.c.id, incidents.c.scope).where(incidents.c.closed_on.is_(None))
    own = conn.execute(
        still_open.join(incident_sources).where(_member.source == health.source, _member.closed_on.is_(None))
    ).first()
    if own and own.scope != scope:  # It now fails with others, or the others are back and it is not.
        close_for(conn, health.source, health.day)
    incident_id = conn.scalar(still_open.where(incidents.c.scope == scope))
    incident_id = incident_id or conn.scalar(
        insert(incidents).values(scope=scope, opened_on=health.day).returning(incidents.c.id)
    )
    facts = {
        "day": health.day,
        "verdict": health.verdict,
        "summary": health.summary,
        "fetch_id": health.fetch_id,
        "closed_on": None,
    }
    new = insert(incident_sources).values(incident_id=incident_id, source=health.source, **facts)
    conn.execute(new.on_conflict_do_update(index_elements=["incident_id", "source"], set_=facts))


def _scopes(conn: Connection, judged: Sequence[Health], by_slug: Mapping[str, Source]) -> dict[str, str]:
    """The shared cause of each source that fails together with others."""
    by_host = defaultdict(list)
    for health in judged:
        by_host[urlsplit(by_slug[health.source].url).netloc].append(health)
    unanswered = [health.source for health in judged if _got_no_answer(conn, health)]
    silent_hosts = {urlsplit(by_slug[slug].url).netloc for slug in unanswered}
    scopes: dict[str, str] = {}
    for host, group in by_host.items():
        down = [
            one
            for one in group
            if one.findings["fetch_success"].is_alarming or one.findings["structure"].verdict == "RED"
        ]
        if len(down) > 1 and len(down) >= 0.8 * len(group):
            scopes |= {health.source: f"host:{host}" for health in down}
    if len(silent_hosts) > 1 and len(unanswered) >= 0.8 * len(judged):
        scopes |= dict.fromkeys(unanswered, "network")
    return scopes


def _got_no_answer(conn: Connection, health: Health) -> bool:
    last = select(fetches.c.http_status).where(fetches.c.source == health.source, fetches.c.day == health.day)
    return (
        health.findings["fetch_success"].is_alarming
        and conn.scalar(last.order_by(fetches.c.id.desc()).limit(1)) is None
    )

"""Opens an incident at a break or on the first ORANGE or RED, and closes it at a repair or on a GREEN or YELLOW."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, case, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.healing.findings import ALARMING
from intel_pipeline.healing.queries import Health
from intel_pipeline.records import Source
from intel_pipeline.sources.outages import is_outage
from intel_pipeline.sources.overview import platform_or_host
from intel_pipeline.store.tables.health import incident_sources, incidents, source_health
from intel_pipeline.store.tables.sources import sources

_member = incident_sources.c


def track_incidents(
    conn: Connection, day: date, judged: Sequence[Health], by_slug: Mapping[str, Source], unanswered: Collection[str]
) -> None:
    """`unanswered` are the sources whose last request of the day got no reply at all."""
    scopes = _scopes(judged, by_slug, unanswered)
    # A look back at an earlier day changes nothing of the present.
    judged_later = set(conn.scalars(select(source_health.c.source).where(source_health.c.day > day).distinct()))
    judged_later |= set(conn.scalars(select(_member.source).where(_member.closed_on.is_(None), _member.day > day)))
    present = [health for health in judged if health.source not in judged_later]
    for verdict in {health.verdict for health in present}:
        slugs = [health.source for health in present if health.verdict == verdict]
        conn.execute(update(sources).where(sources.c.slug.in_(slugs)).values(health=verdict))
    unwell = [health for health in present if health.verdict in ALARMING]
    due = {health.source: scopes.get(health.source, f"source:{health.source}") for health in unwell}
    members = select(_member.source, incidents.c.scope).join(incidents).where(_member.closed_on.is_(None))
    # One that now fails with others, or whose others are back, leaves its incident too.
    seen = {health.source for health in present}
    leaving = [slug for slug, scope in conn.execute(members) if slug in seen and due.get(slug) != scope]
    _close(conn, leaving, day)
    _note_troubles(conn, day, unwell, due)


def open_incident_of(conn: Connection, slug: str) -> int | None:
    return conn.scalar(select(func.max(_member.incident_id)).where(_member.source == slug, _member.closed_on.is_(None)))


def open_for(conn: Connection, slug: str, summary: str, fetch_id: int | None, incident_id: int | None = None) -> int:
    """Opens an incident between audits, or the given one again. One that is open stays as the audit left it."""
    today = clock.today()
    if incident_id is None:
        new = insert(incidents).values(scope=f"source:{slug}", opened_on=today)
        incident_id = conn.execute(new.returning(incidents.c.id)).scalar_one()
    conn.execute(update(incidents).where(incidents.c.id == incident_id).values(closed_on=None))
    # Whoever opens it sees to the repair, so there is no verdict left to act on.
    facts = {"day": today, "acted_on": today, "verdict": "ORANGE", "summary": summary, "fetch_id": fetch_id}
    member = insert(incident_sources).values(incident_id=incident_id, source=slug, **facts)
    again = facts | {"closed_on": None}
    conn.execute(member.on_conflict_do_update("pk_incident_sources", set_=again, where=_member.closed_on.is_not(None)))
    return int(incident_id)


def mark_alerted(conn: Connection, incident_ids: Sequence[int], only_own: bool = False) -> None:
    """With `only_own`, an incident of several sources still gets its own alert."""
    told = update(incidents).where(incidents.c.id.in_(incident_ids)).values(alerted_at=func.now())
    conn.execute(told.where(incidents.c.scope.startswith("source:")) if only_own else told)


def close_for(conn: Connection, slug: str, day: date) -> None:
    _close(conn, [slug], day)


def _close(conn: Connection, slugs: Sequence[str], day: date) -> None:
    conn.execute(
        update(incident_sources).where(_member.source.in_(slugs), _member.closed_on.is_(None)).values(closed_on=day)
    )
    has_open_source = exists().where(_member.incident_id == incidents.c.id, _member.closed_on.is_(None))
    conn.execute(update(incidents).where(incidents.c.closed_on.is_(None), ~has_open_source).values(closed_on=day))


def _note_troubles(conn: Connection, day: date, unwell: Sequence[Health], scopes: Mapping[str, str]) -> None:
    if not unwell:
        return
    still_open = select(incidents.c.scope, incidents.c.id).where(incidents.c.closed_on.is_(None))
    if opening := sorted(set(scopes.values()) - set(conn.scalars(still_open))):
        conn.execute(insert(incidents), [{"scope": scope, "opened_on": day} for scope in opening])
    ids = dict(conn.execute(still_open).all())
    rows = [
        {
            "incident_id": ids[scopes[health.source]],
            "source": health.source,
            "day": day,
            "verdict": health.verdict,
            "summary": health.summary,
            "fetch_id": health.fetch_id,
            "closed_on": None,
        }
        for health in unwell
    ]
    new = insert(incident_sources)
    facts: dict[str, Any] = {
        name: new.excluded[name] for name in ("day", "verdict", "summary", "fetch_id", "closed_on")
    }
    facts |= {"acted_on": case((_member.verdict == new.excluded.verdict, _member.acted_on))}
    conn.execute(new.on_conflict_do_update(index_elements=["incident_id", "source"], set_=facts), rows)


def _scopes(judged: Sequence[Health], by_slug: Mapping[str, Source], unanswered: Collection[str]) -> dict[str, str]:
    """The shared cause of each source that fails together with others. The widest cause wins."""
    hosts, platforms = defaultdict(list), defaultdict(list)
    for health in judged:
        hosts[urlsplit(by_slug[health.source].url).netloc].append(health)
        platforms[platform_or_host(by_slug[health.source])].append(health)
    scopes: dict[str, str] = {}
    for host, group in hosts.items():
        if len(down := _down(group)) > 1 and len(down) >= 0.8 * len(group):
            scopes |= dict.fromkeys(down, f"host:{host}")
    for platform, group in platforms.items():
        if is_outage(len(down := _down(group)), len(group)):
            scopes |= dict.fromkeys(down, f"platform:{platform}")
    silent = [one.source for one in judged if one.source in unanswered and one.findings["fetch_success"].is_alarming]
    if len({platform_or_host(by_slug[slug]) for slug in silent}) > 1 and len(silent) >= 0.8 * len(judged):
        scopes |= dict.fromkeys(silent, "network")
    return scopes


def _down(group: Sequence[Health]) -> list[str]:
    return [
        one.source
        for one in group
        if one.findings["fetch_success"].is_alarming or one.findings["structure"].verdict == "RED"
    ]

"""What follows an audit: one alert an incident, a relearn for ORANGE, disabling for RED, and the probe back."""

import logging
from datetime import timedelta

from sqlalchemy import Connection, Engine, Row, exists, func, select, update

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.healing import pages
from intel_pipeline.healing.incidents import close_for
from intel_pipeline.healing.queries import Incident, list_incidents
from intel_pipeline.healing.requests import COOLDOWN, may_request, request_automatically
from intel_pipeline.notify.alerts import alert
from intel_pipeline.sources.registry import get_source, list_sources, set_status
from intel_pipeline.sources.result import CollectionFailed
from intel_pipeline.sources.trial import try_source
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.health import incident_sources, incidents
from intel_pipeline.store.tables.sources import collections, fetches, sources

log = logging.getLogger(__name__)

_member = incident_sources.c
_RUNBOOK = """It is no longer collected. To bring it back:
1. Look at the saved page: {page}
2. Run `intel sources test {slug}` to see what it answers now.
3. If it was redesigned, run `intel sources relearn {slug}`. If it moved, run `intel sources set {slug} --url URL`.
4. Run `intel sources resume {slug}`, or wait for the daily probe. Either way, the missed days are collected."""


def is_response_due(conn: Connection) -> bool:
    unalerted = exists().where(incidents.c.closed_on.is_(None), incidents.c.alerted_at.is_(None))
    must_act = settings_of(conn).self_healing_enabled and _not_acted_on(conn)
    return bool(conn.scalar(select(unalerted)) or must_act or _misread(conn))


def respond(db: Engine) -> None:
    """Safe to repeat: each alert has a key, and each verdict is acted on once."""
    with advisory_lock(db, "respond to audit"):
        with db.begin() as conn:
            request_relearning_of_misread(conn)
            waiting = _not_acted_on(conn) if settings_of(db).self_healing_enabled else []
        for member in waiting:
            _act(db, member)
        with db.connect() as conn:
            alerted = set(conn.scalars(select(incidents.c.id).where(incidents.c.alerted_at.is_not(None))))
            unalerted = [incident for incident in list_incidents(conn, only_open=True) if incident.id not in alerted]
        for incident in unalerted:
            _alert_of(db, incident)


def request_relearning_of_misread(conn: Connection) -> list[str]:
    """Sources whose newest page could not be parsed do not wait for the night."""
    return [slug for slug in _misread(conn) if request_automatically(conn, slug)]


def _misread(conn: Connection) -> list[str]:
    if not settings_of(conn).self_healing_enabled:
        return []
    recent = pages.IS_LIST_PAGE & (fetches.c.fetched_at > clock.now() - COOLDOWN)
    newest = select(func.max(fetches.c.id)).where(recent).group_by(fetches.c.source)
    misread = select(*fetches.c["source", "fetched_at"]).where(
        fetches.c.id.in_(newest), fetches.c.outcome == "wrong_shape"
    )
    return [slug for slug, at in conn.execute(misread).all() if may_request(conn, slug, at)]


def probe_disabled(db: Engine) -> list[str]:
    """Resume the disabled sources that work again, and return them."""
    with db.connect() as conn:
        disabled = list_sources(conn, "disabled")
    recovered = []
    for source in disabled:
        with db.connect() as conn:
            since = pages.broken_since(conn, source.slug)
        try:
            works = bool(try_source(db, source, limit=1, since=since))
        except CollectionFailed as failure:
            log.info("Still disabled: %s", failure)
            continue
        if works:
            with db.begin() as conn:
                bring_back(conn, source.slug)
            recovered.append(source.slug)
    return recovered


def resume_source(conn: Connection, slug: str) -> None:
    """A person's decision. For a blocked source it says that the site has given permission."""
    source = get_source(conn, slug)
    if not source.url and source.status in ("blocked", "unsupported"):
        raise UserError(f"{slug} has no connector to resume. {source.status_reason}")
    if source.status == "disabled":
        bring_back(conn, slug)
    else:
        set_status(conn, slug, "active")


def bring_back(conn: Connection, slug: str) -> None:
    """Its next collection reaches back to before the trouble began."""
    since = clock.day_start(pages.broken_since(conn, slug)) - timedelta(days=1)
    set_status(conn, slug, "active")
    collected_until = func.least(sources.c.collected_until, since)
    conn.execute(update(sources).where(sources.c.slug == slug).values(collected_until=collected_until, health=None))
    close_for(conn, slug, clock.today())


def _not_acted_on(conn: Connection) -> list[Row]:
    query = select(incident_sources, incidents.c.scope).join(incidents)
    return list(conn.execute(query.where(_member.closed_on.is_(None), _member.acted_on.is_distinct_from(_member.day))))


def _act(db: Engine, member: Row) -> None:
    slug = member.source
    with db.begin() as conn:
        whole = (collections.c.source == slug) & (collections.c.status == "complete") & (collections.c.records > 0)
        has_recovered = conn.scalar(select(exists().where(whole, collections.c.day > member.day)))
        is_alone = member.scope.startswith("source:")
        is_active = get_source(conn, slug).status == "active"
        if member.verdict == "RED" and is_alone and is_active and not has_recovered:
            set_status(conn, slug, "disabled", f"RED on {member.day}. {member.summary}")
        elif is_active and is_alone and member.verdict == "ORANGE":
            request_automatically(conn, slug)
        disable = member.verdict == "RED" and get_source(conn, slug).status == "disabled"
    if disable:
        body = f"{member.summary}\n{_RUNBOOK.format(slug=slug, page=_page_link(db, slug, member.fetch_id))}"
        link = settings_of(db).console_link(f"/sources/{slug}")
        alert(
            db, f"disabled:{member.incident_id}:{slug}", f"{slug} is RED and was disabled", body, link=link, email=True
        )
    with db.begin() as conn:
        this_member = (_member.incident_id == member.incident_id) & (_member.source == slug)
        conn.execute(update(incident_sources).where(this_member).values(acted_on=member.day))
        if disable:  # The runbook is this incident's one alert.
            _mark_alerted(conn, member.incident_id)


def _alert_of(db: Engine, incident: Incident) -> None:
    slug = incident.sources[0]
    if incident.is_shared:
        cause = "our own network" if incident.scope == "network" else incident.scope.removeprefix("host:")
        title = f"{len(incident.sources)} sources are failing together"
        step = f"check {cause}. None is disabled, and each is tried again by itself: {', '.join(incident.sources)}."
    else:
        title = f"{slug} is {incident.verdict}"
        step = f"run `intel sources test {slug}`, and `intel sources relearn {slug}` if the page has changed."
    body = f"{incident.summary}\nSaved page: {_page_link(db, slug, incident.fetch_id)}\nNext step: {step}"
    alert(db, f"incident:{incident.id}", title, body, link=settings_of(db).console_link(f"/sources/{slug}"))
    with db.begin() as conn:
        _mark_alerted(conn, incident.id)


def _mark_alerted(conn: Connection, incident_id: int) -> None:
    conn.execute(update(incidents).where(incidents.c.id == incident_id).values(alerted_at=func.now()))


def _page_link(db: Engine, slug: str, fetch_id: int | None) -> str:
    return settings_of(db).console_link(f"/fetches/{fetch_id}" if fetch_id else f"/sources/{slug}")

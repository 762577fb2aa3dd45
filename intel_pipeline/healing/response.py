"""What follows a break or an audit: one alert an incident, a relearn for ORANGE, disabling for RED, the probe back."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from sqlalchemy import Connection, Engine, Exists, Row, exists, func, select, update

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.healing import pages
from intel_pipeline.healing.events import record_break
from intel_pipeline.healing.incidents import close_for, mark_alerted
from intel_pipeline.healing.live_page import live_reply
from intel_pipeline.healing.queries import Incident, list_incidents
from intel_pipeline.healing.recovery import is_recovery_due, note_recoveries
from intel_pipeline.healing.removal import restore_source
from intel_pipeline.healing.requests import COOLDOWN, may_request, request_automatically
from intel_pipeline.healing.summary import is_summary_due, send_summary
from intel_pipeline.notify.alerts import alert
from intel_pipeline.records import Source
from intel_pipeline.sources.client import FetchError
from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.sources.outages import MOST_TOLD_APART, NETWORK, announce_outages, covered_by_outages, find_outages
from intel_pipeline.sources.overview import platform_or_host, platform_path
from intel_pipeline.sources.registry import get_source, list_sources, set_status
from intel_pipeline.sources.result import CollectionFailed
from intel_pipeline.sources.swaps import why_held_back
from intel_pipeline.sources.trial import try_source
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline.store.tables.health import incident_events, incident_sources, incidents, source_health
from intel_pipeline.store.tables.sources import collections, fetches, sources
from intel_pipeline.text.wording import listed

log = logging.getLogger(__name__)

MOST_NAMED = 15

_member = incident_sources.c
_RUNBOOK = """It is no longer collected. To bring it back:
1. Look at the saved page: {page}
2. Run `intel sources test {slug}` to see what it answers now.
3. If it was redesigned, run `intel sources relearn {slug}`. If it moved, run `intel sources set {slug} --url URL`.
4. Run `intel sources resume {slug}`, or wait for the daily probe. Either way, the missed days are collected."""


def is_response_due(conn: Connection) -> bool:
    to_heal = (_not_acted_on, _unrecorded, _misread, is_recovery_due) if settings_of(conn).self_healing_enabled else ()
    return any(is_due(conn) for is_due in (_unalerted, _recovered, is_summary_due, *to_heal))


def respond(db: Engine) -> None:
    """Safe to repeat: each alert has a key, and each verdict is acted on once."""
    with advisory_lock(db, "respond to audit"):
        with db.begin() as conn:
            if settings_of(db).self_healing_enabled:
                note_recoveries(conn)
            request_relearning_of_misread(conn)
            waiting = _not_acted_on(conn) if settings_of(db).self_healing_enabled else []
            by_slug = {source.slug: source for source in list_sources(conn)}
        _act(db, waiting, by_slug)
        _alert_of_incidents(db, by_slug)
        with db.connect() as conn:
            recovered = _recovered(conn)
        for incident in recovered:
            title, link = f"Recovered: the sources of {_cause(incident.scope)}", settings_of(db).console_link("/status")
            alert(db, f"recovered:incident:{incident.id}", title, "They no longer fail together.", link=link)
        send_summary(db)


def request_relearning_of_misread(conn: Connection) -> list[str]:
    """Sources whose newest page could not be parsed do not wait for the night, for an incident or for a relearn."""
    for slug in _unrecorded(conn):
        record_break(conn, slug)
    return [slug for slug in _misread(conn) if request_automatically(conn, slug)]


def _misread(conn: Connection) -> list[str]:
    if not settings_of(conn).self_healing_enabled:
        return []
    return [page.source for page in _unread_pages(conn) if may_request(conn, page.source, page.fetched_at)]


def _unrecorded(conn: Connection) -> list[str]:
    """Sources with a break that no incident holds yet."""
    event = incident_events.c
    is_open = exists().where(
        _member.incident_id == event.incident_id, _member.source == event.source, _member.closed_on.is_(None)
    )
    return [
        page.source
        for page in _unread_pages(conn)
        if page.raw_hash
        and not conn.scalar(
            select(exists().where(event.source == page.source, is_open | (event.after_fetch_id >= page.id)))
        )
    ]


def _unread_pages(conn: Connection) -> list[Row]:
    recent = pages.IS_LIST_PAGE & (fetches.c.fetched_at > clock.now() - COOLDOWN)
    newest = select(func.max(fetches.c.id)).where(recent).group_by(fetches.c.source)
    misread = select(*fetches.c["id", "source", "fetched_at", "raw_hash"]).where(
        fetches.c.id.in_(newest), fetches.c.outcome == "wrong_shape"
    )
    found = conn.execute(misread).all()
    outages = find_outages(conn).values() if found else ()
    # A platform's fault is no tenant's to learn, and each relearn that failed would be an alert.
    down = {one.slug for outage in outages for one in outage.failing if not declared_by(one).learns_selectors}
    return [page for page in found if page.source not in down]


def probe_disabled(db: Engine) -> list[str]:
    """Resume the disabled sources that work again, and return them."""
    with db.connect() as conn:
        disabled = list_sources(conn, "disabled")
    recovered = []
    for source in disabled:
        with db.connect() as conn:
            since = pages.broken_since(conn, source.slug)
        try:
            works = bool(try_source(db, source, limit=1, since=since)) and not _is_still_held_back(db, source)
        except (CollectionFailed, FetchError) as failure:
            log.info("Still disabled: %s", failure)
            continue
        if works:
            with db.begin() as conn:
                bring_back(conn, source.slug)
            recovered.append(source.slug)
    return recovered


def _is_still_held_back(db: Engine, source: Source) -> bool:
    if not declared_by(source).learns_selectors:
        return False
    reply = live_reply(db, source)
    with db.connect() as conn:
        return bool(why_held_back(conn, source, reply))


def resume_source(conn: Connection, slug: str) -> None:
    """A person's decision. For a blocked source it says that the site has given permission."""
    source = get_source(conn, slug)
    if not source.url and source.status in ("blocked", "unsupported"):
        raise UserError(f"{slug} has no connector to resume. {source.status_reason}")
    if source.status == "removed":
        restore_source(conn, slug)
    elif source.status == "disabled":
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


def _act(db: Engine, waiting: Sequence[Row], by_slug: Mapping[str, Source]) -> None:
    """Sources that fail together are left as they are."""
    with db.begin() as conn:
        disabled = [one for one in waiting if one.scope.startswith("source:") and _act_on(conn, one)]
    for platform, places in _told_together([one.source for one in disabled], by_slug):
        first, slugs = disabled[places[0]], [disabled[place].source for place in places]
        runbook = _RUNBOOK.format(slug=first.source, page=_page_link(db, first.source, first.fetch_id))
        title, body = f"{first.source} is RED and was disabled", f"{first.summary}\n{runbook}"
        if platform:
            title = f"{len(slugs):,} sources of {platform} are RED and were disabled"
            body = f"{listed(slugs, MOST_NAMED)}. Take {first.source}: {body}"
        link = settings_of(db).console_link(platform_path(platform) if platform else f"/sources/{first.source}")
        alert(db, f"disabled:{first.incident_id}:{first.source}", title, body, link=link, email=True)
    with db.begin() as conn:
        for day in {one.day for one in waiting}:
            theirs = _member.source.in_([one.source for one in waiting if one.day == day])
            conn.execute(update(incident_sources).where(theirs, _member.day == day).values(acted_on=day))
        mark_alerted(conn, [one.incident_id for one in disabled])  # The runbook is their one alert.


def _act_on(conn: Connection, member: Row) -> bool:
    """Whether the source is now disabled for this verdict."""
    slug, status = member.source, get_source(conn, member.source).status
    whole = (collections.c.source == slug) & (collections.c.status == "complete") & (collections.c.records > 0)
    if status == "active" and member.verdict == "ORANGE":
        request_automatically(conn, slug)
    elif status == "active" and not conn.scalar(select(exists().where(whole, collections.c.day > member.day))):
        set_status(conn, slug, "disabled", f"RED on {member.day}. {member.summary}")
        return True
    return bool(member.verdict == "RED" and status == "disabled")


def _told_together(slugs: Sequence[str], by_slug: Mapping[str, Source]) -> Iterator[tuple[str | None, list[int]]]:
    """For each alert, the places of its sources in `slugs`, and their platform if there are several."""
    platforms = defaultdict(list)
    for place, slug in enumerate(slugs):
        platforms[platform_or_host(by_slug[slug])].append(place)
    for platform, places in platforms.items():
        yield from [(platform, places)] if len(places) > MOST_TOLD_APART else [(None, [place]) for place in places]


def _unalerted(conn: Connection) -> set[int]:
    """A break that no audit has judged yet is left to its relearn, which alerts if it cannot repair it."""
    was_judged = exists().where(source_health.c.source == _member.source, source_health.c.day == _member.day)
    query = select(incidents.c.id).join(incident_sources).where(was_judged)
    return set(conn.scalars(query.where(incidents.c.closed_on.is_(None), incidents.c.alerted_at.is_(None))))


def _alert_of_incidents(db: Engine, by_slug: Mapping[str, Source]) -> None:
    announce_outages(db, after_failures=1)
    with db.connect() as conn:
        due = _unalerted(conn)
        unalerted = [incident for incident in list_incidents(conn, only_open=True) if incident.id in due]
        covered = covered_by_outages(conn, day=min((one.opened_on for one in unalerted), default=None))
    for incident in unalerted:
        if incident.is_shared and not covered.issuperset(incident.sources):
            step = f"check {_cause(incident.scope)}. None is disabled, and each is tried again by itself: "
            title = f"{len(incident.sources):,} sources are failing together"
            _alert_of(db, incident, title, f"{step}{listed(incident.sources, MOST_NAMED)}.")
    alone = [one for one in unalerted if not one.is_shared and one.sources[0] not in covered]
    for platform, places in _told_together([one.sources[0] for one in alone], by_slug):
        first, slugs = alone[places[0]], [alone[place].sources[0] for place in places]
        step = f"run `intel sources test {slugs[0]}`, and `intel sources relearn {slugs[0]}` if the page has changed."
        if platform:
            title = f"{len(slugs):,} sources of {platform} are ORANGE or RED"
            _alert_of(db, first, title, f"{step} They are {listed(slugs, MOST_NAMED)}.", platform_path(platform))
        else:
            _alert_of(db, first, f"{slugs[0]} is {first.verdict}", step)
    with db.begin() as conn:
        mark_alerted(conn, [incident.id for incident in unalerted])


def _alert_of(db: Engine, incident: Incident, title: str, step: str, path: str | None = None) -> None:
    slug = incident.sources[0]
    body = f"{incident.summary}\nSaved page: {_page_link(db, slug, incident.fetch_id)}\nNext step: {step}"
    alert(db, f"incident:{incident.id}", title, body, link=settings_of(db).console_link(path or f"/sources/{slug}"))


def _recovered(conn: Connection) -> Sequence[Row]:
    """Shared incidents that had an alert of their own, and whose end is not yet told."""

    def told(prefix: str) -> Exists:
        return exists().where(notifications.c.key == func.concat(prefix, incidents.c.id))

    is_recent = incidents.c.closed_on >= clock.today() - timedelta(days=7)
    query = select(incidents).where(is_recent, ~incidents.c.scope.startswith("source:"))
    return conn.execute(query.where(told("alert:incident:"), ~told("alert:recovered:incident:"))).all()


def _cause(scope: str) -> str:
    return NETWORK if scope == "network" else scope.partition(":")[2]


def _page_link(db: Engine, slug: str, fetch_id: int | None) -> str:
    return settings_of(db).console_link(f"/fetches/{fetch_id}" if fetch_id else f"/sources/{slug}")

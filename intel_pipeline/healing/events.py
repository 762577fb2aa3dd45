"""Writes what happens to a source into its incident: the break, and each thing that was done about it."""

from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Engine, Row, func, insert, select, update

from intel_pipeline import clock
from intel_pipeline.healing import pages
from intel_pipeline.healing.incidents import close_for, mark_alerted, open_for, open_incident_of
from intel_pipeline.notify.alerts import alert
from intel_pipeline.sources.hashing import storable
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.health import incident_events
from intel_pipeline.store.tables.sources import fetches

Kind = Literal["broke", "moved", "refused", "asked", "repaired", "confirmed", "withdrawn", "rolled_back", "restored"]
# After these the source is read again, and after those it waits for a repair.
_CLOSING: tuple[Kind, ...] = ("repaired", "restored")
_OPENING: tuple[Kind, ...] = ("broke", "moved", "refused", "asked", "withdrawn")
_AFTER_A_REPAIR: tuple[Kind, ...] = ("confirmed", "withdrawn", "rolled_back", "restored")

_event = incident_events.c


def record_break(conn: Connection, slug: str) -> int | None:
    """If the newest page could not be read and no open incident says so yet, returns the incident that now does."""
    lock_transaction(conn, f"incident:{slug}")
    newest, latest = pages.newest_page(conn, slug), latest_event(conn, slug)
    if newest is None or newest.outcome != "wrong_shape":
        return None
    if latest and (latest.incident_id == open_incident_of(conn, slug) or (latest.after_fetch_id or 0) >= newest.id):
        return None
    return _add(conn, slug, "broke", f"Its page could not be read: {newest.error}.")


def record(
    conn: Connection,
    slug: str,
    kind: Kind,
    detail: str,
    version: int | None = None,
    sample: Sequence[dict[str, Any]] = (),
) -> int:
    """Adds to the source's incident, which opens or closes as the kind demands. Returns the incident's id."""
    record_break(conn, slug)
    incident_id = _add(conn, slug, kind, detail, version, sample)
    if kind in _CLOSING:
        close_for(conn, slug, clock.today())
    return incident_id


def record_and_alert(
    db: Engine,
    slug: str,
    kind: Kind,
    title: str,
    detail: str,
    next_step: str,
    version: int | None = None,
    sample: Sequence[dict[str, Any]] = (),
) -> int:
    """For what cannot wait for the daily summary. An incident alerts once for each kind and version."""
    with db.begin() as conn:
        incident_id = record(conn, slug, kind, detail, version, sample)
        page = pages.newest_page(conn, slug)
    link = settings_of(db).console_link
    lines = [detail, f"Saved page: {link(f'/fetches/{page.id}')}" if page else None, f"Next step: {next_step}"]
    key = f"incident:{incident_id}:{slug}:{kind}:{version or ''}"
    alert(db, key, title, "\n".join(filter(None, lines)), link=link(f"/incidents/{incident_id}"), email=True)
    with db.begin() as conn:
        mark_alerted(conn, [incident_id], only_own=True)
    return incident_id


def mark_checked(conn: Connection, incident_id: int, by: str) -> int:
    """A person found the samples of its repairs right. Returns how many were waiting for that."""
    waiting = (_event.incident_id == incident_id) & (_event.kind == "repaired") & _event.checked_at.is_(None)
    return conn.execute(update(incident_events).where(waiting).values(checked_by=by, checked_at=clock.now())).rowcount


def latest_event(conn: Connection, slug: str) -> Row | None:
    return conn.execute(select(incident_events).where(_event.source == slug).order_by(_event.id.desc())).first()


def _add(
    conn: Connection,
    slug: str,
    kind: Kind,
    detail: str,
    version: int | None = None,
    sample: Sequence[dict[str, Any]] = (),
) -> int:
    after, detail = pages.newest_page(conn, slug), storable(detail)
    after_id = after.id if after else None
    incident_id = _incident_for(conn, slug, kind, version)
    if incident_id is None or kind in _OPENING:
        incident_id = open_for(conn, slug, detail, after_id, incident_id)
        if kind not in _OPENING:
            close_for(conn, slug, clock.today())
    earlier = select(_event.before_fetch_id).where(_event.incident_id == incident_id, _event.source == slug)
    first = conn.execute(earlier.order_by(_event.id)).first()
    before_id = first.before_fetch_id if first else _page_before(conn, slug, after)
    values = {"incident_id": incident_id, "source": slug, "kind": kind, "detail": detail, "version": version}
    shown = {"before_fetch_id": before_id, "after_fetch_id": after_id, "sample": storable(list(sample))}
    conn.execute(insert(incident_events).values(happened_at=clock.now(), **values, **shown))
    return incident_id


def _incident_for(conn: Connection, slug: str, kind: Kind, version: int | None) -> int | None:
    """The open one. Else what becomes of a repair belongs to that repair's incident."""
    if (still_open := open_incident_of(conn, slug)) or kind not in _AFTER_A_REPAIR:
        return still_open
    repairs = select(func.max(_event.incident_id)).where(_event.source == slug, _event.kind == "repaired")
    return conn.scalar(repairs if kind == "restored" or version is None else repairs.where(_event.version == version))


def _page_before(conn: Connection, slug: str, after: Row | None) -> int | None:
    """The last first page of its list that was never misread. A page that was read again keeps its error."""
    if after is None:
        return None
    good = pages.saved_pages(slug).where(
        fetches.c.outcome.in_(pages.READ_WELL), fetches.c.error.is_(None), fetches.c.raw_hash != after.raw_hash
    )
    same_request = good.where(fetches.c.request_key == after.request_key)
    page = conn.execute(same_request.limit(1)).first() or conn.execute(good.limit(1)).first()
    return page.id if page else None

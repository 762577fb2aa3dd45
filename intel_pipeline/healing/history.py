"""An incident as a person reads it: what happened in turn, and its saved pages as text."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, Row, exists, select

from intel_pipeline.errors import NotFound
from intel_pipeline.extraction.markup import lines_of
from intel_pipeline.healing.queries import Incident, list_incidents
from intel_pipeline.sources.connectors.listing import read_page
from intel_pipeline.sources.messages import WrongShape
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.store.tables.health import incident_events
from intel_pipeline.store.tables.sources import fetches

SHOWN_CHARACTERS = 20_000

_event = incident_events.c
_later = incident_events.alias("later").c
# A sample needs no check once its rules are gone.
AWAITS_CHECK = (
    (_event.kind == "repaired")
    & _event.checked_at.is_(None)
    & ~exists().where(
        _later.source == _event.source,
        _later.id > _event.id,
        _later.kind.in_(("repaired", "withdrawn", "rolled_back", "restored")),
        (_later.kind != "restored") | _later.version.is_not(None),
    )
)


@dataclass(frozen=True)
class SavedPage:
    fetch_id: int
    fetched_at: datetime
    text: str


@dataclass(frozen=True)
class History:
    incident: Incident
    events: list[Row]  # Oldest first.
    awaits_check: bool
    before_id: int | None
    after_id: int | None


def read_history(conn: Connection, incident_id: int) -> History:
    incident = next(iter(list_incidents(conn, ids=[incident_id])), None)
    if incident is None:
        raise NotFound(f"There is no incident {incident_id}. `intel incidents list` lists them.")
    events = list(conn.execute(select(incident_events).where(_event.incident_id == incident_id).order_by(_event.id)))
    # The page that a sample was read from, or else the one that broke.
    shown = next(
        (one for one in reversed(events) if one.sample and one.kind != "restored"), events[0] if events else None
    )
    pages = (shown.before_fetch_id, shown.after_fetch_id) if shown else (None, incident.fetch_id)
    return History(incident, events, incident_id in awaiting_check(conn), *pages)


def awaiting_check(conn: Connection) -> list[int]:
    """The incidents with a repair whose sample nobody has looked at, newest first."""
    query = select(_event.incident_id).where(AWAITS_CHECK).distinct()
    return list(conn.scalars(query.order_by(_event.incident_id.desc())))


def latest_events(conn: Connection, incidents: list[Incident]) -> dict[int, Row]:
    query = select(incident_events).where(_event.incident_id.in_([incident.id for incident in incidents]))
    return {event.incident_id: event for event in conn.execute(query.order_by(_event.id))}


def saved_text(conn: Connection, fetch_id: int | None) -> SavedPage | None:
    """The words of a web page, or any other reply as it came. It is not redacted."""
    if fetch_id is None or (reply := saved_reply(conn, fetch_id)) is None:
        return None
    with reply.body:
        text = reply.stream().read(SHOWN_CHARACTERS).decode(errors="replace")
        if "html" in reply.content_type:
            with suppress(WrongShape):
                root = read_page(reply).root
                text = "\n".join(lines_of(next(root.iter("body"), root)))
    fetched_at = conn.execute(select(fetches.c.fetched_at).where(fetches.c.id == fetch_id)).scalar_one()
    return SavedPage(fetch_id, fetched_at, text[:SHOWN_CHARACTERS])

"""A startup's deadlines and contract ends as an iCalendar feed, at a secret address."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from icalendar import Calendar, Event, vDuration
from sqlalchemy import Connection, delete, insert, select

from intel_pipeline.clock import day_start
from intel_pipeline.errors import NotFound
from intel_pipeline.leads.model import Lead
from intel_pipeline.notify.mrkdwn import web_url
from intel_pipeline.outlets import wording
from intel_pipeline.reports.model import one_line
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.outlets import calendar_feeds


def open_feed(conn: Connection, startup_id: str, by: str) -> str:
    """Revokes the startup's address and returns a new one, which cannot be shown again."""
    secret = secrets.token_urlsafe(32)
    revoke_feed(conn, startup_id)
    conn.execute(insert(calendar_feeds).values(startup_id=startup_id, hash=_hash(secret), created_by=by))
    return settings_of(conn).console_link(f"/calendar/{secret}.ics")


def revoke_feed(conn: Connection, startup_id: str) -> None:
    lock_transaction(conn, f"calendar:{startup_id}")
    conn.execute(delete(calendar_feeds).where(calendar_feeds.c.startup_id == startup_id))


def feed_opened_at(conn: Connection, startup_id: str) -> datetime | None:
    return conn.scalar(select(calendar_feeds.c.created_at).where(calendar_feeds.c.startup_id == startup_id))


def feed_owner(conn: Connection, secret: str) -> str:
    startup_id = conn.scalar(select(calendar_feeds.c.startup_id).where(calendar_feeds.c.hash == _hash(secret)))
    if startup_id is None:
        raise NotFound("There is no calendar at this address. It may have been revoked.")
    return startup_id


def to_calendar(startup_name: str, leads: Sequence[Lead]) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//intel-pipeline//Leads//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", one_line(f"Leads for {startup_name}"))
    calendar.add("refresh-interval", vDuration(timedelta(hours=12)), parameters={"VALUE": "DURATION"})
    for lead in leads:
        for event in _events(lead):
            calendar.add_component(event)
    return calendar.to_ical()


def _events(lead: Lead) -> Iterator[Event]:
    if lead.deadline:
        yield _event(lead, "deadline", "Responses due", lead.deadline)
    if lead.contract_end:
        yield _event(lead, "end", "Contract ends", lead.contract_end)


def _event(lead: Lead, key: str, label: str, day: date) -> Event:
    """It lasts all day, so the buyer's date is the same in every reader's zone. A moved date keeps its UID."""
    event = Event()
    event.add("uid", f"{lead.id}-{key}@intel-pipeline")
    event.add("dtstamp", day_start(lead.day))
    event.add("dtstart", day)
    event.add("dtend", day + timedelta(days=1))
    event.add("transp", "TRANSPARENT")
    event.add("summary", one_line(f"{label}: {wording.headline(lead)}"))
    event.add("description", "\n".join(map(one_line, wording.description(lead).splitlines())))
    if url := web_url(lead.citations[0].url):
        event.add("url", url)
    return event


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

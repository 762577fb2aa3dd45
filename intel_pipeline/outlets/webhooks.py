"""A startup's webhook, and the leads that go to it through the ledger, each once."""

import hashlib
from dataclasses import dataclass
from datetime import date, datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, Engine, delete, insert, select
from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from intel_pipeline import clock
from intel_pipeline.addresses import Site, site_of
from intel_pipeline.errors import UserError
from intel_pipeline.leads.model import Lead
from intel_pipeline.leads.store import read_leads
from intel_pipeline.notify import ledger, webhook
from intel_pipeline.notify.ledger import Delivery
from intel_pipeline.notify.outcomes import Payload, Rejected, TryLater
from intel_pipeline.outlets import wording
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.deliveries import deliveries
from intel_pipeline.store.tables.outlets import webhooks

LONGEST_URL = 2000
MOST_LEADS_A_SEND = 100
_LEAD = TypeAdapter(Lead)


@dataclass(frozen=True)
class Webhook:
    """What may be shown of it. The rest of its address can hold a key."""

    host: str
    created_at: datetime


def set_webhook(conn: Connection, startup_id: str, url: str, by: str, may_be_private: bool = False) -> str:
    """Replaces the startup's webhook, and returns the new signing secret."""
    url, secret = url.strip(), webhook.new_secret()
    _require_usable(url, may_be_private)
    remove_webhook(conn, startup_id)
    row = {"startup_id": startup_id, "url": url, "secret": secret, "may_be_private": may_be_private, "created_by": by}
    conn.execute(insert(webhooks).values(row))
    return secret


def remove_webhook(conn: Connection, startup_id: str) -> None:
    lock_transaction(conn, f"webhook:{startup_id}")
    conn.execute(delete(webhooks).where(webhooks.c.startup_id == startup_id))


def get_webhook(conn: Connection, startup_id: str) -> Webhook | None:
    row = conn.execute(select(webhooks).where(webhooks.c.startup_id == startup_id)).first()
    site = site_of(row.url) if row else None
    return Webhook(site.host, row.created_at) if row and site else None


def latest_delivery(conn: Connection, startup_id: str) -> Delivery | None:
    newest = conn.scalar(select(deliveries.c.id).where(*_its(startup_id)).order_by(deliveries.c.id.desc()).limit(1))
    return ledger.get_delivery(conn, newest) if newest else None


def send_leads(db: Engine, startup_id: str, day: date) -> list[Delivery]:
    """Sends the leads that its webhook has not had, best first. It stops at a failure, and the next send goes on."""
    with db.connect() as conn:
        if not get_webhook(conn, startup_id):
            return []
        status = dict(conn.execute(select(deliveries.c.key, deliveries.c.status).where(*_its(startup_id))).all())
        waiting = [
            lead
            for lead in read_leads(conn, startup_id, day)
            if status.get(_key(lead), "pending") in ledger.UNSENT and (lead.deadline or day) >= day
        ]
    waiting.sort(key=lambda lead: _key(lead) in status)  # One that is always refused must not hold up the others.
    done = []
    for lead in waiting[:MOST_LEADS_A_SEND]:
        with db.begin() as conn:
            queued = ledger.enqueue(
                conn, "webhook", _key(lead), f"Lead: {wording.headline(lead)}", _payload(conn, lead)
            )
        done += ledger.send(db, [queued])
        if done[-1].status != "sent":
            break
    return done


def _require_usable(url: str, may_be_private: bool) -> None:
    site = _site(url)
    if site is None:
        raise UserError("Give the whole address, such as https://hooks.example.com/leads, with no user or password.")
    try:
        webhook.addresses_of(site, may_be_private)
    except (Rejected, TryLater) as error:
        raise UserError(str(error)) from None
    if site.scheme != "https" and not may_be_private:
        raise UserError("The address must start with https://")


def _site(url: str) -> Site | None:
    if len(url) > LONGEST_URL or not (url.isascii() and url.isprintable()) or " " in url:
        return None
    try:
        return None if parse_url(url).auth else site_of(url)
    except LocationParseError:
        return None


def _its(startup_id: str) -> tuple:
    return deliveries.c.channel == "webhook", deliveries.c.key.startswith(f"lead:{startup_id}:", autoescape=True)


def _key(lead: Lead) -> str:
    return f"lead:{lead.startup_id}:{lead.id}"


def _payload(conn: Connection, lead: Lead) -> Payload:
    link = settings_of(conn).console_link(f"/startups/{lead.startup_id}/leads/{lead.id}")
    data = _LEAD.dump_python(lead, mode="json", exclude={"marked_by"}) | {"link": link}
    return {
        "startup_id": lead.startup_id,
        "id": f"msg_{hashlib.sha256(_key(lead).encode()).hexdigest()[:32]}",
        "event": {"type": "lead.created", "timestamp": clock.now().isoformat(), "data": data},
    }

"""The one way out. A message is written down before it is sent, and is sent once.

A refused message is tried again. One whose outcome is unknown waits for a person.
"""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Engine, Select, delete, func, or_, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.notify import sender
from intel_pipeline.notify.outcomes import Payload
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.deliveries import deliveries

log = logging.getLogger(__name__)

Channel = Literal["slack", "slack_chart", "linear", "email", "webhook"]
Status = Literal["pending", "sending", "sent", "failed", "unknown", "superseded"]

UNSENT = ("pending", "failed")
STUCK = (*UNSENT, "unknown")
SUSPENDED = "Sending has been suspended since a restore. `intel deliveries resume` allows it again."
RETRY_FOR = timedelta(days=1)  # Older news goes out only when a person asks.


@dataclass(frozen=True)
class Delivery:
    id: int
    channel: Channel
    key: str
    title: str
    status: Status
    attempts: int
    error: str | None
    retry_at: datetime | None
    receipt: dict[str, Any]
    created_at: datetime
    sent_at: datetime | None
    resent_by: str | None

    @property
    def can_resend(self) -> bool:
        return self.status in STUCK

    @property
    def detail(self) -> str:
        again = f"It is tried again after {self.retry_at:%H:%M %Z}." if self.retry_at else None
        return " ".join(filter(None, [self.error, again, self.receipt.get("url")]))

    def describe(self) -> str:
        advice = f"`intel deliveries resend {self.id}` sends it again." if self.can_resend else None
        return " ".join(filter(None, [f"Delivery {self.id} ({self.channel}): {self.status}.", self.detail, advice]))


def enqueue(
    conn: Connection, channel: Channel, key: str, title: str, payload: Payload, after_id: int | None = None
) -> int:
    """Write a message down, once for each channel and key. Until it leaves, newer content replaces older."""
    content = {"title": title, "payload": payload}
    statement = insert(deliveries).values(channel=channel, key=key, after_id=after_id, **content)
    unsent = deliveries.c.status.in_(UNSENT)
    conn.execute(statement.on_conflict_do_update(index_elements=["channel", "key"], set_=content, where=unsent))
    this_one = select(deliveries.c.id).where(deliveries.c.channel == channel, deliveries.c.key == key)
    return conn.execute(this_one).scalar_one()


def enqueue_parts(conn: Connection, key: str, title: str, parts: Sequence[Payload]) -> int:
    """Write down a Slack message and those that continue it, and return the first one's id.

    Once any part has left, all stay as they are: newer content would divide elsewhere, and repeat or skip items.
    """
    in_slack = select(deliveries.c.id, deliveries.c.status).where(deliveries.c.channel == "slack")
    written = conn.execute(in_slack.where(_with_followers([key])).order_by(deliveries.c.id).with_for_update()).all()
    if any(part.status not in UNSENT for part in written):
        return written[0].id
    conn.execute(delete(deliveries).where(deliveries.c.id.in_([part.id for part in written[len(parts) :]])))
    first_id = enqueue(conn, "slack", key, title, parts[0])
    for number, part in enumerate(parts[1:], 2):
        enqueue(conn, "slack", f"{key}:part-{number}", f"{title}, part {number}", part, after_id=first_id)
    return first_id


def supersede(conn: Connection, keys: Collection[str]) -> None:
    """Drop unsent messages, with their parts and charts, because a later one says the same."""
    drop = update(deliveries).where(_with_followers(keys), deliveries.c.status.in_(UNSENT))
    conn.execute(drop.values(status="superseded", retry_at=None))


def send(db: Engine, delivery_ids: Iterable[int]) -> list[Delivery]:
    """Send those that have certainly not left yet, and tell how each stands. A failed send raises nothing."""
    ids = list(delivery_ids)
    for delivery_id in ids:
        _send_with_followers(db, delivery_id, UNSENT)
    with db.connect() as conn:
        these = or_(deliveries.c.id.in_(ids), deliveries.c.after_id.in_(ids))
        return _read(conn, _listing().where(these).order_by(deliveries.c.id))


def resend(db: Engine, delivery_id: int, by: str) -> Delivery:
    """A person's decision to send a failed or unknown message again."""
    with db.connect() as conn:
        before = get_delivery(conn, delivery_id)
        if sending_suspended(conn):
            raise UserError(SUSPENDED)
    if not before.can_resend:
        raise UserError(f"Delivery {delivery_id} is {before.status}, so it was not sent again.")
    _send_with_followers(db, delivery_id, STUCK if before.status == "unknown" else UNSENT, by)
    with db.connect() as conn:
        return get_delivery(conn, delivery_id)


def retry_failed(db: Engine) -> list[Delivery]:
    """Send what a busy service refused, and what a stopped process left waiting."""
    with db.connect() as conn:
        due = due_ids(conn)
    return send(db, due)


def due_ids(conn: Connection) -> list[int]:
    if sending_suspended(conn):
        return []
    status = deliveries.c.status
    waiting = or_(status == "pending", (status == "failed") & (deliveries.c.retry_at <= func.now()))
    recent = or_(deliveries.c.created_at > func.now() - RETRY_FOR, deliveries.c.channel == "linear")
    due = select(deliveries.c.id).where(waiting, recent, sender.its_turn())
    return list(conn.scalars(due.order_by(deliveries.c.id)))


def sending_suspended(conn: Connection) -> bool:
    return bool(get_state(conn, "sending_suspended"))


def resume_sending(conn: Connection) -> int:
    """End a suspension. What was waiting becomes unknown, and its count is returned: the backup cannot tell."""
    if not sending_suspended(conn):
        return 0
    set_state(conn, "sending_suspended", False)
    held = update(deliveries).where(deliveries.c.status.in_(UNSENT))
    reason = "It was waiting at a restore, and may have been sent after the backup."
    return conn.execute(held.values(status="unknown", error=reason, retry_at=None)).rowcount


def list_deliveries(
    conn: Connection,
    statuses: Collection[str] | None = None,
    limit: int | None = 200,
    key: str | None = None,
    offset: int = 0,
) -> list[Delivery]:
    """Newest first."""
    query = _listing().order_by(deliveries.c.id.desc()).limit(limit).offset(offset)
    if statuses:
        query = query.where(sender.true_status().in_(statuses))
    if key:
        query = query.where(_with_followers([key]))
    return _read(conn, query)


def count_deliveries(conn: Connection) -> int:
    return conn.execute(select(func.count()).select_from(_listing().subquery())).scalar_one()


def get_delivery(conn: Connection, delivery_id: int) -> Delivery:
    found = _read(conn, _listing().where(deliveries.c.id == delivery_id)) if 0 < delivery_id < 2**31 else []
    if not found:
        raise NotFound(f"There is no delivery {delivery_id}. `intel deliveries list` shows them.")
    return found[0]


def _send_with_followers(db: Engine, delivery_id: int, allowed: Collection[str], by: str | None = None) -> None:
    with db.connect() as conn:
        if sending_suspended(conn):
            log.warning("Delivery %s waits. %s", delivery_id, SUSPENDED)
            return
        first_id = conn.scalar(select(deliveries.c.after_id).where(deliveries.c.id == delivery_id)) or delivery_id
        followers = select(deliveries.c.id).where(deliveries.c.after_id == first_id, deliveries.c.id > delivery_id)
        follower_ids = list(conn.scalars(followers.order_by(deliveries.c.id)))
    sender.attempt(db, delivery_id, allowed, by)
    for follower_id in follower_ids:
        sender.attempt(db, follower_id, UNSENT)


def _with_followers(keys: Collection[str]) -> ColumnElement[bool]:
    first = deliveries.alias()
    return deliveries.c.key.in_(keys) | deliveries.c.after_id.in_(select(first.c.id).where(first.c.key.in_(keys)))


def _listing() -> Select:
    columns = {**dict(deliveries.c.items()), "status": sender.true_status()}
    return select(*(columns[field.name] for field in fields(Delivery)))


def _read(conn: Connection, query: Select) -> list[Delivery]:
    return [Delivery(*row) for row in conn.execute(query)]

"""Notifications that the console shows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.store.tables.deliveries import notification_reads, notifications

EVERYBODY = ""


@dataclass(frozen=True)
class Notification:
    id: int
    title: str
    body: str
    link: str | None
    created_at: datetime
    is_alert: bool
    read: bool


def notify(
    conn: Connection,
    key: str,
    title: str,
    link: str | None,
    body: str = "",
    user: str | None = None,
    *,
    is_alert: bool = False,
) -> bool:
    """Store a notification for one user, or for everybody. False if that user already has this key."""
    statement = insert(notifications).values(
        key=key, recipient=user or EVERYBODY, title=title, body=body, link=link, is_alert=is_alert
    )
    return conn.scalar(statement.on_conflict_do_nothing().returning(notifications.c.id)) is not None


def list_notifications(
    conn: Connection, user: str, *, alerts: bool = True, limit: int = 100, offset: int = 0
) -> list[Notification]:
    """Newest first. `alerts=False` leaves out what is meant for operators."""
    columns = notifications.c["id", "title", "body", "link", "created_at", "is_alert"]
    query = select(*columns, _read_by(user)).where(_meant_for(user, alerts))
    rows: Iterable[Sequence[Any]] = conn.execute(query.order_by(notifications.c.id.desc()).limit(limit).offset(offset))
    return [Notification(*row) for row in rows]


def count_notifications(conn: Connection, user: str, *, alerts: bool = True) -> int:
    return conn.execute(select(func.count()).select_from(notifications).where(_meant_for(user, alerts))).scalar_one()


def unread_count(conn: Connection, user: str, *, alerts: bool = True) -> int:
    query = select(func.count()).select_from(notifications).where(_meant_for(user, alerts), ~_read_by(user))
    return conn.execute(query).scalar_one()


def mark_read(conn: Connection, user: str, ids: Collection[int] | None = None) -> None:
    """Mark these as read, or all of them."""
    theirs = select(notifications.c.id, literal(user)).where(_meant_for(user, alerts=True))
    if ids is not None:
        theirs = theirs.where(notifications.c.id.in_(ids))
    conn.execute(insert(notification_reads).from_select(["notification_id", "reader"], theirs).on_conflict_do_nothing())


def _meant_for(user: str, alerts: bool) -> ColumnElement[bool]:
    addressed = notifications.c.recipient.in_([EVERYBODY, user])
    return addressed if alerts else addressed & ~notifications.c.is_alert


def _read_by(user: str) -> ColumnElement[bool]:
    reads = notification_reads.c
    return select(reads.reader).where(reads.notification_id == notifications.c.id, reads.reader == user).exists()

"""Puts decisions before people and records their answers. What an answer does is the proposer's job."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Select, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.errors import AlreadyDone, NotFound, UserError
from intel_pipeline.store.tables.review import review_items

Kind = Literal[
    "signal", "category", "need", "keyword", "source", "rule", "entrant", "vendor_change", "buyer", "opening"
]
Decision = Literal["approved", "rejected"]


@dataclass(frozen=True)
class ReviewItem:
    id: int
    kind: Kind
    key: str
    title: str
    evidence: dict[str, Any]
    payload: dict[str, Any]
    priority: float
    status: str
    created_at: datetime
    decided_by: str | None
    note: str | None
    decided_at: datetime | None = None


_COLUMNS = [review_items.c[field.name] for field in fields(ReviewItem)]
_IS_OPEN = review_items.c.status == "open"


def propose(
    conn: Connection,
    kind: Kind,
    key: str,
    title: str,
    evidence: dict[str, Any],
    payload: dict[str, Any] | None = None,
    priority: float = 0.5,
) -> int | None:
    """Add an item or refresh the open one with this key. Returns its id, or None if it was decided before."""
    content = {"title": title, "evidence": evidence, "payload": payload or {}, "priority": priority}
    statement = insert(review_items).values(kind=kind, key=key, **content)
    upsert = statement.on_conflict_do_update(index_elements=["kind", "key"], set_=content, where=_IS_OPEN)
    return conn.scalar(upsert.returning(review_items.c.id))


def withdraw(conn: Connection, kind: Kind, keys: Collection[str]) -> None:
    """Take back open items that no longer need a person."""
    conn.execute(delete(review_items).where(_IS_OPEN, review_items.c.kind == kind, review_items.c.key.in_(keys)))


def open_items(
    conn: Connection, kind: Kind | None = None, limit: int | None = None, offset: int = 0
) -> list[ReviewItem]:
    """Most useful first."""
    query = select(*_COLUMNS).where(_IS_OPEN).order_by(review_items.c.priority.desc(), review_items.c.id)
    if kind:
        query = query.where(review_items.c.kind == kind)
    return [ReviewItem(*row) for row in conn.execute(query.limit(limit).offset(offset))]


def decided_items() -> Select:
    """Newest decision first."""
    return select(*_COLUMNS).where(~_IS_OPEN).order_by(review_items.c.decided_at.desc(), review_items.c.id)


def get_item(conn: Connection, item_id: int) -> ReviewItem:
    """Locked until the transaction ends."""
    row = conn.execute(select(*_COLUMNS).where(review_items.c.id == item_id).with_for_update()).first()
    if row is None:
        raise NotFound(f"There is no review item {item_id}. `intel review list` shows the open ones.")
    return ReviewItem(*row)


def open_counts(conn: Connection) -> dict[str, int]:
    query = select(review_items.c.kind, func.count()).where(_IS_OPEN).group_by(review_items.c.kind)
    return dict(conn.execute(query).all())


def decided_keys(conn: Connection, kind: Kind, decision: Decision | None = None) -> set[str]:
    decided = review_items.c.status == decision if decision else ~_IS_OPEN
    return set(conn.scalars(select(review_items.c.key).where(review_items.c.kind == kind, decided)))


def record_decision(conn: Connection, item_id: int, decision: Decision, by: str, note: str | None = None) -> ReviewItem:
    earlier = get_item(conn, item_id)
    if earlier.status != "open":
        refusal = AlreadyDone if earlier.status == decision else UserError
        raise refusal(f"Review item {item_id} was already {earlier.status} by {earlier.decided_by}.")
    decide = update(review_items).where(review_items.c.id == item_id)
    decide = decide.values(status=decision, decided_at=func.now(), decided_by=by, note=note)
    return ReviewItem(*conn.execute(decide.returning(*_COLUMNS)).one())


def reopen(conn: Connection, item_id: int) -> None:
    undecided = {"status": "open", "decided_at": None, "decided_by": None, "note": None}
    conn.execute(update(review_items).where(review_items.c.id == item_id).values(undecided))

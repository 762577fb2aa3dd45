"""What the console shows of buyers."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, func, or_, select, true

from intel_pipeline.errors import NotFound
from intel_pipeline.governments.aliases import IS_NAMED, current_id
from intel_pipeline.governments.places import state_code
from intel_pipeline.store.full_text import has_part
from intel_pipeline.store.tables.contracts import contracts
from intel_pipeline.store.tables.facts import VERSION, versions
from intel_pipeline.store.tables.governments import governments
from intel_pipeline.store.tables.signals import buyers, notices
from intel_pipeline.store.tables.sources import sources
from intel_pipeline.store.views import visible_signals


def select_buyers(typed: str, sees_internal: bool = False) -> Select:
    return select(buyers).where(_is_meant(typed), _is_seen(sees_internal)).order_by(buyers.c.name, buyers.c.id)


def current_buyer_id(conn: Connection, buyer_id: str, sees_internal: bool) -> str:
    """Of the buyer with this id or alias, if the caller may see it."""
    if found := conn.scalar(select(buyers.c.id).where(buyers.c.id == current_id(buyer_id), _is_seen(sees_internal))):
        return str(found)
    raise NotFound(f"There is no buyer {buyer_id!r}.")


def _is_seen(sees_internal: bool) -> ColumnElement[bool]:
    """That we know a buyer from our own notes alone is internal too."""
    return true() if sees_internal else buyers.c.id.in_(select(visible_signals(False).c.buyer_id))


def _is_meant(typed: str) -> ColumnElement[bool]:
    """By id, or by the words of a name in any order, with or without a state after them."""
    words = typed.replace(",", " ").split()
    readings = [_has_words(words), buyers.c.id == current_id(typed.strip())]
    for length in (1, 2, 3):
        if state := state_code(" ".join(words[-length:])):
            readings.append(_has_words(words[:-length]) & (buyers.c.state == state))
            if "," in typed and len(words) > length:  # The "OR" of "Salem, OR" is no part of "North Salem".
                readings[0] = has_part(buyers.c.name, typed.strip())
    return and_(IS_NAMED, or_(*readings))


def profile(conn: Connection, buyer_id: str, sees_internal: bool) -> dict[str, Any]:
    """`buyer_id` is from `current_buyer_id`."""
    buyer = conn.execute(select(buyers).where(buyers.c.id == buyer_id)).one()
    signal = visible_signals(sees_internal)
    is_its = signal.c.buyer_id == buyer_id
    written = select(VERSION.buyer.label("name"), func.count(VERSION.notice_id.distinct()).label("notices"))
    written = written.select_from(versions).where(VERSION.buyer_id == buyer_id, VERSION.buyer.is_not(None))
    written = written.group_by(VERSION.buyer).order_by(func.count().desc(), VERSION.buyer)
    collected = (
        select(sources.c.slug, func.count(signal.c.id.distinct()).label("signals"))
        .add_columns(func.max(signal.c.published_on).label("newest"))
        .select_from(signal.join(notices, notices.c.signal_id == signal.c.id).join(sources))
    )

    def most(column: ColumnElement[str]) -> list[Row]:
        query = select(column.label("name"), func.count().label("signals")).where(is_its, column.is_not(None))
        query = query.group_by(column).order_by(func.count().desc(), column)
        return list(conn.execute(query))

    return {
        "buyer": buyer,
        "parent": _parent(conn, buyer.parent_id, sees_internal) if buyer.parent_id else None,
        "departments": most(signal.c.department),
        "vendors": _vendors(conn, buyer_id),
        "collected": conn.execute(collected.where(is_its).group_by(sources.c.slug).order_by(sources.c.slug)).all(),
        "spellings": conn.execute(written).all() if sees_internal else [],
    }


def _vendors(conn: Connection, buyer_id: str) -> list[Row]:
    """All of them, those with most contracts first."""
    paid = contracts.c["vendor_id", "vendor"]
    query = select(*paid, func.count().label("contracts")).group_by(*paid)
    query = query.where(contracts.c.buyer_id == buyer_id, contracts.c.vendor_id.is_not(None))
    return list(conn.execute(query.order_by(func.count().desc(), contracts.c.vendor)))


def _has_words(words: list[str]) -> ColumnElement[bool]:
    return and_(*(has_part(buyers.c.name, word) for word in words or [""]))


def _parent(conn: Connection, parent_id: str, sees_internal: bool) -> dict[str, str | None] | None:
    """It has a page, and so an id here, only if it is a buyer too."""
    is_it = buyers.c.id == current_id(parent_id)
    if stored := conn.execute(select(buyers.c.id, buyers.c.name).where(is_it, _is_seen(sees_internal))).first():
        return stored._asdict()
    name = conn.scalar(select(governments.c.name).where(governments.c.id == parent_id))
    return {"id": None, "name": name} if name else None

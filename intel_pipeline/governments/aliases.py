"""Keeps the ids that buyers once had working."""

from collections import Counter

from sqlalchemy import ColumnElement, Connection, Text, cast, delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.governments import buyer_aliases
from intel_pipeline.store.tables.readings import readings
from intel_pipeline.store.tables.signals import buyers

Moves = Counter[tuple[str, str]]  # How many versions went from one buyer to another.

# Of a row of `buyers`. Lists leave the others out, and their pages stay.
IS_NAMED = exists().where(readings.c.buyer_id == buyers.c.id, readings.c.known_until.is_(None)).correlate(buyers)


def current_id(buyer_id: str) -> ColumnElement[str]:
    """The id itself, unless it is an alias. An id that notices have taken up again is none."""
    chain = select(cast(buyer_id, Text).label("id")).cte(recursive=True, nesting=True)
    leads_on = (buyer_aliases.c.alias == chain.c.id, ~_is_used(buyer_aliases.c.alias))
    chain = chain.union(select(buyer_aliases.c.buyer_id).where(*leads_on))
    is_alias = exists().where(buyer_aliases.c.alias == chain.c.id)
    return func.coalesce(select(chain.c.id).where(_is_used(chain.c.id) | ~is_alias).scalar_subquery(), buyer_id)


def resolve_buyer_id(conn: Connection, buyer_id: str) -> str:
    return conn.execute(select(current_id(buyer_id))).scalar_one()


def former_ids(conn: Connection, buyer_id: str) -> list[str]:
    """The aliases that lead to it."""
    chain = select(buyer_aliases.c.alias).where(buyer_aliases.c.buyer_id == buyer_id).cte(recursive=True)
    chain = chain.union(select(buyer_aliases.c.alias).where(buyer_aliases.c.buyer_id == chain.c.alias))
    return sorted(conn.scalars(select(chain.c.alias).where(~_is_used(chain.c.alias))))


def record_moves(conn: Connection, moves: Moves) -> set[str]:
    """A buyer that is left with no notice becomes an alias of the one that took the most. Returns those."""
    heirs = {old: new for (old, new), _ in reversed(moves.most_common())}
    ids = {one for pair in moves for one in pair}
    used = set(conn.scalars(select(buyers.c.id).where(buyers.c.id.in_(ids), _is_used(buyers.c.id))))
    conn.execute(delete(buyer_aliases).where(buyer_aliases.c.alias.in_(used | heirs.keys())))
    if rows := [{"alias": old, "buyer_id": new} for old, new in heirs.items() if old not in used]:
        conn.execute(insert(buyer_aliases), rows)
    return heirs.keys() - used


def _is_used(buyer_id: ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(facts.c.buyer_id == buyer_id).correlate_except(facts)

"""Stores today's pursuits for pages, exports and the API, and finds one by any id that it has had."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.errors import NotFound
from intel_pipeline.market.model import Pursuit
from intel_pipeline.market.pursuit_ids import heirs
from intel_pipeline.market.pursuits import merged_signals, pursuit_of, pursuit_signals_on, regroup
from intel_pipeline.market.titles import topic_names
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.pursuits import pursuit_aliases, pursuit_signals, pursuits

PURSUITS_LOCK = "pursuits"
MOST_SIGNALS = 150  # More than a monthly item for twelve years.


@dataclass(frozen=True)
class Stored:
    pursuits: list[Pursuit]
    buyers: int
    buyers_regrouped: int
    changed: int  # Pursuits that are new, or read otherwise than before.


def store_pursuits(conn: Connection) -> Stored:
    """Each stands as on its buyer's today, with the items of meetings still to come."""
    lock_transaction(conn, PURSUITS_LOCK)
    grouped = regroup(conn, pursuit_signals_on(conn, None))
    names = topic_names(load_taxonomy(conn))
    found = [pursuit_of(key, signals, signals[-1].as_of, names) for key, signals in grouped.groups.items()]
    rows = {one.id: _row(one, grouped.bases[one.buyer_id]) for one in found}
    before = {row["id"]: dict(row) for row in conn.execute(select(pursuits)).mappings()}

    merged = merged_signals(conn)
    gone = {key: [merged.get(one, one) for one in before[key]["signal_ids"]] for key in before.keys() - rows.keys()}
    _keep_former_ids(conn, heirs(gone, {one: key for key, row in rows.items() for one in row["signal_ids"]}))
    changed = [row for key, row in rows.items() if row != before.get(key)]
    if outdated := [{"key": key} for key in {*gone, *(row["id"] for row in changed)}]:
        conn.execute(delete(pursuits).where(pursuits.c.id == bindparam("key")), outdated)
    if changed:
        conn.execute(insert(pursuits), changed)
        members = [{"signal_id": one, "pursuit_id": row["id"]} for row in changed for one in row["signal_ids"]]
        moved = insert(pursuit_signals)
        conn.execute(moved.on_conflict_do_update(index_elements=["signal_id"], set_=dict(moved.excluded)), members)
    conn.execute(delete(pursuit_aliases).where(pursuit_aliases.c.alias.in_(select(pursuits.c.id))))
    return Stored(found, len(grouped.bases), grouped.regrouped, len(changed))


def resolve_pursuit_id(conn: Connection, id_or_alias: str) -> str:
    wanted = id_or_alias.strip().replace("\x00", "")
    heir = select(pursuit_aliases.c.pursuit_id).where(pursuit_aliases.c.alias == wanted).scalar_subquery()
    pursuit_id = conn.scalar(select(pursuits.c.id).where(pursuits.c.id == func.coalesce(heir, wanted)))
    if pursuit_id is None:
        raise NotFound(f"There is no pursuit {wanted!r}. `intel export pursuits` lists their ids.")
    return str(pursuit_id)


def overgrown_pursuits(conn: Connection) -> Iterator[str]:
    """Those too long to be one system's story: the mark of a buyer whose wording misleads the pair model."""
    size = func.cardinality(pursuits.c.signal_ids).label("size")
    for row in conn.execute(select(pursuits.c.id, size).where(size > MOST_SIGNALS).order_by(size.desc())):
        yield f"{row.id} has {row.size:,} signals"


def _row(pursuit: Pursuit, basis: str) -> dict[str, Any]:
    decision, days = pursuit.next_decision, (one.cited_on or one.published_on for one in pursuit.signals)
    named = ("id", "buyer_id", "title", "needs", "categories", "status", "incumbent")
    return {name: getattr(pursuit, name) for name in named} | {
        "next_decision_on": decision and decision.day,
        "next_decision_is_estimate": decision and decision.is_estimate,
        "next_decision_reason": decision and decision.reason,
        "last_signal_on": max(filter(None, days), default=None),
        "signal_ids": [one.id for one in pursuit.signals],
        "basis": basis,
    }


def _keep_former_ids(conn: Connection, heir_of: Mapping[str, str]) -> None:
    for former, heir in heir_of.items():
        conn.execute(update(pursuit_aliases).where(pursuit_aliases.c.pursuit_id == former).values(pursuit_id=heir))
        conn.execute(insert(pursuit_aliases).values(alias=former, pursuit_id=heir))

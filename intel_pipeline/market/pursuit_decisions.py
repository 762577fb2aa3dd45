"""People join and part pursuits. A decision names signals, so it outlasts any regrouping."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Engine, Row, insert, select, update

from intel_pipeline.errors import AlreadyDone, NotFound, UserError
from intel_pipeline.market.contracts import store_contracts
from intel_pipeline.market.stored_pursuits import PURSUITS_LOCK, resolve_pursuit_id, store_pursuits
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS, request_analysis
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.pursuits import pursuit_decisions, pursuit_signals, pursuits
from intel_pipeline.text.wording import counted


def join_pursuits(db: Engine, pursuit_id: str, other_id: str, decided_by: str) -> str:
    """Makes two of a buyer's pursuits one. Both ids lead to it. Returns what was done."""
    with db.begin() as conn:
        lock_transaction(conn, PURSUITS_LOCK)
        one, other = _stored(conn, pursuit_id), _stored(conn, other_id)
        if one.id == other.id:
            raise UserError(f"Those are one pursuit already: {one.id}.")
        if one.buyer_id != other.buyer_id:
            raise UserError(
                f"A pursuit is one buyer's, and these are of {one.buyer_id} and {other.buyer_id}. "
                "If those are one buyer, use `intel buyers merge` first."
            )
        summary = f"Joined {one.id} ({one.title}) and {other.id} ({other.title})"
        number = _decide(conn, "join", [one.signal_ids + other.signal_ids], summary, decided_by)
        joined = _pursuit_of(conn, one.signal_ids)
        return f"{summary} as {joined}. {ANALYSIS_FOLLOWS} To take it back: intel pursuits undo {number}"


def part_pursuit(db: Engine, pursuit_id: str, signal_ids: Sequence[str], decided_by: str) -> str:
    """Makes some of a pursuit's signals a pursuit of their own. Returns what was done."""
    with db.begin() as conn:
        lock_transaction(conn, PURSUITS_LOCK)
        pursuit = _stored(conn, pursuit_id)
        members = {resolve_signal_id(conn, one) for one in pursuit.signal_ids}
        leaving = {resolve_signal_id(conn, one) for one in signal_ids}
        if strangers := sorted(leaving - members):
            raise UserError(f"The signal {strangers[0]} is not in the pursuit {pursuit.id}.")
        if not leaving or leaving == members:
            raise UserError("Choose some of the pursuit's signals, and leave at least one in it.")
        summary = f"Parted {counted(len(leaving), 'signal')} from {pursuit.id} ({pursuit.title})"
        number = _decide(conn, "part", [sorted(members - leaving), sorted(leaving)], summary, decided_by)
        now = f"{_pursuit_of(conn, sorted(leaving))}, and the rest is {_pursuit_of(conn, sorted(members - leaving))}"
        return f"{summary}: that is now {now}. {ANALYSIS_FOLLOWS} To take it back: intel pursuits undo {number}"


def undo_decision(db: Engine, number: int, undone_by: str) -> str:
    with db.begin() as conn:
        lock_transaction(conn, PURSUITS_LOCK)
        made = {one["id"]: one for one in list_decisions(conn) if one["groups"]}
        standing = {key: one for key, one in made.items() if not one["undone_by"]}
        if number in made and number not in standing:
            raise AlreadyDone(f"Decision {number} was already undone by {made[number]['undone_by']}.")
        if number not in standing:
            raise NotFound(f"No decision {number} stands. `intel pursuits decisions` lists them.")
        named = {key: {one for group in row["groups"] for one in group} for key, row in standing.items()}
        if later := [key for key in standing if key > number and named[key] & named[number]]:
            raise UserError(f"Decision {later[0]} was made on top of that one. Undo it first.")
        conn.execute(update(pursuit_decisions).where(pursuit_decisions.c.id == number).values(undone_by=undone_by))
        _decide(conn, "undo", [], f"Undid decision {number}", undone_by)
        return f"Undone: {standing[number]['summary']}. {ANALYSIS_FOLLOWS}"


def list_decisions(conn: Connection) -> list[dict[str, Any]]:
    """Newest first."""
    return list(map(dict, conn.execute(select(pursuit_decisions).order_by(pursuit_decisions.c.id.desc())).mappings()))


def store_market(conn: Connection) -> None:
    store_pursuits(conn)
    store_contracts(conn)


def _stored(conn: Connection, id_or_alias: str) -> Row[Any]:
    return conn.execute(select(pursuits).where(pursuits.c.id == resolve_pursuit_id(conn, id_or_alias))).one()


def _decide(conn: Connection, action: str, groups: list[list[str]], summary: str, decided_by: str) -> int:
    decision = insert(pursuit_decisions).values(action=action, groups=groups, summary=summary, decided_by=decided_by)
    number = conn.execute(decision.returning(pursuit_decisions.c.id)).scalar_one()
    store_market(conn)
    request_analysis(conn, "a decision about a pursuit")
    return int(number)


def _pursuit_of(conn: Connection, signal_ids: Sequence[str]) -> str:
    found = conn.scalar(select(pursuit_signals.c.pursuit_id).where(pursuit_signals.c.signal_id.in_(signal_ids)))
    return found or "no pursuit"

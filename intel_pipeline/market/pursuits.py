"""The pursuits as they stood on a day. A buyer whose signals are as they were stored is not grouped again."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, Connection, Subquery, func, select

from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.demand import Signal, load_signals
from intel_pipeline.facts.fingerprints import code_version, fingerprint
from intel_pipeline.market import grouping
from intel_pipeline.market.likeness import compared_facts
from intel_pipeline.market.model import Pursuit
from intel_pipeline.market.pursuit_ids import name_groups
from intel_pipeline.market.standing import incumbent_of, next_decision, status_of
from intel_pipeline.market.titles import commonest, title_of, topic_names
from intel_pipeline.store.tables.pursuits import pursuit_aliases, pursuit_decisions, pursuit_signals, pursuits
from intel_pipeline.store.tables.signals import signal_aliases
from intel_pipeline.store.views import signals_as_of

_PURCHASING_TYPES = ("rfp", "award", "agenda_item")


@dataclass(frozen=True)
class Grouped:
    groups: dict[str, list[Signal]]  # By pursuit id.
    bases: dict[str, str]  # By buyer, a fingerprint of all that its groups came from.
    regrouped: int  # Buyers.


def read_pursuits(conn: Connection, day: date, buyer_id: str | None = None) -> list[Pursuit]:
    """From what was known on `day`, under today's ids."""
    names = topic_names(load_taxonomy(conn))
    return [pursuit_of(key, signals, day, names) for key, signals in group_on(conn, day, buyer_id).items()]


def group_on(conn: Connection, day: date, buyer_id: str | None = None) -> dict[str, list[Signal]]:
    """Each pursuit's signals, oldest first, by its id."""
    return regroup(conn, pursuit_signals_on(conn, day, buyer_id)).groups


def pursuit_signals_on(conn: Connection, day: date | None, buyer_id: str | None = None) -> list[Signal]:
    """With no day, all that is stored."""
    signal = signals_as_of(day or date.max)
    return load_signals(conn, signal, enters_pursuits(signal, buyer_id), day)


def enters_pursuits(signal: Subquery, buyer_id: str | None = None) -> ColumnElement[bool]:
    """The relevant bids, awards and agenda items of state and local buyers."""
    return (
        signal.c.relevant
        & (signal.c.side == "demand")
        & signal.c.signal_type.in_(_PURCHASING_TYPES)
        & func.coalesce(signal.c.level, "").not_in(("federal", "international"))
        & (signal.c.buyer_id == buyer_id if buyer_id else signal.c.buyer_id.is_not(None))
    )


def pursuit_of(pursuit_id: str, signals: list[Signal], day: date, names: Mapping[str, str]) -> Pursuit:
    newest = signals[-1]
    return Pursuit(
        id=pursuit_id,
        buyer_id=newest.buyer_id or "",
        buyer_name=newest.buyer or "",
        state=newest.state,
        title=title_of(signals, names),
        needs=commonest(need for one in reversed(signals) for need in one.needs),
        categories=commonest(category for one in reversed(signals) for category in one.categories),
        status=status_of(signals, day),
        incumbent=incumbent_of(signals, day),
        next_decision=next_decision(signals, day),
        signals=signals,
    )


def regroup(conn: Connection, signals: Sequence[Signal]) -> Grouped:
    """`signals` holds all of each of its buyers' signals."""
    before, pins = _stored_members(conn), read_pins(conn)
    stored_bases = {row.buyer_id: row.basis for row in conn.execute(select(*pursuits.c["buyer_id", "basis"]))}
    groups: list[list[Signal]] = []
    bases, regrouped = {}, 0
    for buyer_id, its in grouping.by_buyer(signals).items():
        read = [(one.id, compared_facts(one), pins.get(one.id)) for one in its]
        bases[buyer_id] = fingerprint(code_version(grouping.__name__), read)
        if bases[buyer_id] == stored_bases.get(buyer_id) and all(one.id in before for one in its):
            stored = defaultdict(list)
            for one in its:
                stored[before[one.id]].append(one)
            groups += stored.values()
        else:
            groups += grouping.group_signals(its, pins)
            regrouped += 1
    former = set(conn.scalars(select(pursuit_aliases.c.alias)))
    ids = name_groups([[one.id for one in group] for group in groups], before, former)
    return Grouped(dict(zip(ids, groups, strict=True)), bases, regrouped)


def _stored_members(conn: Connection) -> dict[str, str]:
    """The stored pursuit of each signal. One that has since been merged into another hands its pursuit on."""
    members = {row.signal_id: row.pursuit_id for row in conn.execute(select(pursuit_signals))}
    merged = merged_signals(conn)
    return {merged.get(one, one): pursuit for one, pursuit in members.items()} | members


def read_pins(conn: Connection) -> dict[str, str]:
    """Where people put signals. The later decision holds."""
    standing = select(pursuit_decisions).where(pursuit_decisions.c.undone_by.is_(None))
    decisions = conn.execute(standing.order_by(pursuit_decisions.c.id)).all()
    merged = merged_signals(conn) if decisions else {}
    return {
        merged.get(signal_id, signal_id): f"{decision.id}:{place}"
        for decision in decisions
        for place, group in enumerate(decision.groups)
        for signal_id in group
    }


def merged_signals(conn: Connection) -> dict[str, str]:
    """The signal that each former id leads to."""
    return {row.alias: row.signal_id for row in conn.execute(select(signal_aliases))}

"""Joins the agenda items of one matter, at however many meetings, into one signal."""

import re
from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.store.readings import refresh_readings
from intel_pipeline.store.tables.facts import VERSION, versions
from intel_pipeline.store.tables.signals import (
    MATTER,
    MATTER_ID,
    kept_apart,
    notices,
    signal_aliases,
    signals,
)

_YEARS = re.compile(r"(?i)(?:FY ?)?20(\d\d)-(?:20)?(\d\d)")


def join_matters(conn: Connection, source: str, notice_ids: Collection[int]) -> int:
    """Join these notices to their source's others of the same buyer and matter. Returns how many signals went."""
    # A platform's id outlasts the file number, which changes when a draft is introduced or substituted.
    return sum(_join(conn, _takers(conn, source, notice_ids, name)) for name in (MATTER_ID, MATTER))


def _takers(conn: Connection, source: str, notice_ids: Collection[int], name: ColumnElement[str]) -> dict[str, str]:
    """For each signal that goes, the older one that takes it in."""
    version = VERSION
    named = (
        select(name)
        .select_from(versions)
        .where(version.notice_id.in_(notice_ids), version.signal_type == "agenda_item")
    )
    if not (names := set(conn.scalars(named)) - {None}):
        return {}
    items = conn.execute(
        select(notices.c.id, notices.c.signal_id, version.buyer_id, version.title, name.label("matter"))
        .join_from(versions, notices)
        .where(notices.c.source == source, version.signal_type == "agenda_item", name.in_(names))
        .order_by(notices.c.id)
    ).all()
    parted = set(conn.scalars(select(kept_apart.c.notice_id).distinct()))
    matters: dict[tuple, list[str]] = defaultdict(list)
    for item in items:
        if item.id not in parted:
            is_clear = name is MATTER_ID or _names_one_matter(item)
            matters[item.buyer_id, item.matter, is_clear or item.title.casefold()].append(item.signal_id)
    takers: dict[str, str] = {}
    for signal_ids in matters.values():
        kept, *lost = dict.fromkeys(_last_taker(takers, signal_id) for signal_id in signal_ids)
        takers.update(dict.fromkeys(lost, kept))
    return {lost: _last_taker(takers, lost) for lost in takers}


def _names_one_matter(item: Row) -> bool:
    """A place on the agenda, a word such as "TBD" or a fiscal year is shared by different matters."""
    years = _YEARS.fullmatch(item.matter)
    return sum(map(str.isdigit, item.matter)) > 2 and not (years and int(years[2]) == int(years[1]) + 1)


def _last_taker(takers: dict[str, str], signal_id: str) -> str:
    while signal_id in takers:
        signal_id = takers[signal_id]
    return signal_id


def _join(conn: Connection, takers: dict[str, str]) -> int:
    if not takers:
        return 0
    moves = [{"lost": lost, "kept": kept} for lost, kept in takers.items()]
    for table in (notices, signal_aliases):
        conn.execute(
            update(table).where(table.c.signal_id == bindparam("lost")).values(signal_id=bindparam("kept")), moves
        )
    conn.execute(insert(signal_aliases), [{"alias": lost, "signal_id": kept} for lost, kept in takers.items()])
    conn.execute(delete(signals).where(signals.c.id.in_(takers)))
    refresh_readings(conn, {*takers, *takers.values()})
    return len(takers)

"""Finds the stored notice that a record belongs to, where a source's ids repeat or change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, or_, select
from sqlalchemy.dialects.postgresql import distinct_on

from intel_pipeline.facts.record import stated_time
from intel_pipeline.records import RawNotice
from intel_pipeline.signals.versions import Arrival
from intel_pipeline.sources.connectors.listed import lasting_address
from intel_pipeline.sources.hashing import digest
from intel_pipeline.store.tables.facts import VERSION, facts, versions
from intel_pipeline.store.tables.signals import notice_versions, notices

_APART = " ~"  # Between a repeated id and what tells its notices apart.
_PARTIES = ("vendor", "solicitation_number")

Columns = Mapping[Any, Any]


def last_versions(conn: Connection, source: str, which: ColumnElement[bool]) -> list[Columns]:
    """Of each notice of the source, the last stored version that meets `which`, with its native id."""
    columns = [column for column in notice_versions.c if column.name != "words"]
    query = select(notices.c.native_id, *columns, *facts.c["signal_type", "stage"]).join_from(versions, notices)
    query = query.where(notices.c.source == source, which).ext(distinct_on(notices.c.id))
    return [as_stated(row) for row in conn.execute(query.order_by(notices.c.id, VERSION.id.desc())).mappings()]


def as_stated(row: Columns) -> Columns:
    """A stored record with its stated fields beside the others. No rule or correction changes what identifies it."""
    stated = row["stated"]
    times = {name: stated_time(stated, name) for name in ("published_at", "deadline")}
    return {**row, **times, **{name: stated.get(name) for name in ("vendor", "amount", "currency")}}


def settle_ids(
    conn: Connection, source: str, arrivals: Sequence[Arrival], as_stored: Callable[[RawNotice], Columns | None]
) -> None:
    """Give each record whose id is unreliable the id of its own notice. The first holder of an id keeps it.

    `as_stored` cleans a record, so that it compares with stored ones. It gives None for junk.
    """
    loose = [one for one in arrivals if {"repeats", "changes"} & set(one.notice.id_traits)]
    if not loose:
        return
    ids = Counter(one.notice.native_id for one in loose)
    changing = [one.notice for one in loose if "changes" in one.notice.id_traits]
    rivals = or_(
        func.split_part(notices.c.native_id, _APART, 1).in_(ids),
        notice_versions.c.url.in_({notice.url for notice in changing if notice.url}),
        facts.c.published_on.in_({day for notice in changing for day in _days_around(notice)}),
    )
    known, unchanged = _Known(), set()
    for version in last_versions(conn, source, rivals):
        known.add(_Entry(version["native_id"], version, version["day"], version["raw_hash"]))
        unchanged.add(version["content_hash"])
    in_reply = Counter((one.raw_hash, one.notice.native_id) for one in loose)
    for arrival in loose:
        notice = arrival.notice
        may_change = "changes" in notice.id_traits
        is_unrivalled = ids[notice.native_id] == 1 and not known.families[notice.native_id] and not may_change
        if is_unrivalled or arrival.content_hash in unchanged or not (columns := as_stored(notice)):
            continue
        entry = _Entry(notice.native_id, columns, arrival.day, arrival.raw_hash)
        notice.native_id = known.id_for(entry, may_change, alone=in_reply[arrival.raw_hash, notice.native_id] == 1)
        known.add(_Entry(notice.native_id, columns, arrival.day, arrival.raw_hash))


def _days_around(notice: RawNotice) -> list[date]:
    """One of them is its day in its buyer's zone."""
    return [notice.published_at.date() + timedelta(days) for days in (-1, 0, 1)] if notice.published_at else []


@dataclass(frozen=True)
class _Entry:
    native_id: str
    columns: Columns
    day: date
    raw_hash: str | None

    @property
    def given_id(self) -> str:
        return self.native_id.partition(_APART)[0]

    @property
    def address(self) -> str:
        return str(lasting_address(self.columns["url"] or ""))

    def facts(self, *names: str) -> tuple[Any, ...]:
        return tuple(self.columns[name] for name in names)

    def marks_under_id(self) -> list[tuple[Any, ...]]:
        """What tells it from others with the same id, surest first."""
        named, posted = (self.given_id, *self.facts("title", *_PARTIES)), self.columns["published_at"]
        return [(*named, self.address, posted), (*named, self.address), *([(*named, posted)] if posted else [])]

    def marks_without_id(self) -> list[tuple[Any, ...]]:
        """With its date and without: an undated record is stored under the day when it was first seen."""
        named = (self.address, *self.facts("title", "buyer", "amount", "deadline", *_PARTIES))
        return [(*named, self.columns["published_at"]), (*named, None)]

    def is_edit_of(self, earlier: "_Entry") -> bool:
        if self.raw_hash and self.raw_hash == earlier.raw_hash:
            return False
        pairs = zip(self.facts(*_PARTIES), earlier.facts(*_PARTIES), strict=True)
        if any(mine and theirs and mine != theirs for mine, theirs in pairs):
            return earlier.day < self.day and self.facts("title", "published_at") == earlier.facts(
                "title", "published_at"
            )
        same_text = bool(self.columns["text"]) and self.facts("text") == earlier.facts("text")
        return same_text or self.address == earlier.address


class _Known:
    def __init__(self) -> None:
        self.families: dict[str, dict[str, _Entry]] = defaultdict(dict)
        self._ids: dict[tuple[Any, ...], str] = {}

    def add(self, entry: _Entry) -> None:
        self.families[entry.given_id][entry.native_id] = entry
        for mark in entry.marks_under_id() + entry.marks_without_id():
            self._ids.setdefault(mark, entry.native_id)

    def id_for(self, entry: _Entry, may_change: bool, alone: bool) -> str:
        """`alone` says that no other record of its reply has its id."""
        marks = entry.marks_under_id() + (entry.marks_without_id()[:1] if may_change else [])
        if found := next((self._ids[mark] for mark in marks if mark in self._ids), None):
            return found
        family = self.families[entry.given_id]
        holder = family.get(entry.native_id)
        if holder is None or (alone and len(family) == 1 and entry.is_edit_of(holder)):
            return entry.native_id
        return f"{entry.native_id}{_APART}{digest(marks[0])[:10]}"

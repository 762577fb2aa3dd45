"""Which buyer or vendor a typed name means. A name that may mean several is refused with the choices."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from rapidfuzz import fuzz, process
from sqlalchemy import Connection, Row, select

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.exports.contracts import ContractFilter
from intel_pipeline.governments.aliases import resolve_buyer_id
from intel_pipeline.governments.ids import LOCAL, MUNICIPAL
from intel_pipeline.governments.names import DEPARTMENT_WORDS, Name, parse_name
from intel_pipeline.governments.places import state_code
from intel_pipeline.governments.resolve import Setting
from intel_pipeline.governments.spellings import name_key
from intel_pipeline.reads.reader import Reader
from intel_pipeline.signals.buyer_facts import resolver_for
from intel_pipeline.store.tables.contracts import contracts
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline.store.views import visible_signals
from intel_pipeline.vendors.identity import Company

_ALIKE = 80  # Of 100.
_SHORTEST_MISTYPED = 6
_MOST_CHOICES = 8


def find_buyer(conn: Connection, reader: Reader, typed: str) -> Row:
    """Among the buyers that a signal which the reader may see has named. A mere likeness is only suggested."""
    signal = visible_signals(reader.sees_internal)
    held = {row.id: row for row in conn.execute(select(buyers).where(buyers.c.id.in_(select(signal.c.buyer_id))))}
    if by_id := held.get(resolve_buyer_id(conn, typed.lower())):
        return by_id
    readings, near = list(_readings(typed)), list[Row]()
    for written, state in readings:
        alike = _alike(written, state, held)
        name = parse_name(written, state)
        exact = [row for row in alike if name_key(row.name) == name_key(written)]
        if same := exact or [row for row in alike if _is(name, row)]:
            if len(same) > 1:
                raise UserError(f"{typed!r} may be several buyers: {_choices(same)}. Add the state, or give the id.")
            return same[0]
        near = alike
    for written, state in readings:
        resolved = resolver_for(conn)(written, Setting("", state=state))
        if resolved and (by_rules := held.get(resolve_buyer_id(conn, resolved.id))):
            return by_rules
    for written, state in readings:
        if government := _without_department(written, state):
            with suppress(NotFound):
                return find_buyer(conn, reader, f"{government}, {state}" if state else government)
    raise NotFound(f"We hold no record of a buyer {typed!r}." + (f" Like it: {_choices(near)}." if near else ""))


def buyer_filter(conn: Connection, reader: Reader, typed: str) -> dict[str, Any]:
    """Arguments for a list's filter: the one buyer that is meant, or else every buyer with these words in its name."""
    try:
        return {"buyer_id": find_buyer(conn, reader, typed).id} if typed else {}
    except UserError:
        return {"buyer": typed}


def find_holder(conn: Connection, typed: str) -> Company | None:
    """The company that is the vendor or the maker in every contract that the name finds."""
    parties = contracts.c["vendor_id", "vendor", "maker_id", "maker"]
    rows = conn.execute(select(*parties).where(*ContractFilter(vendor=typed).conditions(conn))).all()
    names = {id: name for row in rows for id, name in (row[:2], row[2:]) if id and name}
    counts = Counter(id for row in rows for id in {row.vendor_id, row.maker_id} if id in names)
    if in_all := [id for id, count in counts.items() if count == len(rows)]:
        meant = max(in_all, key=lambda id: (id == typed, fuzz.WRatio(typed.lower(), names[id].lower())))
        return Company(meant, names[meant])
    if counts:
        choices = "; ".join(f"{names[id]} ({id})" for id, _ in counts.most_common(_MOST_CHOICES))
        raise UserError(f"{typed!r} may be several vendors: {choices}. Give more of the name, or the id.")
    return None


def _readings(typed: str) -> Iterator[tuple[str, str | None]]:
    """The whole name, and then a name and the state after it, which people type in any case and with no comma."""
    name = parse_name(typed)
    yield typed, name.state if name.names_state else None
    words = typed.split()
    for length in (2, 1):
        if len(words) > length and (state := state_code(" ".join(words[-length:]))):
            yield " ".join(words[:-length]).rstrip(","), state
            return


def _without_department(written: str, state: str | None) -> str | None:
    """ "Columbus" for "Columbus police". A housing authority is a body of its own, and no department."""
    words = written.split()
    while words and words[-1].lower() in DEPARTMENT_WORDS:
        words.pop()
    is_department = 0 < len(words) < len(written.split()) and parse_name(written, state).kind in (None, *LOCAL)
    return " ".join(words) if is_department else None


def _alike(written: str, state: str | None, held: Mapping[str, Row]) -> list[Row]:
    names = {id: row.name for id, row in held.items() if state in (None, row.state)}
    bare = parse_name(written, state).name
    found = process.extract(
        bare, names, scorer=fuzz.token_set_ratio, processor=name_key, score_cutoff=_ALIKE, limit=None
    )
    if not found and len(bare) >= _SHORTEST_MISTYPED:  # A short name would be found inside too many others.
        found = process.extract(bare, names, scorer=fuzz.partial_ratio, processor=str.lower, score_cutoff=_ALIKE)
    return [held[id] for _, _, id in found]


def _is(typed: Name, buyer: Row) -> bool:
    """A bare "Milwaukee" is the city and not its county, and people do not tell a town from a city."""
    its = parse_name(buyer.name, buyer.state)
    is_town = its.kind in MUNICIPAL and (typed.kind is None or typed.kind in MUNICIPAL)
    return name_key(its.name) == name_key(typed.name) and (is_town or typed.kind == its.kind)


def _choices(rows: Sequence[Row]) -> str:
    return "; ".join(f"{', '.join(filter(None, (row.name, row.state)))} ({row.id})" for row in rows[:_MOST_CHOICES])

"""The buyer or place that a question names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, Row, or_, select

from intel_pipeline.errors import UserError
from intel_pipeline.governments.aliases import IS_NAMED, current_id
from intel_pipeline.governments.ids import LOCAL, MUNICIPAL, family, government_id, place_name_key
from intel_pipeline.governments.lookup import Registry
from intel_pipeline.governments.names import parse_name
from intel_pipeline.governments.places import STATES, county_states, state_code, towns_named
from intel_pipeline.governments.resolve import Setting, resolve_buyer
from intel_pipeline.governments.spellings import name_key, slug
from intel_pipeline.governments.stored import stored_registry
from intel_pipeline.store.tables.signals import buyers

_WORD = re.compile(r"[^\W_][\w.'’-]*")
_LEADS_TO_A_PLACE = frozenset("in of at for about on does did is has by from to".split())
_LONGEST_NAME = 7


@dataclass(frozen=True)
class Place:
    name: str = ""
    buyer_id: str | None = None
    state: str | None = None


def take_place(conn: Connection, question: str) -> tuple[str, Place]:
    """The question without it, and the place. Namesakes with no state get a question back."""
    words = [re.sub(r"['’]s$", "", word).rstrip(".") for word in _WORD.findall(question)]
    spans = list(_spans(words))
    stored = _stored_buyers(conn, [" ".join(words[start:end]) for start, end in spans])
    registry = stored_registry(conn)
    for start, end in spans:
        name = " ".join(words[start:end])
        state, after = _state_after(words, end)
        is_marked = (
            bool(state) or (start and words[start - 1].lower() in _LEADS_TO_A_PLACE) or len(words) == end - start
        )
        if (
            len(name) > 2
            and (code := state_code(name))
            and not state
            and words[end : end + 1] not in (["County"], ["City"])
        ):
            place: Place | None = Place(STATES[code], None, code)
        elif name in STATES and start and words[start - 1].lower() == "in":
            place = Place(STATES[name], None, name)
        else:
            # "Mobile apps" is no town, and "in Northfield Crossing" is not in Northfield.
            goes_on = not state and len(words) == end + 1 and words[end].istitle() and not question.istitle()
            may_be_new = bool(is_marked and (name[0].isupper() or state) and not goes_on) or " of " in name.lower()
            place = _buyer(name, state, stored, registry, may_be_new, bool(is_marked) or name[0].isupper())
        if place:
            return " ".join(words[:start] + words[after if place.buyer_id else end :]), _as_it_is_now(conn, place)
    return question, Place()


def _as_it_is_now(conn: Connection, place: Place) -> Place:
    """A buyer that was merged stands for the one that stayed."""
    if not place.buyer_id:
        return place
    heir = conn.execute(select(buyers).where(buyers.c.id == current_id(place.buyer_id))).first()
    if heir and heir.id != place.buyer_id:
        return Place(", ".join(filter(None, [heir.name, heir.state])), heir.id, heir.state)
    return place


def _spans(words: list[str]) -> Iterator[tuple[int, int]]:
    """Longest first. A name neither starts nor ends with a small word."""
    for length in range(min(_LONGEST_NAME, len(words)), 0, -1):
        for start in range(len(words) - length + 1):
            edges = {words[start].lower(), words[start + length - 1].lower()}
            if not edges & {*_LEADS_TO_A_PLACE, "the", "and"} or words[start] in STATES:
                yield start, start + length


def _state_after(words: list[str], end: int) -> tuple[str | None, int]:
    start = end + (words[end : end + 1] == ["in"])
    for length in (2, 1):
        name = " ".join(words[start : start + length])
        # "in", "or" and "me" are words, unless they are in capitals or end the question.
        is_plain_word = len(name) == 2 and not name.isupper() and start + length < len(words)
        if start + length <= len(words) and not is_plain_word and (code := state_code(name)):
            return code, start + length
    return None, end


def _keys(written: str) -> list[str]:
    """How `buyers.government`, or a buyer's id, would spell this name."""
    name, keys = parse_name(written), [slug(name_key(written))]
    if name.kind in (None, *LOCAL):
        kind, place = name.kind or "city", _place_in(written)
        if name.kind and place == written:
            return keys
        towns = towns_named(place) if kind in MUNICIPAL else []
        place = place_name_key(kind, towns[0].name if towns else place, None)
        return [*keys, slug(kind, place), slug(family(kind, place, None), place)]
    if name.kind and name.kind != "state":
        keys.append(government_id(name.kind, name.name, name.state))
    return keys


def _place_in(written: str) -> str:
    """Without its kind. Words that say more than a place's name are left whole, and name no place."""
    name = parse_name(written)
    return name.name if name.kind in LOCAL and not (name.department or name.names_state) else written


def _stored_buyers(conn: Connection, names: list[str]) -> list[Row]:
    keys = {key for name in names for key in _keys(name) if key}
    agency = select(buyers).where(IS_NAMED, or_(buyers.c.government.in_(keys), buyers.c.id.in_(keys)))
    return list(conn.execute(agency.order_by(buyers.c.id)))


def _buyer(
    name: str, state: str | None, stored: list[Row], registry: Registry, may_be_new: bool, may_be_stored: bool
) -> Place | None:
    keys = _keys(name)
    known = [row for row in stored if (row.government in keys or row.id in keys) and state in (None, row.state)]
    if known and (may_be_stored or " " in name):
        if state and (meant := resolve_buyer(name, Setting("", state=state), registry)):
            known = [row for row in known if row.id == meant.id] or known
        if len(known) > 1:
            choices = "; ".join(f"{row.name}, {row.state or 'state unknown'}" for row in known)
            raise UserError(f"Which {name}? Add its state: {choices}.")
        return Place(", ".join(filter(None, [known[0].name, known[0].state])), known[0].id, known[0].state)
    bare = _place_in(name)
    states = county_states(bare) if parse_name(name).kind == "county" else [town.state for town in towns_named(bare)]
    buyer = resolve_buyer(name, Setting("", state=state), registry) if may_be_new and states else None
    if buyer and not buyer.state:
        raise UserError(f"Which {name}? Add its state: {', '.join(sorted(set(states)))}.")
    return Place(f"{buyer.name}, {buyer.state}", buyer.id, buyer.state) if buyer else None

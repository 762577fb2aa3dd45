"""The buyers or places that a question names."""

import calendar
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sqlalchemy import ColumnElement, Connection, Row, func, or_, select, true

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.governments.aliases import IS_NAMED, current_id
from intel_pipeline.governments.ids import LOCAL, MUNICIPAL, family, government_id, place_name_key
from intel_pipeline.governments.names import DEPARTMENT_WORDS, leading_town, parse_name
from intel_pipeline.governments.places import STATES, county_states, state_code, towns_named
from intel_pipeline.governments.resolve import Buyer, Setting, resolve_buyer
from intel_pipeline.governments.spellings import name_key, slug
from intel_pipeline.governments.stored import stored_registry
from intel_pipeline.questions.model import Choice
from intel_pipeline.questions.periods import GAP
from intel_pipeline.questions.words import GRAMMAR, words_in
from intel_pipeline.store.tables.readings import readings
from intel_pipeline.store.tables.signals import buyers

MOST_PLACES = 4
MOST_CHOICES = 12
_LONGEST_NAME = 9
_LEADS_TO_A_PLACE = frozenset("in of at for about on does did is has by from to with".split())
_ALSO_WORDS = frozenset("IN OR ME OK ID HI MS PA CO".split())
_ENDS_A_BODY = re.compile(r"(?i)\b(?:schools|district|c?isd|usd|unified|university|college|authority)$")
_NAMES_A_BODY = re.compile(r"(?i)\b(?:department|dept|office|division|agency|commission|university|authority|port)\b")
_NICKNAMES = {
    "Philly": "Philadelphia",
    "Vegas": "Las Vegas",
    "Indy": "Indianapolis",
    "Cincy": "Cincinnati",
    "NOLA": "New Orleans",
    "OKC": "Oklahoma City",
    "San Fran": "San Francisco",
}
_SAYS_ITS_KIND = frozenset("the of at city public school schools district usd isd cisd uhsd".split())


@dataclass(frozen=True)
class Place:
    name: str = ""
    buyer_id: str | None = None
    state: str | None = None
    is_state_government: bool = False  # "Ohio's payroll" is not that of a city in Ohio.


class Namesakes(UserError):
    """A name that may mean several governments."""

    def __init__(self, name: str, choices: list[Choice]) -> None:
        super().__init__(f"Which {name}? Add its state: {'; '.join(one.label for one in choices)}.")
        self.name, self.choices = name, choices


def take_places(
    conn: Connection, question: str, sees_internal: bool, is_brand: Callable[[str], bool] = lambda name: False
) -> tuple[str, list[Place]]:
    """The question without them, and the places. `is_brand` keeps "Tyler" from being the town in Texas."""
    for nickname, name in _NICKNAMES.items():
        question = re.sub(rf"(?i)(?<!las )\b{nickname}\b", name, question)
    finder, places, taken = _Finder(conn, question, sees_internal, is_brand), list[Place](), set[int]()
    rest = list(question)
    for start, end in finder.spans:
        if taken.isdisjoint(range(start, end)) and len(places) < MOST_PLACES and (found := finder.at(start, end)):
            place, after = found
            taken.update(range(start, after))
            places.append(_as_it_is_now(conn, place))
            first, last = finder.words[start], finder.words[after - 1]
            rest[first.start : last.end] = [GAP + "of " * last.is_possessive, *[""] * (last.end - first.start - 1)]
    states_of_buyers = {place.state for place in places if place.buyer_id}
    return "".join(rest), list(
        dict.fromkeys(one for one in places if one.buyer_id or one.state not in states_of_buyers)
    )


def place_of_buyer(conn: Connection, buyer_id: str, sees_internal: bool) -> Place:
    is_visible = true() if sees_internal else _is_named(sees_internal)
    row = conn.execute(select(buyers).where(buyers.c.id == current_id(buyer_id), is_visible)).first()
    if row is None:
        raise NotFound(f"There is no buyer {buyer_id!r}.")
    return _place(row)


class _Finder:
    def __init__(self, conn: Connection, question: str, sees_internal: bool, is_brand: Callable[[str], bool]) -> None:
        self.question, self.is_brand, self.words = question, is_brand, words_in(question)
        self.spans = list(self._spans())
        self.keys = {name: _keys(name) for name in (self._name(*span) for span in self.spans)}
        self.stored = self._stored_buyers(conn, sees_internal)
        self.registry = stored_registry(conn)

    def at(self, start: int, end: int) -> tuple[Place, int] | None:
        """The place that these words name, and where it ends with its state."""
        name, words = self._name(start, end), self.words[start:end]
        state, after = self._state_after(end)
        if not state and name.capitalize() in calendar.month_name:
            return None
        if not state and (whole := self._state(start, end)):
            return whole, end
        before = self.words[start - 1].lower if start else ""
        is_plain = all(word.is_plain for word in words)
        is_marked = before in _LEADS_TO_A_PLACE or words[-1].is_possessive or len(words) == len(self.words)
        # "Mobile apps" is no town.
        looks_a_name = bool(state) or not is_plain or words[0].is_capitalised or (is_marked and name[0].isupper())
        known = self._known(name, state) if looks_a_name or len(words) > 1 else []
        if len(known) > 1:
            raise self._namesakes(start, after, [_place(row) for row in known])
        if known:
            return _place(known[0]), after
        is_brand = not state and before != "in" and self.is_brand(name)
        # Whoever writes one name with a capital writes a town's so too.
        is_cased = name[0].isupper() or not any(word.is_capitalised and word.text.istitle() for word in self.words)
        may_be_new = state or parse_name(name).kind or (looks_a_name and is_cased and (is_marked or not is_plain))
        if not may_be_new or is_brand or (not state and self._goes_on(end)):
            return None
        place = self._body(start, end, state) or self._town(start, end, state)
        return (place, after) if place else None

    def _spans(self) -> Iterator[tuple[int, int]]:
        """Longest first. A name neither starts nor ends with a small word, and holds no break."""
        for length in range(min(_LONGEST_NAME, len(self.words)), 0, -1):
            for start in range(len(self.words) - length + 1):
                words = self.words[start : start + length]
                inner = {word.lower for word in words[1:-1]} & GRAMMAR - {"of", "the", "and", "at", "for"}
                has_small_edge = any(one.lower in GRAMMAR and one.text not in STATES for one in (words[0], words[-1]))
                is_broken = re.search(r"[|?!;:]", self.question[words[0].start : words[-1].end])
                owns = any(one.is_possessive and after.lower != "county" for one, after in pairwise(words))
                if not (inner or has_small_edge or is_broken or owns):
                    yield start, start + length

    def _name(self, start: int, end: int) -> str:
        return " ".join(word.text for word in self.words[start:end])

    def _stored_buyers(self, conn: Connection, sees_internal: bool) -> list[Row]:
        keys = {key for its in self.keys.values() for key in its if key}
        rare = [part for one in self.words if one.is_capitalised or not one.is_plain for part in one.lower.split("-")]
        initials = func.regexp_replace(buyers.c.name, "[^A-Z]", "", "g")
        may_be_meant = or_(
            buyers.c.government.in_(keys),
            buyers.c.id.in_(keys),
            initials.in_([word.upper() for word in rare]),
            *(buyers.c.name.icontains(word, autoescape=True) for word in rare if len(word) > 3),
        )
        return list(conn.execute(select(buyers).where(may_be_meant, _is_named(sees_internal)).order_by(buyers.c.id)))

    def _state(self, start: int, end: int) -> Place | None:
        name, before = self._name(start, end), self.words[start - 1].lower if start else ""
        bare = re.sub(r"(?i)^(?:state|commonwealth) of | state$", "", name)
        code = state_code(bare)
        if not code or name.lower() == "la" or self._name(end, end + 1).lower() in ("county", "city"):
            return None
        if len(bare) == 2 and not (bare.isupper() and (before == "in" or bare not in _ALSO_WORDS)):
            return None
        is_buyer = self.words[end - 1].is_possessive or before in ("does", "did", "with", "is", "has")
        is_also_a_city = any(town.state == code for town in towns_named(bare))
        return Place(STATES[code], None, code, bare != name or (is_buyer and not is_also_a_city))

    def _state_after(self, end: int) -> tuple[str | None, int]:
        start = end + (self._name(end, end + 1) == "in")
        for length in (3, 2, 1):
            words, name = self.words[start : start + length], self._name(start, start + length)
            if len(words) < length or re.search(r"[|?!;]", self.question[self.words[end - 1].end : words[0].start]):
                continue
            # "in", "or" and "me" are words, unless they are in capitals, follow a comma or end the question.
            is_word = name.upper() in _ALSO_WORDS and not name.isupper() and words[0].follows_on
            if (code := state_code(name)) and not (is_word and start + length < len(self.words)):
                return code, start + length
        return None, end

    def _goes_on(self, end: int) -> bool:
        """ "In Northfield Crossing" is not in Northfield."""
        following = self.words[end] if end < len(self.words) and not self.words[end - 1].is_possessive else None
        if not (following and following.follows_on and following.is_capitalised and following.text.istitle()):
            return False
        return following.lower not in DEPARTMENT_WORDS and not following.only_asks

    def _known(self, name: str, state: str | None) -> list[Row]:
        """By its name, else by its initials, else by the words with which its name begins."""
        stored, keys = [row for row in self.stored if state in (None, row.state)], self.keys[name]
        known = [row for row in stored if row.government in keys or row.id in keys]
        if len(known) > 1 and state and (meant := resolve_buyer(name, Setting("", state=state), self.registry)):
            known = [row for row in known if row.id == meant.id] or known
        if known or towns_named(name) or state_code(name):
            return known
        if not re.search("[ -]", name):
            is_short_for = len(name) > 2 and not self.is_brand(name)
            return [row for row in stored if is_short_for and re.sub("[^A-Z]", "", row.name) == name.upper()]
        kind, own = parse_name(name).kind, _own_words(name)
        if kind in LOCAL or all(word.is_plain for word in words_in(" ".join(own))):
            return []
        is_of_its_kind = (
            row for row in stored if row.kind == kind or (kind in (None, "state_agency") and len(own) > 1)
        )
        return [row for row in is_of_its_kind if own in (_own_words(row.name)[: len(own)], _own_words(row.name)[1:])]

    def _body(self, start: int, end: int, state: str | None) -> Place | None:
        """A school district, university, authority or agency of which nothing is stored."""
        name, words = self._name(start, end), self.words[start:end]
        is_title = all(word.text[0].isupper() or word.lower in GRAMMAR for word in words) and words[-1].is_capitalised
        is_placed = leading_town(name, state) or parse_name(name).names_state or _NAMES_A_BODY.match(name)
        is_named = _ENDS_A_BODY.search(name) or (is_title and _NAMES_A_BODY.search(name))
        if len(words) < 2 or not is_placed or not is_named or parse_name(name).kind in (None, *LOCAL):
            return None
        shorter = (self._name(start, at) for at in range(start + 2, end) if (start, at) in self.spans)
        if any(row.kind not in LOCAL for one in shorter for row in self._known(one, state)):
            return None
        if not is_title and any(word.only_asks and word.lower not in _SAYS_ITS_KIND for word in words[:-1]):
            return None
        buyer = resolve_buyer(name, Setting("", state=state), self.registry)
        return _place(buyer) if buyer else None

    def _town(self, start: int, end: int, state: str | None) -> Place | None:
        name = self._name(start, end)
        bare, kind = _place_in(name), parse_name(name).kind
        states = county_states(bare) if kind == "county" else [town.state for town in towns_named(bare)]
        words = self.words[start:end]
        is_title = all(word.text[0].isupper() or word.lower == "of" for word in words) and not words[-1].only_asks
        is_spelt_out = is_title and (bare != name or (state and self.question[words[-1].end :].startswith(",")))
        # "Seeing Salem, OR" starts with a verb.
        is_spelt_out = is_spelt_out and (words[0].is_capitalised or not words[0].lower.endswith("ing"))
        if not states and not (is_spelt_out and state and not any(word.only_asks for word in words_in(bare))):
            return None
        buyer = resolve_buyer(name, Setting("", state=state), self.registry)
        if buyer and not buyer.state:
            raise self._namesakes(start, end, [Place(f"{name}, {code}") for code in dict.fromkeys(states)])
        return _place(buyer) if buyer else None

    def _namesakes(self, start: int, end: int, places: Sequence[Place]) -> Namesakes:
        first, last = self.words[start], self.words[end - 1]
        before, after = self.question[: first.start], self.question[first.start + len(self._name(start, end)) :]
        after = after if end - start == 1 else self.question[last.start + len(last.text) :]
        choices = [Choice(one.name, f"{before}{one.name}{after}", one.buyer_id) for one in places[:MOST_CHOICES]]
        return Namesakes(self._name(start, end), choices)


def _is_named(sees_internal: bool) -> ColumnElement[bool]:
    """That an internal note names a buyer is itself internal."""
    return IS_NAMED if sees_internal else IS_NAMED.where(readings.c.side == "demand")


def _place(buyer: Row | Buyer) -> Place:
    return Place(", ".join(filter(None, [buyer.name, buyer.state])), buyer.id, buyer.state)


def _as_it_is_now(conn: Connection, place: Place) -> Place:
    """A buyer that was merged stands for the one that stayed."""
    heir = place.buyer_id and conn.execute(select(buyers).where(buyers.c.id == current_id(place.buyer_id))).first()
    return _place(heir) if heir and heir.id != place.buyer_id else place


def _own_words(name: str) -> list[str]:
    return [word for word in re.findall(r"\w+", name.lower()) if word not in _SAYS_ITS_KIND]


def _keys(written: str) -> list[str]:
    """How `buyers.government`, or a buyer's id, would spell this name."""
    name, keys = parse_name(written), [slug(name_key(written))]
    if name.kind in (None, *LOCAL):
        kind, place = name.kind or "city", _place_in(written)
        if name.kind and place == written and not towns_named(written):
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
    return name.name if name.kind in LOCAL and not (name.department or name.names_state or name.state) else written

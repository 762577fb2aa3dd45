"""Finds a parsed name among one state's listed bodies: by its key, by an alias, or by a close spelling."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from intel_pipeline.governments.ids import LOCAL, MUNICIPAL, body_key, family, government_id, place_name_key
from intel_pipeline.governments.model import Government
from intel_pipeline.governments.names import Name
from intel_pipeline.governments.places import find_place, place_key, towns_named

_NEAR = 88  # Of 100. A name this like a listed one is worth a person's look.
_NEAR_PLACE = 80
_WRITTEN_OUT = {"ft": "fort", "mt": "mount", "n": "north", "s": "south", "e": "east", "w": "west"}
_MOST_CANDIDATES = 5
_SHORTEST_MISSPELT = 7  # In letters. Shorter names that differ by one are often two towns.
# One directory's "Colby Public Schools" is another's "Colby USD 315".
_SCHOOL_TRIMMINGS = re.compile(r"\d+\w?|[ivx]+|r|re|area|city|central|regional")
_SCHOOLING = re.compile(r"(?i)\b(?:academy|charter|center|institute|c[a-z]?sd|esd|ctc)\b")


@dataclass(frozen=True)
class Match:
    """The body, or those that it might be."""

    government: Government | None = None
    candidates: tuple[Government, ...] = ()


class StateIndex:
    def __init__(self, governments: Iterable[Government]) -> None:
        self.by_id = {government.id: government for government in governments}

    def find(self, name: Name, linked: Government | None = None) -> Match:
        """`linked` owns the domain of the notice's link. It settles a doubt, and never overrules a name."""
        match = self._place(name) if name.kind in LOCAL else self._body(name)
        return Match(linked) if linked in match.candidates else match

    def body_named(self, written: str, state: str | None) -> Government | None:
        """The one body, no town or county, of exactly this name. A career centre's may not say that it is a school."""
        found = self._aliases.get(place_key(written), [])
        if not found and _SCHOOLING.search(written):
            found = self._bodies.get(body_key("school_district", written, state), [])
        return _one_of(found).government

    def places_named(self, town: str, state: str | None) -> list[Government]:
        """Towns, townships and counties alike."""
        return self._places.get(_squeezed(place_name_key("city", town, state)), [])

    def _place(self, name: Name) -> Match:
        kind = name.kind or "city"
        key = place_name_key(kind, name.name, name.state)
        wanted = family(kind, key, name.state)
        namesakes = self._places.get(_squeezed(key)) or self._with_other_ending(key, kind, name.state)
        if found := [one for one in namesakes if _family(one) == wanted]:
            found = [one for one in found if place_name_key(one.kind, one.name, one.state) == key] or found
            found = [one for one in found if one.kind == kind] or found
            if name.county:
                county = government_id("county", name.county, name.state)
                found = [one for one in found if one.parent_id == county] or found
            return _one_of(found)
        near = _nearest(_squeezed(key), self._places, _NEAR_PLACE)
        alike = [(other, one) for other in near for one in self._places[other] if _family(one) == wanted]
        slips = [one for other, one in alike if _is_slip(_squeezed(key), other)]
        if len(slips) == 1 and not towns_named(name.name):
            return Match(slips[0])
        close = [one for other, one in alike if OSA.distance(_squeezed(key), other) <= 1 + (len(key) > 9)]
        # A township beside a city of its name is no doubt, but "City of" is often written for any town.
        return _doubt([one for one in namesakes if wanted == "city" and one.kind != "county"] + close)

    def _with_other_ending(self, key: str, kind: str, state: str | None) -> list[Government]:
        """Jefferson City calls itself the City of Jefferson, and Pecos the Town of Pecos City."""
        others = (f"{key} {kind}", re.sub(" (?:city|village)$", "", key), f"{kind} of {key}")
        found = [one for other in others for one in self._places.get(_squeezed(other), [])]
        may_be_short = kind in MUNICIPAL and not find_place(key, state)
        return [one for one in found if one.kind in MUNICIPAL and may_be_short]

    def _body(self, name: Name) -> Match:
        key = body_key(name.kind or "other", name.name, name.state)
        if found := self._bodies.get(key) or self._aliases.get(place_key(name.name)):
            return _one_of(found)
        words = set(key.split())
        if name.kind == "school_district":
            kin = [one for other, listed in self._bodies.items() if _is_trimmed(words, other) for one in listed]
            if kin := [one for one in kin if one.kind == name.kind]:
                return _one_of(kin)
        near = _nearest(key, self._bodies, _NEAR)
        if misspelt := [one for other in near if _is_misspelt(words, other) for one in self._bodies[other]]:
            return _one_of(misspelt)
        return _doubt([one for other in near if _may_be_one(words, other) for one in self._bodies[other]])

    @cached_property
    def _places(self) -> dict[str, list[Government]]:
        places = defaultdict(list)
        for one in self.by_id.values():
            if one.kind in LOCAL:
                for key in {_squeezed(place_name_key(one.kind, name, one.state)) for name in (one.name, *one.aliases)}:
                    places[key].append(one)
        return dict(places)

    @cached_property
    def _bodies(self) -> dict[str, list[Government]]:
        bodies = defaultdict(list)
        for one in self.by_id.values():
            if one.kind not in LOCAL and one.kind != "state":
                for key in {body_key(one.kind, name, one.state) for name in (one.name, *one.aliases)}:
                    bodies[key].append(one)
        return dict(bodies)

    @cached_property
    def _aliases(self) -> dict[str, list[Government]]:
        """For a name whose words do not show its kind, or show another than the directory's."""
        aliases = defaultdict(list)
        for one in self.by_id.values():
            for name in (one.name, *one.aliases) if one.kind not in LOCAL else ():
                aliases[place_key(name)].append(one)
        return dict(aliases)


def _nearest(key: str, listed: Iterable[str], least: int) -> list[str]:
    return [other for other, _, _ in process.extract(key, list(listed), scorer=fuzz.ratio, score_cutoff=least)]


def _one_of(found: Sequence[Government]) -> Match:
    return Match(found[0]) if len({one.id for one in found}) == 1 else _doubt(found)


def _doubt(candidates: Sequence[Government]) -> Match:
    return Match(None, tuple({one.id: one for one in candidates}.values())[:_MOST_CANDIDATES])


def _family(government: Government) -> str:
    return family(government.kind, place_name_key(government.kind, government.name, government.state), government.state)


def _squeezed(key: str) -> str:
    """La Grange is also written LaGrange, and Fort Worth Fortworth."""
    return "".join(_WRITTEN_OUT.get(word, word) for word in key.split())


def _is_slip(written: str, listed: str) -> bool:
    """Only a doubled or a swapped letter: Middleton and Middletown are two towns."""
    if len(listed) < _SHORTEST_MISSPELT:
        return False
    is_swapped = sorted(written) == sorted(listed) and OSA.distance(written, listed) == 1
    return is_swapped or re.sub(r"(.)\1", r"\1", written) == re.sub(r"(.)\1", r"\1", listed)


def _is_misspelt(words: set[str], key: str) -> bool:
    written, listed = words - set(key.split()), set(key.split()) - words
    if len(written) != 1 or len(listed) != 1:
        return False
    one, other = written.pop(), listed.pop()
    is_plural = one.removesuffix("s") == other.removesuffix("s")
    return one.isalpha() and not towns_named(one) and (is_plural or _is_slip(one, other))


def _is_trimmed(words: set[str], key: str) -> bool:
    fewer, more = sorted((words, set(key.split())), key=len)
    return len(fewer) > 2 and fewer < more and all(_SCHOOL_TRIMMINGS.fullmatch(word) for word in more - fewer)


def _may_be_one(words: set[str], key: str) -> bool:
    """Long names are alike through their common words: District 1 is not District 2."""
    written, listed = "".join(sorted(words - set(key.split()))), "".join(sorted(set(key.split()) - words))
    return not written or not listed or (not (written + listed).isdigit() and fuzz.ratio(written, listed) >= 80)

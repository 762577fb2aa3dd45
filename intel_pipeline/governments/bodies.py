"""Gathers the listings that mean one body: by Census or NCES id, and else by kind and name within a state."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from intel_pipeline.governments.directories import DIRECTORIES
from intel_pipeline.governments.ids import LOCAL, MUNICIPAL, family, government_id, place_name_key
from intel_pipeline.governments.listings import Listing, own_domain
from intel_pipeline.governments.model import Kind
from intel_pipeline.governments.names import Name, is_generic, parse_name
from intel_pipeline.governments.places import STATES, find_place, place_key
from intel_pipeline.governments.spellings import readable, slug, without_acronym

_NEW_ENGLAND = frozenset({"CT", "MA", "ME", "NH", "RI", "VT"})
_SAYS_SCHOOL = re.compile(r"(?i)school|\bsch|district|academy|educ|\b(?:[a-z]{0,4}sd|boces|esc|rop|iu)\b")
_KIND_IN_NAME = re.compile(r"(?i) (?:city|town|village)$")
_PROSE = re.compile(r",|(?:^| )(?!(?:of|the|and|for|on|in|at) )[a-z]")
_AGENCY = re.compile(r"(?i)\b(?:department|commission|board|authority|agency|office)\b")


@dataclass(eq=False)
class Body:
    kind: Kind
    name: str  # A town's or a county's is bare.
    state: str
    key: str  # What its spellings have in common.
    county: str | None = None
    is_kind_known: bool = True
    listings: list[tuple[str, Listing]] = field(default_factory=list)  # With their directories, most believed first.
    of_departments: set[Listing] = field(default_factory=set)

    @property
    def plain_id(self) -> str:
        """Its id where it has no namesake."""
        return government_id(self.kind, Name(self.kind, self.name, self.state).title, self.state)

    def first(self, attribute: str) -> str | None:
        return next((value for _, listing in self.listings if (value := getattr(listing, attribute))), None)


def gather(listed: Mapping[str, Sequence[Listing]]) -> list[Body]:
    """Listings that could mean several bodies, or that name none, are left out."""
    bodies = _Bodies()
    for directory in DIRECTORIES:
        # Those with an id first, so that the rest can join them.
        for listing in sorted(listed.get(directory, ()), key=lambda listing: not listing.census_id):
            bodies.add(directory, listing)
    return bodies.all


def school_name(name: str) -> str:
    """NCES calls Crisp County's school district "Crisp County"."""
    name = readable(re.sub(r" \(\d+\)$", "", name))
    return name if _SAYS_SCHOOL.search(name) else f"{name} School District"


class _Bodies:
    def __init__(self) -> None:
        self.all: list[Body] = []
        self._by_code: dict[tuple[str | None, str | None], Body] = {}
        self._by_name: dict[tuple[str, str], list[Body]] = defaultdict(list)
        self._by_letters: dict[tuple[str, str], list[Body]] = defaultdict(list)
        self._complete: set[tuple[str, bool]] = set()  # States whose places, or counties, are all listed by id.
        self._states = {code: self._new("state", name, code) for code, name in STATES.items() if code != "DC"}

    def add(self, directory: str, listing: Listing) -> None:
        standing = DIRECTORIES[directory].standing
        if listing.kind == "state":
            body: Body | None = self._states[listing.state]
        elif listing.census_id or listing.nces_id or standing == "census":
            body = self._coded(listing, is_legal=standing == "census")
        else:
            body = self._named(listing, is_loose=standing == "mentions")
        if body:
            body.listings.append((directory, listing))

    def _new(self, kind: Kind, name: str, state: str, county: str | None = None) -> Body:
        key = _key(kind, name, state)
        body = Body(kind, name, state, key[1], county)
        self.all.append(body)
        self._by_name[key].append(body)
        self._by_letters[_letters(key)].append(body)
        return body

    def _coded(self, listing: Listing, *, is_legal: bool) -> Body:
        code, kind, name, state = (
            (listing.census_id, listing.nces_id),
            listing.kind or "city",
            listing.name,
            listing.state,
        )
        if code in self._by_code:
            return self._by_code[code]
        name = school_name(name) if listing.nces_id else name.rpartition(" ")[0] if kind == "county" else name
        # A consolidated city is listed once whole, with no id, and once as a place.
        halves = [one for one in self._by_name[_key(kind, name, state)] if one.kind == kind == "city"]
        halves = [one for one in halves if bool(one.first("census_id")) != bool(listing.census_id)]
        body = halves[0] if len(halves) == 1 else self._new(kind, name, state, listing.county)
        body.is_kind_known = is_legal or kind != "city" or len(halves) == 1
        if any(code):
            self._by_code[code] = body
        if listing.census_id:
            self._complete.add((state, kind == "county"))
        return body

    def _named(self, listing: Listing, *, is_loose: bool) -> Body | None:
        name, state = _reading(listing), listing.state
        if listing.kind == "state_agency" and own_domain(listing.website) in _state_domains(state):
            return self._states.get(state)
        if name.state != state or name.kind in ("federal_agency", "foreign"):
            return None
        if name.kind == "state":
            return self._states.get(state)
        if name.kind is None or name.kind in LOCAL:
            body = self._local(listing, name, is_loose=is_loose)
            if not body and listing.kind and listing.kind not in LOCAL and not is_loose:
                return self._other(listing, listing.kind, listing.name, is_loose=False)
        else:
            body = self._other(listing, name.kind, name.name, is_loose=is_loose)
        if body and name.department:
            body.of_departments.add(listing)
        return body

    def _other(self, listing: Listing, kind: Kind, name: str, *, is_loose: bool) -> Body | None:
        if found := self._by_name[_key(kind, name, listing.state)]:
            return found[0] if len(found) == 1 else None
        is_agency = kind == "state_agency"
        if (is_generic(name) and not is_agency) or (is_loose and _PROSE.search(name)):
            return None
        if is_loose and is_agency and not _AGENCY.search(name):
            return None  # A programme or a campaign.
        return self._new(kind, readable(without_acronym(name)), listing.state, listing.county)

    def _local(self, listing: Listing, name: Name, *, is_loose: bool) -> Body | None:
        kind, state = name.kind, listing.state
        found = self._towns(kind, name.name, state) if kind else []
        if not found and name.town:
            found = self._towns(None, name.town, state) or self._towns(None, name.name, state)
        # Townships share names so often that two post towns mean two townships, unless the Census knows of one.
        if kind == "township" and listing.post_town:
            near = (None, place_key(listing.post_town))
            found = [one for one in found if one.county or ((at := one.first("post_town")) and place_key(at)) in near]
        if found:
            body = found[0] if len(found) == 1 else self._nearest(found, listing, name)
            if body and kind and not body.is_kind_known and body.kind == "city":
                body.kind, body.is_kind_known = kind, True
            return body
        is_town = kind == "township" or (kind == "town" and state in _NEW_ENGLAND | {"NY", "WI"})
        # The Census lists no place for the City and County of Honolulu, and a copy may lack other large ones.
        is_unlisted = kind in MUNICIPAL and not self._towns(None, name.name, state) and find_place(name.name, state)
        if is_loose or (not is_town and not is_unlisted and (state, kind == "county") in self._complete):
            return None
        if kind:
            return self._new(kind, readable(name.name), state, name.county or listing.county)
        if (
            listing.kind == "city"
            and name.town
            and place_key(name.town) == place_key(listing.post_town or listing.name)
        ):
            body = self._new("city", readable(name.town), state, listing.county)
            body.is_kind_known = False
            return body
        return None

    def _towns(self, kind: Kind | None, name: str, state: str) -> list[Body]:
        """Those of this name that are most like the kind. With no kind, a city comes before a township."""
        key = _key(kind or "city", name, state)
        found = self._by_name[key] or self._by_letters[_letters(key)]
        if not found and (bare := _KIND_IN_NAME.sub("", name)) != name:
            return self._towns(kind, bare, state)
        if kind is None:
            cities = [one for one in found if family(one.kind, key[1], state) == "city"]
            return [one for one in cities if one.kind == "city"] or cities or found
        wanted = family(kind, key[1], state)
        alike = [one for one in found if family(one.kind, key[1], state) == wanted]
        unknown = [one for one in found if not one.is_kind_known and kind in MUNICIPAL - {"town"}]
        return [one for one in alike if one.kind == kind] or alike or unknown

    def _nearest(self, namesakes: list[Body], listing: Listing, name: Name) -> Body | None:
        """The one whose county the listing names, has in its domain or gets its post in."""
        state, domain = listing.state, own_domain(listing.website) or ""
        posts = self._towns(None, listing.post_town, state) if listing.post_town else []
        counties = {place_name_key("county", one.county, state): one for one in namesakes if one.county}
        in_domain = [key for key in counties if key.replace(" ", "") in domain and key != place_key(name.name)]
        for said in ([name.county or listing.county], in_domain, [one.county for one in posts]):
            if len(said) == 1 and said[0] and (body := counties.get(place_name_key("county", said[0], state))):
                return body
        return None


@lru_cache(maxsize=4096)
def _key(kind: Kind, name: str, state: str) -> tuple[str, str]:
    if kind == "county":
        return state, place_name_key(kind, f"{name} County", state) + " (county)"
    if kind in LOCAL:
        return state, place_name_key("city", f"City of {name}", state)
    return state, government_id(kind, name, state)


def _letters(key: tuple[str, str]) -> tuple[str, str]:
    """One key for "De Soto" and "DeSoto"."""
    return key[0], key[1].replace(" ", "")


def _reading(listing: Listing) -> Name:
    """What the name says, helped by how the directory files it."""
    name, filed = parse_name(listing.name, listing.state), listing.kind
    if filed is None or filed == "city" or name.kind == "state":
        return name
    if filed == "county":
        return name if name.kind else Name("county", name.town or name.name, listing.state, name.department)
    if name.kind == "federal_agency":  # Such as a district named for a U.S. highway.
        return Name(filed, listing.name, listing.state)
    if name.kind and name.kind not in LOCAL and (filed == "state_agency" or name.kind != "state_agency"):
        is_filed_better = filed in ("school_district", "university", "tribe")
        return Name(filed, name.name, name.state) if is_filed_better else name
    if name.kind in LOCAL and (filed == "state_agency" or not name.department):
        return name
    return Name(filed, listing.name, listing.state)


def _state_domains(state: str) -> set[str]:
    """An agency registers these for the whole state."""
    name = slug(STATES[state]).replace("-", "")
    return {f"{name}.gov", f"{name[:4]}.gov", f"{state.lower()}.gov", f"state.{state.lower()}.us"}

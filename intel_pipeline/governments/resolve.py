"""Resolves a buyer as written to one body, and keeps namesakes apart."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from intel_pipeline.governments.ids import LOCAL, MUNICIPAL, body_key, family, government_id, place_name_key
from intel_pipeline.governments.lookup import NO_REGISTRY, Registry
from intel_pipeline.governments.matching import Match
from intel_pipeline.governments.model import LEVELS, Government, Kind
from intel_pipeline.governments.names import (
    DEPARTMENT_WORDS,
    LONGEST_NAME,
    Name,
    is_generic,
    is_placeholder,
    leading_town,
    parse_name,
    state_agency,
)
from intel_pipeline.governments.places import STATES, county_states, find_place, state_code, towns_named
from intel_pipeline.governments.spellings import name_key, readable, slug, words_of
from intel_pipeline.records import Source

_A_TOWNS_OWN = re.compile(r"(?i)(?:police|pd|(?:volunteer )?fire dep|municipal (?:court|gov)|mayor)")


@dataclass(frozen=True)
class Buyer:
    """`government` names it without its state, and is empty for a department whose government is not known."""

    id: str
    name: str
    level: str | None
    state: str | None
    country: str | None
    population: int | None = None
    government: str = ""
    kind: Kind = "other"
    parent_id: str | None = None
    website: str | None = None
    timezone: str | None = None
    census_id: str | None = None
    nces_id: str | None = None
    department: str | None = None
    candidates: tuple[Government, ...] = ()  # The listed bodies that it may be, for a person to choose from.


@dataclass(frozen=True)
class Setting:
    """What the record and its source say of the buyer, besides its name."""

    source: str
    owner: str | None = None  # The government that the whole source belongs to.
    level: str | None = None
    state: str | None = None
    country: str | None = None
    host: str | None = None  # Of the notice's link.


def resolve_owner(source: Source, registry: Registry = NO_REGISTRY) -> Buyer | None:
    """The government that a whole source belongs to."""
    return resolve_buyer(None, Setting(source.slug, source.buyer, source.level, source.state, source.country), registry)


@lru_cache(maxsize=20_000)
def resolve_buyer(written: str | None, setting: Setting, registry: Registry = NO_REGISTRY) -> Buyer | None:
    written = None if is_placeholder(written or "") else written
    text = " ".join((written or setting.owner or "").split())[:LONGEST_NAME]
    is_foreign = setting.country not in (None, "US")
    linked = None if is_foreign or setting.level == "federal" else registry.owner_of(setting.host)
    if not any(map(str.isalpha, name_key(text))):
        # A state's portal carries the notices of many bodies.
        return as_buyer(linked) if linked and linked.level != "state" else None
    if is_foreign:
        return _national("foreign", text, setting.country)
    name = parse_name(text, setting.state or (linked.state if linked else None))
    if setting.level == "federal" or name.kind == "federal_agency":
        return _national("federal_agency", text, "US")
    has_owner = setting.owner and " ".join(setting.owner.split())[:LONGEST_NAME] != text
    owner = resolve_buyer(None, setting, registry) if has_owner else None
    if owner and not name.state:
        name = parse_name(text, owner.state)
    if not owner and linked and linked.level != "state" and is_generic(text):
        owner = as_buyer(linked)
    resolver = _Resolver(setting, registry, linked, owner)
    return resolver.listed_whole(text, name) or resolver.resolve(name)


@dataclass(frozen=True)
class _Resolver:
    setting: Setting
    registry: Registry
    linked: Government | None
    owner: Buyer | None

    def listed_whole(self, text: str, name: Name) -> Buyer | None:
        """Listed names whose words mislead: Angel Fire, Lost Nation, Clarion County Career Center."""
        index = self.registry.in_state(name.state)
        if name.kind in LOCAL and name.department:
            longer = replace(name, name=f"{name.name} {name.department}", department=None, town=None)
            listed = index.find(longer).government if index.places_named(longer.name, name.state) else None
            listed = listed or index.body_named(text, name.state)
        elif name.kind in (None, "tribe") and name.state and not self.owner and not is_generic(text):
            bare = re.sub(f"(?i),? (?:{STATES[name.state]}|{name.state})$", "", name.name)
            towns = [one for one in index.places_named(bare, name.state) if one.kind in MUNICIPAL]
            is_misread = len(towns) == 1 and (name.kind or name.department or bare != name.name)
            listed = towns[0] if is_misread and not self._is_states else index.body_named(bare, name.state)
            listed = None if towns and not is_misread else listed
        else:
            return None
        return as_buyer(listed) if listed else None

    def resolve(self, name: Name) -> Buyer:
        if name.kind == "state":
            whole = Government(government_id("state", name.name, name.state), name.title, "state", "state", name.state)
            return as_buyer(self.registry.in_state(name.state).by_id.get(whole.id, whole))
        if name.kind in LOCAL:
            return self._place(name)
        if name.kind is None:
            return self._unmarked(name)
        if name.kind != "state_agency" and is_generic(name.name):
            if self.owner and self.owner.kind in LOCAL and name.kind == "authority":
                place = re.sub(r"^(?:City|Town|Village) of ", "", self.owner.name)
                return self._body(replace(name, name=f"{place} {readable(name.name)}"))
            return self._part(name)
        if name.kind == "authority" and self._is_states and not _names_a_place(name):
            return self._body(state_agency(name.name, name.state))
        return self._body(name)

    @property
    def _is_states(self) -> bool:
        return (self.owner.level if self.owner else self.setting.level) == "state"

    def _unmarked(self, name: Name) -> Buyer:
        """A name that gives no kind: a listed body, a bare town, or a part of the source's government."""
        if name.names_state or not self.owner:
            listed = None if is_generic(name.name) else self._find(name).government
            if town := self._bare_town(name, must_be_whole=bool(listed)):
                return town
            if listed:
                return as_buyer(listed)
        return self._part(name)

    def _bare_town(self, name: Name, must_be_whole: bool) -> Buyer | None:
        town, state, department = name.town or "", name.state, name.department
        if not town or (department and must_be_whole) or (state_code(town) and not department and not state):
            return None
        if is_generic(town) and (department or self._is_states or not name.names_state):
            return None
        if self.setting.level == "county" and state in county_states(town):
            return self._place(replace(name, kind="county", name=town, town=None))
        index = self.registry.in_state(state)
        short = re.sub(r"(?i) (?:city|town|village)$", "", town)
        for reading in dict.fromkeys((town, short)):
            listed = [one for one in index.places_named(reading, state) if one.kind != "county"]
            # Townships go by "Township", and a city is better known than the town around it.
            found = [one for one in listed if one.kind in MUNICIPAL] or listed
            if reading == town:
                found = [one for one in found if one.kind == "city"] or found
            else:
                found = [one for one in found if town.lower().endswith(one.kind)] or found
            if self.linked in listed:
                return replace(as_buyer(self.linked), department=department)
            if len(found) == 1:
                return replace(as_buyer(found[0]), department=department)
            if found:
                return self._entry(Name("city", reading, state, department), Match(None, tuple(found)))
            if find_place(reading, state) or (not state and towns_named(reading)):
                return self._place(Name("city", reading, state, department))
        is_town = _A_TOWNS_OWN.match(department) if department else name.names_state and len(town.split()) < 3
        if state and is_town and not self._is_states and not DEPARTMENT_WORDS & set(words_of(town)):
            return self._place(Name("city", town, state, department))
        return None

    def _part(self, name: Name) -> Buyer:
        """A city's departments are one buyer. A state's agencies each buy for themselves."""
        if self._is_states:
            return self._body(state_agency(name.name, name.state))
        if self.owner:
            return replace(self.owner, department=name.name)
        setting, words = self.setting, words_of(name.name)
        level, key = setting.level, name_key(name.name)
        # Every town has a "Police", so a department alone is known only within its source.
        is_own_name = len(words) > 2 and words[0] not in DEPARTMENT_WORDS and "department" not in words
        if is_generic(name.name) or (DEPARTMENT_WORDS.intersection(words) and not (is_own_name and name.state)):
            agency = None if level else self._find(state_agency(name.name, name.state)).government
            if agency and self.linked and self.linked.id in (agency.id, agency.parent_id):
                return as_buyer(agency)
            alone = Buyer(slug(key, setting.source), readable(name.name), level, name.state, setting.country)
            return replace(alone, candidates=(agency,) if agency else ())
        entry = self._entry(replace(name, department=None), self._find(name))
        return replace(entry, level=level, government=slug(key) if setting.owner else "")

    def _place(self, name: Name) -> Buyer:
        if not name.state:
            town, states = find_place(name.name), county_states("Los Angeles" if name.name == "LA" else name.name)
            if name.kind == "county":
                name = replace(name, state=states[0] if len(states) == 1 else None)
            elif town and (name.kind == "city" or (name.kind != "township" and len(towns_named(name.name)) == 1)):
                name = replace(name, state=town.state)
        match = self._find(name)
        if name.town and (other := self._find(Name("city", name.town, name.state)).government):
            match = Match(None, (other, match.government)) if match.government else Match(other)
        return self._entry(name, match)

    def _body(self, name: Name) -> Buyer:
        if not name.state and (town := leading_town(name.name, None)) and find_place(town.name):
            name = replace(name, state=town.state) if name.kind != "state_agency" else name
        return self._entry(name, self._find(name))

    def _find(self, name: Name) -> Match:
        return self.registry.in_state(name.state).find(name, self.linked)

    def _entry(self, name: Name, match: Match) -> Buyer:
        if match.government:
            return replace(as_buyer(match.government), department=name.department)
        buyer = as_buyer(_unlisted(name))
        if not name.state and name.kind in LOCAL:
            namesakes = county_states(name.name) if name.kind == "county" else towns_named(name.name)
            buyer = replace(buyer, id=slug(buyer.id, self.setting.source if namesakes else None))
        elif not name.state and name.kind:
            buyer = replace(buyer, id=slug(buyer.id, self.setting.country), country=self.setting.country)
        elif match.candidates and buyer.id in self.registry.in_state(name.state).by_id:
            buyer = replace(buyer, id=slug(buyer.id, "unsure"), population=None)
        return replace(buyer, department=name.department, candidates=match.candidates)


def _names_a_place(name: Name) -> bool:
    words = name.name.split()
    towns = (leading_town(" ".join(words[start:]), name.state) for start in range(len(words)))
    return any(towns) or bool({"county", "parish", "regional", "area", "metropolitan"} & set(words_of(name.name)))


def _unlisted(name: Name) -> Government:
    """As much as the name and the gazetteer say."""
    kind, state = name.kind or "other", name.state
    new_id, population = government_id(kind, name.name, state, name.county), None
    key = place_name_key(kind, name.name, state)
    if kind in MUNICIPAL and state and (town := find_place(name.name, state)):
        name = replace(name, name=town.name)
        population = town.population if family(kind, key, state) == "city" else None
    elif kind == "county" and key == "los angeles":
        name = replace(name, name="Los Angeles")
    parent = government_id("state", "", state) if kind in ("state_agency", "county") and state else None
    return Government(new_id, name.title, kind, LEVELS[kind], state, "US" if state else None, parent, population)


def as_buyer(body: Government) -> Buyer:
    if body.level == "state" and body.state:
        government = government_id("state", "", body.state)
    elif body.kind in LOCAL:
        government = body.id.removesuffix(f"-{body.state}".lower())
    else:
        government = slug(body_key(body.kind, body.name, body.state))
    return Buyer(
        *(body.id, body.name, body.level, body.state, body.country, body.population, government, body.kind),
        *(body.parent_id, body.website, body.timezone or _town_zone(body), body.census_id, body.nces_id),
    )


def _town_zone(body: Government) -> str | None:
    if not body.state or body.level == "state":
        return None
    town = leading_town(place_name_key("city", body.name, body.state), body.state)
    return town.zone if town else None


def _national(kind: Kind, name: str, country: str | None) -> Buyer:
    new_id = government_id(kind, name, country)
    return Buyer(new_id, readable(name), LEVELS[kind], None, country, government=slug(name_key(name)), kind=kind)

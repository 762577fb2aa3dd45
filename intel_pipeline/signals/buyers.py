"""Resolves a buyer's spellings to one organisation, and keeps namesakes apart."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from intel_pipeline.governments.places import STATES, county_states, find_place, place_key, state_code, towns_named
from intel_pipeline.text.wording import capitalised

_DEPARTMENT_WORDS = frozenset(
    """department dept office division bureau board council commission committee clerk administration agency police
    fire sheriff finance purchasing procurement public water parks planning housing health human information it
    transportation transit library utilities commerce industry energy education agriculture justice labor treasury
    general development community economic building engineering services government authority""".split()
)
_SPELLINGS = {"dept": "department", "svcs": "services", "univ": "university", "isd": "school district"}
_UNTELLING = frozenset({"the", "of", "and", "for", "us", "united", "states"})
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "on", "in", "at"})
_KINDS = "city and county|city|town|village|borough|township|county|parish"
_KIND_FIRST = re.compile(rf"\b(?P<kind>{_KINDS}) of (?P<name>[^,(:;/|–—]+?)(?: - .*|[,(:;/|–—].*)?$", re.IGNORECASE)
_KIND_LAST = re.compile(
    rf"(?:the )?(?P<name>[^,(]+?)(?:(?:, ?| \()(?P<after>{_KINDS})(?: of)?\)?$| (?P<kind>county|parish|township)\b"
    r"| (?:city|town) (?:council|clerk|hall|government|of$))",
    re.IGNORECASE,
)
_STATE_GOVERNMENT = re.compile(r"(?:the )?(?:state|commonwealth) of ([a-z ]+)$", re.IGNORECASE)
_DISTRICT = re.compile(r"\b(?:district|schools|university|college|isd|\w*usd|transit|port of)\b", re.IGNORECASE)
_STATE_NAMES = "|".join(STATES.values())
_STATE_SUFFIX = re.compile(rf"(?:, ?| - | \()((?i:[a-z]\.?[a-z]\.?|{_STATE_NAMES}))\)?$| ([A-Z]{{2}})$")
_FEDERAL = re.compile(r"^(?:u\.?s\.? |united states |federal )|\bof (?:the )?(?:army|navy|air force|defense)\b", re.I)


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


@dataclass(frozen=True)
class Setting:
    """What the record and its source say of the buyer, besides its name."""

    source: str
    owner: str | None = None  # The government that the whole source belongs to.
    level: str | None = None
    state: str | None = None
    country: str | None = None


@lru_cache(maxsize=20_000)
def resolve_buyer(written: str | None, setting: Setting) -> Buyer | None:
    name = " ".join((written or setting.owner or "").split())[:200]
    if not any(map(str.isalpha, name_key(name))):
        return None
    if setting.country not in (None, "US"):
        return _named(name, "international", None, setting.country)
    if setting.level == "federal" or _FEDERAL.search(name):
        return _named(name, "federal", None, "US")
    bare, state = (name, None) if _STATE_GOVERNMENT.match(name) and len(name.split()) == 3 else _without_state(name)
    state = state or setting.state
    if buyer := _government(bare, state, setting.source, may_be_bare=bare != name or setting.owner in (None, name)):
        return buyer
    if setting.owner and setting.owner != name:
        return _department(name, resolve_buyer(setting.owner, setting))
    if setting.level == "state" or setting.owner:
        return _named(bare, setting.level, state, setting.country)
    # Every town has a "Police", so a department alone is known only within its source.
    scope = setting.source if _DEPARTMENT_WORDS & set(name_key(bare).split()) else state
    return Buyer(_id(name_key(bare), scope), _readable(bare), setting.level, state, setting.country)


def name_key(name: str) -> str:
    """One spelling for "VETERANS AFFAIRS, DEPARTMENT OF" and "Dept. of Veterans Affairs"."""
    words = " ".join(_SPELLINGS.get(word, word) for word in place_key(name).split()).split()
    return " ".join(sorted(set(words) - _UNTELLING))


def _department(name: str, owner: Buyer | None) -> Buyer | None:
    """A city's departments are one buyer. A state's agencies each buy for themselves."""
    if owner and owner.level == "state":
        return replace(_named(name, "state", owner.state, "US"), government=owner.government)
    return owner


def _government(name: str, state: str | None, source: str, may_be_bare: bool) -> Buyer | None:
    if (whole := _STATE_GOVERNMENT.match(name)) and (code := state_code(whole[1])):
        return Buyer(_id("state", code), f"State of {STATES[code]}", "state", code, "US", government=_id("state", code))
    if _DISTRICT.search(name) and len(name.split()) + name.isupper() > 1:
        return _named(name, "district", state, "US" if state else None)
    if match := _KIND_FIRST.search(name) or _KIND_LAST.match(name):
        kind = (match["kind"] or match.groupdict().get("after") or "city").lower()
        place = _without_department(match["name"]) or match["name"]  # There is a City of Commerce.
        return _county(place, state, source) if kind in ("county", "parish") else _town(place, kind, state, source)
    place = _without_department(name)
    if may_be_bare and place and towns_named(place) and not (place == name and state_code(place) and not state):
        return _town(place, "city", state, source)
    return None


def _town(name: str, kind: str, state: str | None, source: str) -> Buyer:
    place, namesakes = find_place(name, state), towns_named(name)
    name, state = (place.name, place.state) if place else (_readable(name), state)
    government = _id("township" if kind == "township" else "city", place_key(name))
    title = name if name == "New York City" else f"{kind.capitalize().replace(' county', ' County')} of {name}"
    scope = state or (source if namesakes else None)
    return Buyer(
        _id(government, scope),
        title,
        "city",
        state,
        "US" if state else None,
        place.population if place else None,
        government,
    )


def _county(name: str, state: str | None, source: str) -> Buyer:
    name = "Los Angeles" if place_key(name) == "la" else _readable(name)
    states = county_states(name)
    state = state or (states[0] if len(states) == 1 else None)
    government = _id("county", place_key(name))
    scope = state or (source if states else None)
    return Buyer(_id(government, scope), f"{name} County", "county", state, "US" if state else None, None, government)


def _named(name: str, level: str | None, state: str | None, country: str | None) -> Buyer:
    key = _id(name_key(name))
    government = _id("state", state) if level == "state" and state else key
    return Buyer(_id(key, state or country), _readable(name), level, state, country, government=government)


def _without_state(name: str) -> tuple[str, str | None]:
    match = _STATE_SUFFIX.search(name)
    code = state_code(match[1] or match[2]) if match else None
    return (name[: match.start()], code) if match and code else (name, None)


def _without_department(name: str) -> str:
    """ "Salem" for "Salem Police Department"."""
    words = name.split()
    cut = next((index for index, word in enumerate(words) if place_key(word) in _DEPARTMENT_WORDS), len(words))
    return " ".join(words[:cut])


def _readable(name: str) -> str:
    """Capitals become title case, and "STATE, DEPARTMENT OF" is turned round."""
    name = re.sub(r"([^()]*), ((?:department|dept\.?|office) of(?: the)?)(?=\)?$)", r"\2 \1", name, flags=re.IGNORECASE)
    if not (name.isupper() or name.islower()) or (len(name) <= 6 and name.isupper() and " " not in name):
        return name
    words = [word.lower() if word.lower() in _SMALL_WORDS else word.title() for word in name.split()]
    return capitalised(re.sub(r"\bUs\b|\(\w{2,7}\)", lambda acronym: acronym[0].upper(), " ".join(words)))


def _id(*parts: str | None) -> str:
    return "-".join(word for part in parts if part for word in re.findall(r"[^\W_]+", part.lower()))

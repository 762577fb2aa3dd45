"""Reads a government's name as people write it: its kind, its own name, its state and the department."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from intel_pipeline.governments.ids import LOCAL
from intel_pipeline.governments.model import Kind
from intel_pipeline.governments.places import STATES, Place, county_states, find_place, state_code, towns_named
from intel_pipeline.governments.spellings import readable, without_acronym, without_own_state, words_of

LONGEST_NAME = 200
# Words that name a part of a government, and never say which government.
DEPARTMENT_WORDS = frozenset(
    """department office offices division bureau board council commission commissioners committee clerk clerks
    administration agency police pd fire sheriff sheriffs finance purchasing procurement public water parks planning
    housing health human information it transportation transit library utilities utility commerce industry energy
    education agriculture justice labor treasury general development community economic building engineering services
    government authority mayor mayors manager managers attorney attorneys assessor auditor treasurer recorder court
    courts elections election emergency municipal parking redevelopment sewer airport supervisors supervisor trustees
    volunteer tax recreation common""".split()
)
_GENERIC = DEPARTMENT_WORDS | {"school", "schools", "district", "business", "improvement", "port", "state", "city"}
_LONGEST_TOWN_NAME = 5  # In words.
_KINDS = r"city (?:and|&) (?:county|borough)|city|town|village|borough|township|twp\.?|county|parish|municipality"
_AS_KIND: dict[str, Kind] = {
    **dict.fromkeys(("county", "parish", "co", "cnty"), "county"),
    **dict.fromkeys(("township", "twp"), "township"),
    **dict.fromkeys(("borough", "boro"), "borough"),
    "town": "town",
    "village": "village",
}
_COUNTY_WORDS = {"LA": "Parish", "AK": "Borough"}
_STATE_NAMES = "|".join(sorted(STATES.values(), key=len, reverse=True))
_STATE_CODES = "|".join(STATES)
_BREAK = re.compile(r" ?(?:[,;:|()–—]|--| - | / ) ?")
_TURNED_ROUND = re.compile(rf"(?i)^([^,(]+?)(?:, ?| \(| (?=\w+ of$))({_KINDS})(?: of\)?|\)|$)(?=$|[ ,])")
_KIND_FIRST = re.compile(
    rf"(?i)^(?P<before>.*?)\b(?:the )?(?:charter )?(?P<kind>{_KINDS}) of (?:the (?:village|city) of )?(?P<rest>.+)"
)
_KIND_LAST = re.compile(
    r"(?i)^(?P<name>.+?) (?:charter )?(?P<kind>county|cnty|co|parish|township|twp|borough|boro)\b(?![-'])"
    r"\.?(?P<rest>.*)"
)
_CITY_COUNTY = re.compile(r"(?i)(?:metro(?:politan)?|unified|consolidated) government of (.+?)(?: and | & |-).+ county")
_PLACEHOLDER = re.compile(r"(?i)\W*(?:n/?a|tb[ad]|none|null|unknown|various|multiple|not (?:applicable|specified))\W*")
_TOWN_LAST = re.compile(r"(?i)^(?P<name>.+?) (?P<kind>city|town|village)(?P<rest>$| .*)")
_WHOLE_STATE = re.compile(
    rf"(?i)^(?:the )?(?:(?:state|commonwealth) of ({_STATE_NAMES}|{_STATE_CODES})|({_STATE_NAMES}) state)$"
)
_LED_BY_STATE = re.compile(rf"(?i)^(?:the )?(?:(?:state|commonwealth) of )?({_STATE_NAMES})\b[ ,:/–—-]+(?=\w)")
_ENDS_IN_STATE = re.compile(rf"(?i)^(.+?) ({_STATE_NAMES}|[a-z]\.?[a-z]\.?)$")
_FEDERAL = re.compile(r"(?i)^(?:the )?(?:u\.?s\.? |united states )|\bof (?:the )?(?:army|navy|air force|defense)\b")
_FEDERAL_BODY = re.compile(r"(?i)^federal .*\b(?:administration|agency|bureau|commission|board|service|corp|reserve)")
_A_PART = re.compile(r"(?i)^(?:the )?(?:department|dept|office|division|bureau)\b")
_SUBDIVISION = re.compile(r"(?i)(?:, | - | / |: )(?=(?:division|office|bureau) of \w|[^,]* division$)")
_FILING_PREFIX = re.compile(r"(?i)^(?:\d+|[\w ]*\b(?:branch|agencies)) ?[-:] (?=\w)")
# Tried in order, on a name's words in full.
_BODIES: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("tribe", re.compile(r"\b(?:tribes?|tribal|rancheria|indians|indian community|nation$|band \w+)\b")),
    (
        "school_district",
        re.compile(
            r"\b(?:schools|school(?: \w+)? district|school (?:board|corp\w*|department|system|committee|city|town|unit)"
            r"|c?isd|boces|resa|intermediate unit|career tech\w+|"
            r"\w{0,3}usd\d*|ufsd|sd|board education|(?:unified|elementary|high) district|school$)\b"
        ),
    ),
    ("university", re.compile(r"\b(?:university|college|institute technology)\b")),
    (
        "authority",
        re.compile(
            r"\b(?:authority|(?:council|association) governments|(?:redevelopment|renewal) agency|housing commission"
            r"|(?:regional|metropolitan) (?:\w+ )?(?:council|commission|organization))\b"
        ),
    ),
    (
        "special_district",
        re.compile(r"(?<!council )(?<!judicial )\bdistrict\b(?! (?:attorneys?|clerks?|courts?|columbia))"),
    ),
)


@dataclass(frozen=True)
class Name:
    """With no `kind`, the words do not say what it is, and `town` is the place that they may name."""

    kind: Kind | None
    name: str  # A town's or a county's is bare: "Salem".
    state: str | None = None
    department: str | None = None
    county: str | None = None
    town: str | None = None  # With a kind, another reading: "Gate City" for "Gate City Council".
    names_state: bool = False

    @property
    def title(self) -> str:
        name = readable(self.name)
        if self.kind == "county":
            return f"{name} {_COUNTY_WORDS.get(self.state or '', 'County')}"
        if self.kind == "state" or (self.kind in LOCAL and name != "New York City"):
            return f"{str(self.kind).capitalize()} of {name}"
        return name


@lru_cache(maxsize=20_000)
def parse_name(written: str, state: str | None = None) -> Name:
    """`state` is where the name was met. One that the name itself gives comes first."""
    text = " ".join(written.split())[:LONGEST_NAME]
    if _FEDERAL.search(text) or (_FEDERAL_BODY.match(text) and not leading_town(text, state)):
        return Name("federal_agency", text)
    if re.match(r"(?i)(?:government of )?(?:the )?district of columbia(?: government)?$", text):
        return Name("city", "Washington", "DC", names_state=True)
    if whole := _WHOLE_STATE.match(re.sub(r"(?i), [a-z]{2}$| government$", "", text)):
        code = state_code(whole[1] or whole[2])
        return Name("state", STATES[code or ""], code, names_state=True)
    # Utah's cities call themselves corporations: "Provo City Corporation".
    text = _CITY_COUNTY.sub(r"City of \1", re.sub(r"(?i)(?<= city) corp(?:oration|\.)?(?=$|,)", "", text))
    text, named = _without_state(_TURNED_ROUND.sub(r"\2 of \1", text), state)
    name = _state_body(text, named or state) or _local_body(text, named or state)
    return replace(name, names_state=True) if named else name


def leading_town(name: str, state: str | None) -> Place | None:
    """The gazetteer's town that the name starts with: El Paso for its county and its school district."""
    return _split_at_town(name, state)[0]


def is_placeholder(written: str) -> bool:
    """Whether it only fills a cell, as "N/A" does."""
    return bool(_PLACEHOLDER.fullmatch(written))


def is_generic(name: str) -> bool:
    """Whether many governments could have a part of this name."""
    return bool(_A_PART.match(name)) or all(word in _GENERIC or word.isdigit() for word in words_of(name))


def _split_at_town(name: str, state: str | None) -> tuple[Place | None, str, str]:
    words = name.split()
    for count in range(min(len(words), _LONGEST_TOWN_NAME), 0, -1):
        start = " ".join(words[:count])
        if town := next((town for town in towns_named(start) if state in (None, town.state)), None):
            return town, start, " ".join(words[count:])
    return None, "", name


def _without_state(text: str, known: str | None) -> tuple[str, str | None]:
    for gap in _BREAK.finditer(text, 1):
        after = _BREAK.split(text[gap.end() :], maxsplit=1)
        if code := state_code(after[0]):
            return " - ".join(filter(None, [text[: gap.start()], *after[1:]])), code
        # "Salem, OR Police"
        first, _, rest = text[gap.end() :].partition(" ")
        if (code := state_code(first)) and "," in gap[0] and _lies_in(text[: gap.start()], code) and is_generic(rest):
            return f"{text[: gap.start()]} - {rest}", code
    match = _ENDS_IN_STATE.match(text)
    if not match or not (code := state_code(match[2])) or re.search(r"(?i)\b(?:of|for|the|west)$", match[1]):
        return text, None
    if len(match[2].replace(".", "")) > 2:  # Port Washington ends in a state's name.
        whole = (found := _KIND_FIRST.match(text)) and towns_named(found["rest"])
        has_kind = _KIND_FIRST.match(match[1]) or _KIND_LAST.match(match[1])
        is_state = not whole and not towns_named(text) and (_lies_in(match[1], code) or (has_kind and code == known))
    elif code == "CO":  # Or "County".
        is_state = match[2] == "CO" and known in (None, code) and _lies_in(match[1], code)
    else:
        is_state = code == known or (match[2].isupper() and (not known or _lies_in(match[1], code)))
    return (match[1], code) if is_state else (text, None)


def _lies_in(text: str, state: str) -> bool:
    first, last = _KIND_FIRST.match(text), _KIND_LAST.match(text)
    place = first["rest"] if first else last["name"] if last else text
    return bool(find_place(place, state) or ((first or last) and state in county_states(place)))


def _state_body(text: str, known: str | None) -> Name | None:
    """A name that starts with its state's, and is no town's or county's."""
    led, first = _LED_BY_STATE.match(text), text.split(" ")[0]
    code = state_code(led[1]) if led else first[:2] if re.fullmatch(r"[A-Z]{2}S?", first) else None
    if not code or code not in STATES or code == "DC" or (not led and (code != known or first == "LA")):
        return None
    says_state = bool(re.match(r"(?i)(?:the )?(?:state|commonwealth) of ", text))
    rest = without_own_state(text, code)
    kind = _body_kind(rest)
    if not says_state:
        town, start, _ = _split_at_town(text, known)
        is_towns = town and (not state_code(start) or town.state == known != code)
        is_local = _KIND_LAST.match(text) or re.match(r"(?i)(?:police|fire) dep|town|village", rest)
        if rest == text or is_towns or is_local:
            return None
        if known not in (None, code) and not _A_PART.match(rest):
            return None
    if kind in ("university", "special_district", "tribe") and not _A_PART.match(rest):
        return Name(kind, text, code, names_state=True)
    if kind == "school_district" and "education" not in words_of(rest):
        return Name(kind, text, known or code)
    return replace(state_agency(text, code), names_state=True)


def state_agency(text: str, state: str | None) -> Name:
    """Its division, where one is named, is the department."""
    text = _FILING_PREFIX.sub("", text)
    agency, *division = _SUBDIVISION.split(text, maxsplit=1)
    if division and not state_code(agency) and not _WHOLE_STATE.match(agency):
        return Name("state_agency", agency, state, division[0])
    return Name("state_agency", text, state)


def _body_kind(text: str) -> Kind | None:
    words = " ".join(words_of(text))
    return next((kind for kind, pattern in _BODIES if pattern.search(words)), None)


def _local_body(text: str, state: str | None) -> Name:
    parts = [part for part in _BREAK.split(text) if part] or [text]
    readings = ((index, _place_named(part, state)) for index, part in enumerate(parts))
    index, place = next(((index, place) for index, place in readings if place), (0, None))
    if place:
        others = parts[:index] + parts[index + 1 :]
        counties = [part for part in others if place.kind != "county" and re.search(r"(?i) (?:county|co\.?)$", part)]
        rest = " - ".join(filter(None, [place.department, *(part for part in others if part not in counties)]))
        # A town's "School Crossing Guards" or "College Internships" is no body of its own.
        kind = _body_kind(rest)
        if kind and not _A_PART.match(rest) and not (others and not index and kind in ("university", "tribe")):
            return Name(kind, text, state)
        return replace(place, department=rest or None, county=next(iter(counties), None))
    _, start, rest = _split_at_town(parts[0], state)
    if kind := _body_kind(" ".join([rest, *parts[1:]]) if start and is_generic(rest) else text):
        if _A_PART.match(text):
            return Name(None, text, state)
        named = re.search(rf"(?i)^(?:the )?university of ({_STATE_NAMES})\b", text)
        return Name(kind, text, state or (state_code(named[1]) if named else None))
    if re.match(r"(?i)(?:the )?port of |.*\w transit\b", text):
        return Name("authority", text, state)
    town, rest = _split_at_department(parts[0], state)
    return Name(None, text, state, " - ".join(filter(None, [rest, *parts[1:]])) or None, town=town)


def _place_named(part: str, state: str | None) -> Name | None:
    """The town or county that these words name with its kind. What is left of them is the department."""
    if (match := _KIND_FIRST.match(part)) and not (
        match["before"] and _KIND_LAST.match(f"{match['before']}{match['kind'].split()[0]}")
    ):
        name, rest = _split_at_department(match["rest"], state)
        before = re.sub(r"(?i)(?: (?:of|for))? ?$", "", match["before"])
        return Name(_kind(match["kind"], state), name, state, " ".join(filter(None, [before, rest])))
    _, start, rest = _split_at_town(part, state)
    if (match := _KIND_LAST.match(part)) and not re.match(r"(?i).* (?:county|township) \w+$", start):
        name, rest = re.sub(r"(?i)^the (?!woodlands)", "", match["name"]), match["rest"].strip()
        office = re.match(r"(?i)(.*) (?:of|for) (?:the )?(.+)", name)
        if office and (_GENERIC & set(words_of(office[1])) or _body_kind(office[1])):
            name, rest = office[2], f"{office[1]} {rest}".strip()
        name, before = _county_at_end(name, state)
        rest = f"{before} {rest}".strip()
        if match["kind"].lower() == "co" and not any(state in (None, one) for one in county_states(name)):
            return None  # A company.
        if (is_generic(name) and not county_states(name)) or _body_kind(name) not in (None, "university"):
            return None
        return Name(_kind(match["kind"], state), name, state, rest)
    if (match := _TOWN_LAST.match(part)) and not is_generic(match["name"]):
        name, rest, whole = match["name"], match["rest"].strip(), f"{match['name']} {match['kind']}"
        is_seat = bool(re.match(r"(?i)council|clerk|hall|government|commission|board|manager|attorney|offices?", rest))
        if start == whole and (is_seat or not rest):
            return Name("city", whole, state, rest) if rest else None
        if is_seat or (not rest and match["kind"].islower() and not name.islower()):
            return Name(_kind(match["kind"], state), name, state, f"{match['kind']} {rest}" if rest else "", town=whole)
    return None


def _county_at_end(words: str, state: str | None) -> tuple[str, str]:
    """ "Marion" and "Elections" for the words before "County" in "Elections Marion County"."""
    for gap in () if county_states(words) else re.finditer(" ", words):
        before, name = words[: gap.start()], words[gap.end() :]
        if is_generic(before) and state in county_states(name):
            return name, before
    return words, ""


def _kind(word: str, state: str | None) -> Kind:
    kind = _AS_KIND.get(word.lower().rstrip("."), "city")
    return "county" if kind == "borough" and state == "AK" else kind


def _split_at_department(text: str, state: str | None) -> tuple[str, str]:
    """ "Salem" and "Police Department". A town's own name may hold such a word: there is a City of Commerce."""
    words = without_acronym(text).replace("/", " / ").split()
    least = max(1, len(_split_at_town(" ".join(words), state)[1].split()))
    ends = (DEPARTMENT_WORDS | {"school", "schools", "district"}).intersection
    cut = next((at for at in range(least, len(words)) if words[at] == "/" or ends(words_of(words[at]))), len(words))
    return " ".join(words[:cut]), " ".join(words[cut:]).removeprefix("/ ")

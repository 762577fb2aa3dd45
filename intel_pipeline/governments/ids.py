"""A body's id, which is the same whether a directory, the gazetteer or a notice names it."""

import re

from intel_pipeline.governments.places import STATES, place_key
from intel_pipeline.governments.spellings import name_key, slug, without_acronym, without_own_state, words_of

MUNICIPAL = frozenset({"city", "town", "village", "borough"})
LOCAL = MUNICIPAL | {"township", "county"}

# Elsewhere these kinds are one family, and "Town of Cary" is "City of Cary". Here two of one name can be neighbours.
_APART = {"town": {"NY", "WI"}, "village": {"VT"}, "borough": {"CT"}}
_APART_FROM_A_CITY = {
    "town": {"barre-vt", "newport-vt", "rutland-vt", "st-albans-vt", "groton-ct"},
    "village": {"pewaukee-wi", "superior-wi"},
}
# The Census's legal names, and short ones, against the names in use.
_KNOWN_AS = {
    "new york-ny": "new york city",
    "nyc-ny": "new york city",
    "la-ca": "los angeles",
    "sf-ca": "san francisco",
    "district of columbia-dc": "washington",
    "boise city-id": "boise",
    "san buenaventura-ca": "ventura",
    "el paso de robles-ca": "paso robles",
    "urban honolulu-hi": "honolulu",
    "nashville davidson-tn": "nashville",
    "louisville jefferson county-ky": "louisville",
    "lexington fayette-ky": "lexington",
    "athens clarke county-ga": "athens",
    "augusta richmond county-ga": "augusta",
    "macon bibb county-ga": "macon",
}
_KIND_FIRST = re.compile(
    r"(?i)^(?:the )?(?:charter )?(?:city (?:and|&) (?:county|borough)|city|town|village|borough|township|county"
    r"|parish|municipality) of (?:the (?:village|city) of )?"
)
# The Census writes the kind in lower case: "Oklahoma City city".
_CENSUS_KIND = re.compile(
    r" (?:city and borough|city|town|village|borough|municipality|plantation|urban county"
    r"|(?:metro|metropolitan|unified|consolidated) government)$"
)
_OWN_KIND = {
    "county": re.compile(r"(?i) (?:county|parish|(?:city and )?borough|census area|municipality|co\.?)$"),
    "township": re.compile(r"(?i) (?:charter |metro )?(?:township|twp\.?)$"),
    "borough": re.compile(r"(?i) boro(?:ugh)?$"),
}
_SCHOOL_WORDS = frozenset(
    """school schools district districts public independent unified consolidated community comm cons corporation
    corp board education department system division local exempted unit no number sd isd usd cisd csd cusd ccsd ufsd
    psd lsd cud enlarged""".split()
)
# NCES shortens what districts write out.
_SCHOOL_IN_FULL = {
    **dict.fromkeys(("hs", "hsd", "chsd"), "high"),
    "uhs": "union high",
    "gsd": "grade",
    "iu": "intermediate",
    "cs": "charter",
    "ctc": "career technology center",
}
_ROMAN = {numeral: number for number, numeral in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)}
_A_DISTRICT_A_COUNTY = ("FL", "NV", "WV")
_AGENCY_HEADS = frozenset(
    """department office commission board authority agency division bureau council committee administration court
    courts university college system cabinet center institute hospital corporation district legislature""".split()
)


def government_id(kind: str, name: str, state: str | None, county: str | None = None) -> str:
    """`name` may carry its kind: "Salem", "City of Salem" or "Salem city". `county` parts namesakes in one state.

    For a foreign body, `state` is its country.
    """
    if kind == "state":
        return slug("state", state)
    if kind == "federal_agency":
        return slug(name_key(name), "US")
    if kind in LOCAL:
        place = place_name_key(kind, name, state)
        return slug(family(kind, place, state), place, county and place_name_key("county", county, state), state)
    return slug(body_key(kind, name, state), county and place_name_key("county", county, state), state)


def family(kind: str, place: str, state: str | None) -> str:
    """The kind as far as it tells two bodies of one name apart."""
    is_apart = state in _APART.get(kind, ()) or slug(place, state) in _APART_FROM_A_CITY.get(kind, ())
    return "city" if kind in MUNICIPAL and not is_apart else kind


def place_name_key(kind: str, name: str, state: str | None) -> str:
    """ "st paul" for "City of Saint Paul"."""
    name = re.sub(r" ?\([^()]*\)", "", name).strip() or name
    bare = _KIND_FIRST.sub("", name)
    if bare == name and not name.islower():
        bare = _CENSUS_KIND.sub("", name)
    key = place_key(_OWN_KIND[kind].sub("", bare) if kind in _OWN_KIND else bare)
    known_as = _KNOWN_AS.get(f"{key}-{state}".lower(), key)
    return known_as if kind in MUNICIPAL or key == "la" else key


def body_key(kind: str, name: str, state: str | None) -> str:
    """The sorted words that tell a body that is no town or county from others in its state."""
    if state not in STATES or kind == "foreign":
        return name_key(name) if kind != "school_district" else _school_key(name, None)
    name = without_acronym(name)
    if kind == "school_district":
        return _school_key(name, state)
    if kind in ("state_agency", "authority"):
        name = without_own_state(name, state)
    words = set(words_of(re.sub(r"(?i)\b(?:city|town|village) of ", "", name) if kind != "state_agency" else name))
    if kind == "state_agency":
        words = {"department", "transportation"} if words in _highway_acronyms(state) else words
        # One file's "Corrections" is another's "Department of Corrections".
        words |= set() if words & _AGENCY_HEADS else {"department"}
    return " ".join(sorted(words - {"no", "number", "inc"}))


def _highway_acronyms(state: str) -> list[set[str]]:
    return [{f"{start}dot".lower()} for start in (state, state[0], f"{state}s", f"{state[0]}s", STATES[state][:4])]


def _school_key(name: str, state: str | None) -> str:
    types = r"union free|exempted village|(?:city|town|village|borough) of|\(\d+\)"
    types += r"|(?<=\w )central(?= s)|(?<=\w )city(?= s)" if state == "NY" else ""
    name = re.sub(r"(?i)\bco\b\.?", "county", re.sub(f"(?i){types}", " ", name))
    name = re.sub(r"(?i)\br[- ]([ivx]+)\b", lambda roman: f"r {_ROMAN.get(roman[1].lower(), roman[1])}", name)
    name = re.sub(r"(?i)(?<=sd)(?=\d)|(?<=\bre)(?=\d)", " ", name)
    in_full = _SCHOOL_IN_FULL | ({"isd": "intermediate"} if state == "MI" else {})
    words = {word.lstrip("0") or word for short in words_of(name) for word in in_full.get(short, short).split()}
    words -= {"county"} if state in _A_DISTRICT_A_COUNTY else set()
    return " ".join(sorted((words - _SCHOOL_WORDS or words) | {"school", "district"}))

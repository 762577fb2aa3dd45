"""One spelling for the many ways in which a body's name is written."""

import re

from intel_pipeline.governments.places import STATES, place_key
from intel_pipeline.text.wording import capitalised

_IN_FULL = {
    "dept": "department",
    "svcs": "services",
    "svc": "services",
    "univ": "university",
    "dist": "district",
    "auth": "authority",
    "twp": "township",
    "cnty": "county",
    "bd": "board",
    "div": "division",
    "mgmt": "management",
    "natl": "national",
    "sch": "school",
    "schs": "schools",
    "elem": "elementary",
    "dot": "department transportation",
    "dmv": "department motor vehicles",
    "cdd": "community development district",
    "mud": "municipal utility district",
    "pud": "public utility district",
}
_UNTELLING = frozenset({"the", "of", "and", "for", "us", "united", "states"})
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "on", "in", "at"})
_ACRONYM = re.compile(r" ?\([A-Z][A-Za-z&]?[A-Z&-]{1,8}\)")
# These begin a town's or a river's name with a state's: Virginia Beach, Idaho Falls.
_PLACE_GOES_ON = r"(?! (?:city|county|parish|township|borough|beach|springs|falls|river|valley)\b)"


def words_of(name: str) -> list[str]:
    """Its telling words, in full and in order."""
    words = " ".join(_IN_FULL.get(word, word) for word in place_key(name).split()).split()
    return [word for word in words if word not in _UNTELLING]


def name_key(name: str) -> str:
    """One spelling for "VETERANS AFFAIRS, DEPARTMENT OF" and "Dept. of Veterans Affairs"."""
    return " ".join(sorted(set(words_of(name))))


def without_acronym(name: str) -> str:
    """Without the "(CTA)" that repeats the name before it."""
    return _ACRONYM.sub("", name) or name


def without_own_state(name: str, state: str) -> str:
    """ "Department of Health" for "New York State Department of Health" and for "NYS Department of Health"."""
    full = rf"(?:the )?(?:(?:state|commonwealth) of )?{STATES[state]}"
    name = re.sub(rf"(?i)^(?:{full}|{state}s?|{state[0]}\.{state[1]}\.){_PLACE_GOES_ON}[ ,:/–—-]+(?=\w)", "", name)
    name = re.sub(rf"(?i)(?<=\w)(?:,| of| for| -) {full}$", "", name)
    return re.sub(r"(?i)^state (?!of |department$)", "", name)


def readable(name: str) -> str:
    """Capitals become title case, and "STATE, DEPARTMENT OF" is turned round."""
    name = re.sub(r"([^()]*), ((?:department|dept\.?|office) of(?: the)?)(?=\)?$)", r"\2 \1", name, flags=re.IGNORECASE)
    if not (name.isupper() or name.islower()) or (len(name) <= 6 and name.isupper() and " " not in name):
        return name
    words = [word.lower() if word.lower() in _SMALL_WORDS else word.title() for word in name.split()]
    acronyms = r"\b(?:Us|[CE]?[IU]sd|[CE][iu]sd)\b|\(\w{2,7}\)"
    return capitalised(re.sub(acronyms, lambda acronym: acronym[0].upper(), " ".join(words)))


def slug(*parts: str | None) -> str:
    return "-".join(word for part in parts if part for word in re.findall(r"[^\W_]+", part.lower()))

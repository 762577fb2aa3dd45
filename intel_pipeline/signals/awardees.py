"""Parts an awardee's name from the postal address that some sources append to it."""

import re

from intel_pipeline.governments.places import STATES, towns_named
from intel_pipeline.text.organisations import LEGAL_FORM

_ZIP = r"\d{5}(?:-?\d{4})?"
_ADDRESS_END = re.compile(
    rf" (?:(?:{'|'.join(STATES)}) (?:{_ZIP}(?: USA?)?|USA)|{_ZIP} [A-Z]{{2,3}}|(?P<bare>{_ZIP}))$"
)
_STREET = re.compile(r" (?:\d+[A-Z]?|P\.? ?O\.? BOX) (?=\S)", re.IGNORECASE)
_LONGEST_TOWN_WORDS = 3


def without_address(awardee: str) -> str:
    """ "EATON CORPORATION 8609 SIX FORKS RD Raleigh NC 27615 USA" is "EATON CORPORATION"."""
    end = _ADDRESS_END.search(awardee)
    if not end:
        return awardee
    rest = awardee[: end.start()]
    words = rest.split()
    if forms := list(LEGAL_FORM.finditer(rest)):
        return rest[: forms[-1].end()]
    town = next((size for size in range(_LONGEST_TOWN_WORDS, 0, -1) if towns_named(" ".join(words[-size:]))), 0)
    if end["bare"] and not town:
        return awardee  # A number may be part of a name.
    if street := _STREET.search(rest):
        return rest[: street.start()]
    return " ".join(words[: -(town or 1)]) or rest

"""Fiscal years as budgets write them. A year is named for the calendar year in which it ends."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FY = r"(?:FYE?|fiscal years?) ?['’]?"
_YEARS = re.compile(
    rf"(?i)(?<![\w$,.#])(?:{_FY}(?P<marked>(?:20)?\d\d)|(?P<bare>20\d\d)|(?P<short>[1-4]\d)(?=[-/][1-4]\d(?![\d/-])))"
    rf"(?: ?[-–/] ?(?:{_FY})?(?P<last>(?:20)?\d\d))?(?!\d|[,.]\d)"
)


class Years(NamedTuple):
    first: int
    is_range: bool
    start: int  # In the text.
    end: int


def find_years(text: str) -> Iterator[Years]:
    """FY27, 2026-27 and 26/27 are all 2027. 2027-2031 is a range."""
    for found in _YEARS.finditer(text):
        first = 2000 + int(found["marked"] or found["bare"] or found["short"]) % 100
        last = 2000 + int(found["last"]) % 100 if found["last"] else first
        if last == first + 1:
            yield Years(last, False, *found.span())
        elif not found["short"]:
            yield Years(first, last > first, *found.span())


def first_year(text: str) -> int | None:
    """The year with which a plan of this name begins."""
    return next((years.first for years in find_years(text)), None)

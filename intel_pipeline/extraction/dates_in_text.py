"""Find whole dates inside running text, without mistaking a bid number for one."""

import calendar
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from importlib import import_module

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_ENGLISH = {spelling: number for number, name in enumerate(_MONTHS, 1) for spelling in (name, name[:3])} | {"sept": 9}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>[0-3]?\d)(?: ?(?:st|nd|rd|th|er))?"
_NUMERIC = re.compile(
    r"(?<![\d/#])(?<!\d[-.])(?P<first>[0-3]?\d)(?P<mark>[-/.]) ?(?P<second>[0-3]?\d)(?P=mark) ?"
    r"(?P<year>(?:19|20)\d\d|\d\d)(?!\d|[-/.]\d{1,4}(?![\d:/]))"
)
_TWO_DIGITS = re.compile(r"\d\d")
_YEAR_FIRST = re.compile(rf"(?<![\d/]){_YEAR} ?[-/.年] ?(?P<month>[01]?\d) ?[-/.月] ?(?P<day>[0-3]?\d)(?!\d)")


@dataclass(frozen=True)
class FoundDate:
    day: date
    start: int
    end: int


@lru_cache
def _month_numbers(language: str) -> dict[str, int]:
    code = language.partition("-")[0]
    if code in ("", "en") or not code.isalpha():
        return _ENGLISH
    try:
        words = import_module(f"dateparser.data.date_translation_data.{code}").info
    except ModuleNotFoundError:
        return _ENGLISH
    return {word: number for number, name in enumerate(_MONTHS, 1) for word in words[name]} | _ENGLISH


@lru_cache
def _patterns(language: str) -> list[re.Pattern[str]]:
    names = "|".join(map(re.escape, sorted(_month_numbers(language), key=len, reverse=True)))
    month = rf"(?<![^\W\d_])(?P<month>{names})(?![^\W\d_])\.?"
    spellings = (
        rf"{month}[ _/-]?{_DAY}(?: ?[-–&] ?[0-3]?\d(?:st|nd|rd|th)?(?=,))?(?!\d)[ ,._/-]{{1,3}}{_YEAR}(?!\d)",
        rf"(?<![\d:]){_DAY}[ ./-]{{0,2}}(?:of |de )?{month}[ ,/-]{{0,3}}(?:de )?{_YEAR}(?!\d)",
        rf"(?<!\d){_DAY}(?P<mark>[/-]){month}(?P=mark)(?P<year>\d\d)(?!\d)",
    )
    return [*(re.compile(spelling, re.IGNORECASE) for spelling in spellings), _YEAR_FIRST, _NUMERIC]


@lru_cache(maxsize=4096)
def find_dates(text: str, day_first: bool = False, language: str = "") -> tuple[FoundDate, ...]:
    """Every date that states day, month and year, in reading order."""
    found: list[FoundDate] = []
    if not _TWO_DIGITS.search(text):
        return ()
    taken: set[int] = set()
    for pattern in _patterns(language):
        for match in pattern.finditer(text):
            day = _read(match.groupdict(), day_first, language)
            if day and taken.isdisjoint(range(*match.span())):
                taken.update(range(*match.span()))
                found.append(FoundDate(day, *match.span()))
    return tuple(sorted(found, key=lambda one: one.start))


def _read(parts: dict[str, str], day_first: bool, language: str) -> date | None:
    year = int(parts["year"])
    if year < 100:
        year += 2000 if year < 70 else 1900
    if "first" in parts:
        month, day = int(parts["first"]), int(parts["second"])
        if month > 12 or (day_first and day <= 12):
            month, day = day, month
    else:
        name = parts["month"].lower()
        month = int(name) if name.isdecimal() else _month_numbers(language).get(name, 0)
        day = int(parts["day"])
    if 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]:
        return date(year, month, day)
    return None


def shows_day_first(texts: Iterable[str]) -> bool | None:
    """Whether these texts write 03/04 for 3 April. None where no date settles it."""
    votes = 0
    for text in texts:
        for match in _NUMERIC.finditer(text):
            votes += (int(match["first"]) > 12) - (int(match["second"]) > 12)
    return votes > 0 if votes else None

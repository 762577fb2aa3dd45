"""Dates and times as portals, spreadsheets and clerks write them."""

import re
import unicodedata
import warnings
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from dateutil import parser

from intel_pipeline.days import NO_ZONE, REAL_UTC, WallClock, offset_zone

END_OF_DAY = time(23, 59, 59)
MAX_LENGTH = 80
YEARS = range(1900, 2200)  # Outside it lie placeholders such as 0001-01-01 and 9999-12-31.
# How many systems write a bare date.
UTC_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[T ]00:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)")

_OFFSET_HOURS = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"AKST": -9, "AKDT": -8, "HST": -10, "AST": -4, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"IST": 5.5, "SGT": 8, "MYT": 8, "JST": 9, "AEST": 10, "AEDT": 11},
}
_US_ZONES = {
    "Eastern": ("ET", "America/New_York"),
    "Central": ("CT", "America/Chicago"),
    "Mountain": ("MT", "America/Denver"),
    "Pacific": ("PT", "America/Los_Angeles"),
}
_NAMED_ZONES: dict[str, tzinfo] = {
    **{name: timezone(timedelta(hours=hours)) for name, hours in _OFFSET_HOURS.items()},
    **{short: ZoneInfo(place) for short, place in _US_ZONES.values()},
}
_DEFAULTS = (datetime.fromisoformat("2000-01-01T00"), datetime.fromisoformat("2004-03-03T01"))
_LANGUAGES = ["de", "fr", "es", "it", "nl", "pt", "hr", "et", "pl", "ms", "ja"]

_ISO_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(Z|[+-]\d\d:\d\d)?")
_ISO_INSTANT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_NUMERIC_DAY = re.compile(r"(?<![\d/.:-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])\.?")
_EPOCH = re.compile(r"\d{9,10}(?:\.\d+)?|\d{12,13}|/Date\((\d{12,13})(?:[+-]\d{4})?\)/")
_ZONE_WORDS = re.compile(rf"\b({'|'.join(_US_ZONES)})(?: Standard| Daylight)?(?: Time)?\b", re.IGNORECASE)
_CLOCK = re.compile(r"(?<![\d:.])(\d{1,2})(?:[:.h](\d\d)(?::\d\d)?)?(?![\d:]) ?(?:([ap])\.? ?m\b)?", re.IGNORECASE)


def parse_instant(
    value: object, zone: str | None = None, *, day_first: bool | None = None, end_of_day: bool = False
) -> datetime | None:
    """An aware instant, or None for a blank or anything that is not a whole date.

    `zone`, the source's, serves values that name none; without it they are UTC. A bare date, and a time from a source
    with no zone, keep their day and hour when they are stored in the buyer's zone.
    `end_of_day` makes a bare date last to 23:59:59, as a deadline does. Midnight UTC is then a bare date too, unless
    the source keeps its times in UTC.
    Without `day_first`, 01/02/2026 is month first and 01.02.2026 day first. Numbers are epoch seconds or milliseconds.
    """
    hour, other_hour = (END_OF_DAY, time.min) if end_of_day else (time.min, END_OF_DAY)
    instant: datetime | None
    if isinstance(value, datetime):
        instant, is_bare = value, False
    elif isinstance(value, date):
        instant, is_bare = datetime.combine(value, hour), True
    elif isinstance(value, str | int | float) and len(text := str(value).strip()) <= MAX_LENGTH:
        if end_of_day and zone != REAL_UTC and (day := UTC_MIDNIGHT.fullmatch(text)):
            text = day[1]
        instant = _parse_text(text, day_first, hour)
        is_bare = bool(instant and instant.time() == hour and instant != _parse_text(text, day_first, other_hour))
    else:
        return None
    if instant is None or instant.year not in YEARS:
        return None
    if instant.tzinfo:
        return instant.replace(tzinfo=WallClock(stated)) if is_bare and (stated := offset_zone(instant)) else instant
    return instant.replace(tzinfo=(WallClock if is_bare or zone == NO_ZONE else ZoneInfo)(zone or "UTC"))


def numeric_day(text: str) -> tuple[int, str, int] | None:
    """The first number, the separator and the second number of a date like 01/02/2026, whose order is in doubt."""
    match = _NUMERIC_DAY.search(text)
    return (int(match[1]), match[2], int(match[3])) if match else None


def parse_clock(text: str | None) -> time | None:
    """The time of day in hand-typed text, such as "13:00", "1 p.m." or "Noon, after the recess"."""
    text = (text or "")[:MAX_LENGTH]
    for match in _CLOCK.finditer(text):
        hour, minute, half = int(match[1]), int(match[2] or 0), (match[3] or "").lower()
        if half and 1 <= hour <= 12:
            hour = hour % 12 + (12 if half == "p" else 0)
        if (half or match[2]) and hour < 24 and minute < 60:
            return time(hour, minute)
    return time(12) if re.search(r"\bnoon\b", text, re.IGNORECASE) else None


@lru_cache(maxsize=8192)
def _parse_text(text: str, day_first: bool | None, default_time: time) -> datetime | None:
    try:
        if match := _ISO_DAY.fullmatch(text):
            return datetime.fromisoformat(f"{match[1]}T{default_time}{match[2] or ''}")
        if _ISO_INSTANT.match(text):
            return datetime.fromisoformat(text)
    except ValueError:
        pass  # Such as "2026-01-02 03:00 PM".
    if match := _EPOCH.fullmatch(text):
        number = float(match[1] or text)
        return datetime.fromtimestamp(number / 1000 if number >= 1e11 else number, UTC)
    if not re.search(r"\d\d", text) or (text.replace(".", "").isdigit() and not _is_digits_date(text)):
        return None
    text = _tidy(text, day_first)
    return _parse_english(text, default_time) or _parse_foreign(text, default_time)


def _is_digits_date(text: str) -> bool:
    return text.count(".") >= 2 or (len(text) in (8, 14) and text.startswith(("19", "20")))


def _tidy(text: str, day_first: bool | None) -> str:
    """Put a numeric date in year-first order, and the words around a time as dateutil expects them."""

    def year_first(match: re.Match[str]) -> str:
        first, separator, second, year = int(match[1]), match[2], int(match[3]), int(match[4])
        by_custom = first > 12 or (separator == "." and second <= 12)
        day, month = (first, second) if (by_custom if day_first is None else day_first) else (second, first)
        if len(match[4]) == 2:
            year += 2000 if year < 70 else 1900
        return f"{year:04}-{month:02}-{day:02} "

    text = _NUMERIC_DAY.sub(year_first, " ".join(unicodedata.normalize("NFKC", text).split()), count=1)
    text = _ZONE_WORDS.sub(lambda match: _US_ZONES[match[1].title()][0], text)
    text = re.sub(r"(?i)\b(?:12(?::00)? )?noon\b", "12:00 PM", text)
    text = re.sub(r"(?i)(?<=[\d ])([ap])\.m\.?", r"\1m", text)
    # dateutil reads "UTC+2" as POSIX does, with the sign reversed.
    text = re.sub(r"\b(?:UTC|GMT) ?(?=[+-]\d)", "", text)
    return re.sub(r"(?i)[@()]| - |\b(?:local time|Uhr|hrs)\b", " ", text).strip()


def _parse_english(text: str, default_time: time) -> datetime | None:
    # dateutil fills in what is missing, so two different defaults show which parts the text really has.
    try:
        with warnings.catch_warnings(action="ignore", category=parser.UnknownTimezoneWarning):
            one, other = (parser.parse(text, default=default, tzinfos=_NAMED_ZONES) for default in _DEFAULTS)
        one.utcoffset()  # Raises if the offset is a day or more.
    except (ValueError, ArithmeticError):
        return None
    if one.date() != other.date():
        return None
    return one if one.hour == other.hour else datetime.combine(one.date(), default_time, one.tzinfo)


def _parse_foreign(text: str, default_time: time) -> datetime | None:
    """Month names in other languages. dateparser is slow, so it sees only text with a day, a word and a year."""
    if not re.search(r"\b\d\d?(?:\.|er)? (?:de )?[^\W\d]{3,10}\.? (?:de )?\d{4}|\d{4}年", text):
        return None
    import dateparser

    try:
        instant = dateparser.parse(
            text, languages=_LANGUAGES, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        )
    except (ValueError, ArithmeticError):
        return None
    if instant is None or ":" in text:
        return instant
    return datetime.combine(instant.date(), default_time, instant.tzinfo)

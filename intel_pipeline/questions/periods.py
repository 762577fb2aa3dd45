"""The period that a question names."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from intel_pipeline.extraction.fiscal_years import find_years
from intel_pipeline.reports.wording import long_date

GAP = " | "  # Stands for what was taken out of a question, so that its neighbours do not join.
FISCAL_NOTE = "A fiscal year is taken to run from 1 July to 30 June. Some governments keep another."

_LONGEST_DAYS = 9000
_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}
_NUMBERS = {
    word: number
    for number, word in enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)
} | {"a": 1, "couple of": 2, "few": 3, "eighteen": 18, "thirty": 30, "sixty": 60, "ninety": 90}
_MONTHS = {
    name.lower(): number
    for names in (calendar.month_name, calendar.month_abbr)
    for number, name in enumerate(names)
    if name
} | {"sept": 9}
_PARTS = {
    **{name: (number, number) for name, number in _MONTHS.items()},
    **{f"q{quarter}": (3 * quarter - 2, 3 * quarter) for quarter in range(1, 5)},
    **{f"{nth} quarter": (3 * n - 2, 3 * n) for n, nth in enumerate(("first", "second", "third", "fourth"), 1)},
    **dict.fromkeys(("first half", "h1", "early"), (1, 6)),
    **dict.fromkeys(("second half", "h2", "late"), (7, 12)),
    **{"spring": (3, 5), "summer": (6, 8), "fall": (9, 11), "autumn": (9, 11), "mid": (5, 7), "end": (10, 12)},
}
_COUNT = rf"(?P<count>\d{{1,4}}|{'|'.join(_NUMBERS)})"
_UNIT = rf"(?P<unit>{'|'.join(_DAYS)})s?"
_EDGE = r"(?:\b(?P<edge>since|after|before|until|by|through) (?:the )?(?P<close>end of )?)?"
_ROLLING = re.compile(rf"(?i)\b(?P<way>last|past|previous|next|coming|within|in) (?:{_COUNT}[ -])?{_UNIT}\b")
_CALENDAR = re.compile(
    rf"(?i){_EDGE}(?:\b(?P<way>this|next|last)|(?<=end of )the) "
    r"(?P<unit>week|month|quarter|(?:calendar |fiscal )?year)\b"
)
_POINT = re.compile(
    rf"(?i){_EDGE}(?<![\w$#/.])(?<![\w]-)(?:(?P<iso>20\d\d-\d\d-\d\d)"
    r"|(?P<fiscal>(?:fy|fiscal(?: year)?) ?['’]?(?:20)?\d\d(?: ?[-–/] ?(?:20)?\d\d)?)"
    rf"|(?:(?:(?P<day>\d\d?) )?(?P<part>{'|'.join(_PARTS)})\.?"
    r"(?: (?P<day_after>\d\d?)(?:st|nd|rd|th)?)?,?(?: of)?[ -])?"
    r"(?P<year>20\d\d)(?:[-–](?P<last_year>20\d\d))?)(?![\w]|-\w)"
)
_LEADS_TO_A_YEAR = re.compile(
    r"(?i)(?:^|[|,(]|['’]s|\b(?:in|for|of|during|from|to|and|or|between"
    r"|the|its|their|year|ends?|ending|expir\w+|due))\s*$"
)
_HAS_EDITIONS = re.compile(r"(?i)\b(?:server|office|windows|exchange|sharepoint|studio|autocad|visio|version)\s*$")


@dataclass(frozen=True)
class Period:
    """`date.min` and `date.max` stand for an open end."""

    first: date
    last: date
    is_fiscal: bool = False

    def __contains__(self, day: date | None) -> bool:
        return day is not None and self.first <= day <= self.last

    def __str__(self) -> str:
        if self.first == date.min:
            return f"by {long_date(self.last)}"
        if self.last == date.max:
            return f"from {long_date(self.first)} on"
        if self == _months(self.first.year, 1, 12):
            return f"in {self.first.year}"
        if self.first == self.last:
            return f"on {long_date(self.first)}"
        return f"from {long_date(self.first)} to {long_date(self.last)}"


def take_period(question: str, today: date) -> tuple[str, Period | None]:
    """The question without it, and the period. The year of "Windows Server 2019" stays in the question."""
    if points := [point for point in _POINT.finditer(question) if _is_a_time(point)]:
        spans = [_span(point) for point in points]
        whole = Period(min(one.first for one in spans), max(one.last for one in spans), spans[0].is_fiscal)
        for point in reversed(points):
            question = _without(point, question)
        return question, _from_edge(points[0], whole) if len(points) == 1 else whole
    match = _CALENDAR.search(question)
    # "The last year" is the twelve months up to today, and "last year" the calendar's.
    if match and not (match["way"] and question[: match.start()].lower().endswith("the ")):
        return _without(match, question), _from_edge(match, _calendar_span(match, today))
    if match := _ROLLING.search(question):
        written = (match["count"] or "1").lower()
        count, unit = _NUMBERS.get(written) or int(written), match["unit"].lower()
        months = {"month": 1, "quarter": 3, "year": 12}.get(unit)
        count = min(count, _LONGEST_DAYS // _DAYS[unit])
        length = relativedelta(months=count * months) if months else relativedelta(days=count * _DAYS[unit])
        is_past = match["way"].lower() in ("last", "past", "previous")
        return _without(match, question), Period(today - length, today) if is_past else Period(today, today + length)
    return question, None


def _without(match: re.Match[str], question: str) -> str:
    return question[: match.start()] + GAP + question[match.end() :]


def _is_a_time(point: re.Match[str]) -> bool:
    before = point.string[: point.start()]
    if not point["year"] or point["edge"] or point["part"] or point["last_year"] or _LEADS_TO_A_YEAR.search(before):
        return True
    return not _HAS_EDITIONS.search(before)


def _span(point: re.Match[str]) -> Period:
    if point["fiscal"]:
        years = next(find_years("FY" + re.sub(r"^\D+", "", point["fiscal"])))
        return _fiscal_year(years.first)
    if point["iso"]:
        year, month, day = map(int, point["iso"].split("-"))
        return _one_day(year, min(max(month, 1), 12), day)
    year, part = int(point["year"]), (point["part"] or "").lower()
    if (written := point["day"] or point["day_after"]) and part in _MONTHS:
        return _one_day(year, _MONTHS[part], int(written))
    span = _months(year, *_PARTS.get(part, (1, 12)))
    return Period(span.first, max(span.last, date(int(point["last_year"]), 12, 31))) if point["last_year"] else span


def _calendar_span(match: re.Match[str], today: date) -> Period:
    step, unit = {"next": 1, "last": -1}.get((match["way"] or "").lower(), 0), match["unit"].lower()
    if unit == "week":
        monday = today + timedelta(days=7 * step - today.weekday())
        return Period(monday, monday + timedelta(days=6))
    if unit == "fiscal year":
        return _fiscal_year(today.year + (today.month > 6) + step)
    length = {"month": 1, "quarter": 3}.get(unit, 12)
    first = today.replace(day=1) + relativedelta(months=step * length - (today.month - 1) % length)
    return _months(first.year, first.month, first.month + length - 1)


def _from_edge(match: re.Match[str], span: Period) -> Period:
    day = timedelta(days=1)
    first, last = {
        "since": (span.first, date.max),
        "after": (span.last + day, date.max),
        "before": (date.min, span.last if match["close"] else span.first - day),
        **dict.fromkeys(("until", "by", "through"), (date.min, span.last)),
    }.get((match["edge"] or "").lower(), (span.first, span.last))
    return Period(first, last, span.is_fiscal)


def _months(year: int, first: int, last: int) -> Period:
    return Period(date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1]))


def _one_day(year: int, month: int, day: int) -> Period:
    """A day that the month lacks stands for the whole month."""
    whole = _months(year, month, month)
    return Period(date(year, month, day), date(year, month, day)) if 1 <= day <= whole.last.day else whole


def _fiscal_year(year: int) -> Period:
    return Period(date(year - 1, 7, 1), date(year, 6, 30), is_fiscal=True)

"""The period that a question names."""

import calendar
import re
from datetime import date, timedelta

from intel_pipeline.errors import UserError

USUAL_DAYS = 730
_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}
_MONTHS = {
    name.lower(): number
    for names in (calendar.month_name, calendar.month_abbr)
    for number, name in enumerate(names)
    if name
}
_LAST = re.compile(rf"\b(?:last|past) (\d{{1,3}} )?({'|'.join(_DAYS)})s?\b", re.IGNORECASE)
_THIS = re.compile(r"\bthis (week|month|year)\b", re.IGNORECASE)
_POINT = re.compile(
    (
        rf"(?:\b(?P<edge>since|after|before|until) )?\b(?:(?P<month>{'|'.join(_MONTHS)}) |q(?P<quarter>[1-4]) "
        rf"|fy ?)?(?P<year>20\d\d)\b"
    ),
    re.IGNORECASE,
)


def take_period(question: str, today: date) -> tuple[str, str, date, date]:
    """The question without it, its name, and its first and last day."""
    if match := _LAST.search(question):
        days = min(int(match[1] or 1) * _DAYS[match[2].lower()], 9000)
        return _LAST.sub(" ", question), f"last {days} days", today - timedelta(days=days), today
    if match := _THIS.search(question):
        starts = {
            "week": today - timedelta(days=today.weekday()),
            "month": today.replace(day=1),
            "year": today.replace(month=1, day=1),
        }
        return _THIS.sub(" ", question), f"from {starts[match[1].lower()]}", starts[match[1].lower()], today
    if not (points := list(_POINT.finditer(question))):
        return question, "recent", today - timedelta(days=USUAL_DAYS), today
    spans = [_span(point) for point in points]
    first, last = min(start for start, _ in spans), max(end for _, end in spans)
    edge = (points[0]["edge"] or "").lower() if len(points) == 1 else ""
    first, last = {
        "since": (first, date.max),
        "after": (last + timedelta(days=1), date.max),
        "before": (date(2000, 1, 1), first - timedelta(days=1)),
        "until": (date(2000, 1, 1), last),
    }.get(edge, (first, last))
    if first > min(last, today):
        raise UserError("That period has not begun, so nothing was published in it. Leave the year out.")
    return re.sub(r"(?i)\bbetween\b", " ", _POINT.sub(" ", question)), f"{first} to {last}", first, min(last, today)


def _span(point: re.Match[str]) -> tuple[date, date]:
    year, first, last = int(point["year"]), 1, 12
    if point["month"]:
        first = last = _MONTHS[point["month"].lower()]
    elif point["quarter"]:
        first, last = 3 * int(point["quarter"]) - 2, 3 * int(point["quarter"])
    return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])

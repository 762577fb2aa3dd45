"""How reports spell dates and stages."""

from datetime import date

from intel_pipeline.text.wording import capitalised, counted
from intel_pipeline.text.wording import dollars as dollars
from intel_pipeline.text.wording import long_date as long_date

STAGE_NAMES = {
    "rfi": "RFI",
    "open": "Open bid",
    "standing": "Standing",
    "closed": "Closed",
    "cancelled": "Cancelled",
    "awarded": "Awarded",
}


def sentence(text: str) -> str:
    text = text.strip()
    return capitalised(text) + ("" if text.endswith((".", "!", "?", "…", "”")) else ".")


def short_date(day: date, as_of: date) -> str:
    return f"{day.day} {day:%b}" + ("" if day.year == as_of.year else f" {day.year}")


def month(day: date) -> str:
    return f"{day:%B %Y}"


def period(first: date, last: date) -> str:
    if first.year != last.year:
        return f"{long_date(first)} to {long_date(last)}"
    start = str(first.day) if first.month == last.month else f"{first.day} {first:%B}"
    return long_date(last) if first == last else f"{start} to {long_date(last)}"


def time_left(deadline: date | None, as_of: date) -> str:
    if deadline is None:
        return "no deadline stated"
    days = (deadline - as_of).days
    if days < 0:
        return f"was due {short_date(deadline, as_of)}"
    return f"due {short_date(deadline, as_of)}, {counted(days, 'day')} left" if days else "due today"

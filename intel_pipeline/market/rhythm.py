"""Estimates when a pursuit with no stated end comes up again, from the days of its own purchases."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from intel_pipeline.demand import Signal
from intel_pipeline.market.model import Decision

RENEWAL_LEAD = timedelta(days=120)  # How long before an end a council may renew. Anything earlier is an amendment.
GRACE = timedelta(days=60)  # How late a renewal may be before the pursuit counts as lapsed.
SLACK_DAYS = 75  # How far from its anniversary a renewal still keeps the rhythm.
LONGEST_YEARS = 5
LAPSED_AFTER = timedelta(days=366 * LONGEST_YEARS) + GRACE

_YEAR_DAYS = 365
_RECURS = re.compile(r"\b(?:annual|yearly|subscription|licens|licenc|maintenance|support|hosting|renew)", re.IGNORECASE)


def estimate(purchases: Sequence[tuple[date, Signal]], day: date) -> Decision | None:
    """`purchases` are oldest first, each with its day. A one-off purchase and a lapsed pursuit have no estimate."""
    last, newest = purchases[-1]
    if day - last > LAPSED_AFTER:
        return None
    days = sorted({one for one, _ in purchases})
    for years in range(1, LONGEST_YEARS + 1):
        if run := _run(days, years):
            each = "each year" if years == 1 else f"every {years} years"
            return _due(run[-1], years, day, f"bought {each} since {run[0].year}, last in {run[-1]:%B %Y}")
    due = last + relativedelta(years=1)
    if newest.action == "renew" and due >= day and _RECURS.search(newest.title):
        return Decision(due, True, f"renewed in {last:%B %Y}, and most renewals are for a year")
    return None


def _run(days: Sequence[date], years: int) -> list[date]:
    """The longest row of purchases that lie `years` apart and that only amendments follow. Empty if there is none."""
    period = years * _YEAR_DAYS
    runs: list[list[date]] = []
    for one in days:
        before = (run for run in runs if abs((one - run[-1]).days - period) <= SLACK_DAYS)
        runs.append([*max(before, key=len, default=[]), one])
    current = (run for run in reversed(runs) if (days[-1] - run[-1]).days < _YEAR_DAYS - RENEWAL_LEAD.days)
    longest = max(current, key=len)
    # One gap of two years is as often a year that we missed.
    return longest if len(longest) >= (3 if years == 2 else 2) else []


def _due(last: date, years: int, day: date, reason: str) -> Decision | None:
    due = last + relativedelta(years=years)
    if due >= day:
        return Decision(due, True, reason)
    return Decision(due + GRACE, True, f"{reason}; it is now late") if due + GRACE >= day else None

"""Judges a run of daily counts: of records, or of the records that fill a field."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, lru_cache
from statistics import fmean, median

import holidays

from intel_pipeline.healing.findings import Finding, Verdict

BASELINE_DAYS = 14
FEWEST_BASELINE_DAYS = 3
ALARM_WHEN_MISSING = 10
STARVED_SHARE = 0.2
USUALLY_FILLED = 0.7


@dataclass(frozen=True)
class CountFinding(Finding):
    expected: float | None = None  # None until there is a baseline.


@lru_cache(maxsize=4096)
def is_working_day(day: date, country: str | None = None) -> bool:
    # Many offices also close between Christmas and New Year, and on the Friday after a Thursday holiday.
    bridge = day.weekday() == 4 and day - timedelta(days=1) in _holidays(country)
    return day.weekday() < 5 and day not in _holidays(country) and not bridge and (day.month, day.day) < (12, 24)


def judge_counts(counts: Mapping[date, int], country: str | None = None) -> dict[date, CountFinding]:
    """A finding for each day, from the healthy days before it.

    One empty day means little for a small source, so a silence adds up the records that it owes. When ten are missing
    the day is orange, and any silent day after that is red.
    """
    healthy: list[tuple[date, int]] = []
    silent: list[tuple[date, int]] = []  # Days that join the baseline only if the silence ends without an alarm.
    findings: dict[date, CountFinding] = {}
    missing = 0.0
    verdict: Verdict | None = None
    for day, count in sorted(counts.items()):
        expected, fewest = _usual(healthy, day, country)
        is_too_new_to_judge = expected is None and not silent
        if is_too_new_to_judge or not _is_starved(count, expected or 0, fewest):
            if not verdict:  # The silence was chance, and belongs to what is usual.
                healthy += silent
            healthy.append((day, count))
            silent, missing, verdict = [], 0.0, None
        elif expected is not None and expected >= 1:
            missing += expected - count
            if missing >= ALARM_WHEN_MISSING:
                verdict = "RED" if verdict else "ORANGE"
            silent.append((day, count))
        else:  # Nothing was owed, as on a Sunday: the day neither starts a silence nor ends one.
            (silent if silent else healthy).append((day, count))
        findings[day] = _count_finding(verdict, count, expected, missing)
    return findings


def judge_filling(days: Mapping[date, tuple[int, int]], what: str) -> Finding:
    """The state after the last day, from (filled, all) for each day. An alarm stands until the field returns."""
    healthy: list[tuple[int, int]] = []
    missing, finding = 0.0, Finding("GREEN", "Fields are filled as usual.")
    for _, (filled, total) in sorted(days.items()):
        baseline = healthy[-BASELINE_DAYS:]
        seen = sum(count for _, count in baseline)
        usual = sum(count for count, _ in baseline) / seen if seen >= ALARM_WHEN_MISSING else 0
        if usual >= USUALLY_FILLED and filled <= STARVED_SHARE * usual * total:
            missing += usual * total - filled
            verdict: Verdict = "ORANGE" if missing >= ALARM_WHEN_MISSING else "YELLOW"
            finding = Finding(verdict, f"{what} is filled in {filled} of {total} records; usually in {usual:.0%}.")
        else:
            healthy.append((filled, total))
            missing, finding = 0.0, Finding("GREEN", "Fields are filled as usual.")
    return finding


def _is_starved(count: int, expected: float, fewest: int) -> bool:
    """Far below both the usual day and the quietest, so that an uneven source's slow day is no alarm."""
    return count == 0 or (count <= STARVED_SHARE * expected and count < fewest / 2)


def _usual(healthy: list[tuple[date, int]], day: date, country: str | None) -> tuple[float | None, int]:
    """The count to expect, and the fewest seen on such a day."""
    working = is_working_day(day, country)
    baseline = [count for other, count in healthy[-BASELINE_DAYS:] if is_working_day(other, country) == working]
    if len(healthy) < FEWEST_BASELINE_DAYS or (working and len(baseline) < 2):
        return None, 0
    if not working:  # Only a source that never rests, such as a list of open bids, owes anything on a day off.
        fewest = min(count for _, count in healthy[-BASELINE_DAYS:])
        return fewest if baseline else 0, fewest
    # One bulk upload must not raise what is expected of every day after it.
    cap = 2 * median(baseline) + 1
    return fmean(min(count, cap) for count in baseline), min(baseline)


def _count_finding(verdict: Verdict | None, count: int, expected: float | None, missing: float) -> CountFinding:
    if verdict or missing:
        usual = f"about {expected:.0f} are usual" if expected else "it is a day off"
        return CountFinding(
            verdict or "YELLOW", f"{count:,} records, where {usual}; {missing:.0f} missing so far.", expected
        )
    if expected is None:
        return CountFinding("GREEN", f"{count:,} records. There is no baseline yet.")
    usual = f"about {expected:.0f} are usual" if expected >= 1 else "too few are usual on such a day to judge"
    return CountFinding("GREEN", f"{count:,} records; {usual}.", expected)


@cache
def _holidays(country: str | None) -> holidays.HolidayBase:
    return holidays.country_holidays(country if country in holidays.list_supported_countries() else "US")

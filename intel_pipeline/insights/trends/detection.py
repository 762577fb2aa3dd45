"""Decides which changes are trends. An episode needs strong evidence to open, and less to stay open."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import get_args

import numpy as np

from intel_pipeline.insights.model import Direction, TopicKind
from intel_pipeline.insights.trends.comparison import Comparison, baseline_columns, compare
from intel_pipeline.insights.trends.history import NO_BUYER, History, Topic
from intel_pipeline.insights.trends.seasons import seasonal_factor
from intel_pipeline.insights.trends.statistics import discoveries, tail_probability

# Every day is another chance of a false episode, so one day's rate is far below the 10% wanted of episodes.
DAILY_FALSE_DISCOVERY_RATE = 0.015
STAYS_OPEN_BELOW_P = 0.01
SMALLEST_RATIO = 1.5
# A rise must beat this multiple of the expectation: single weeks clump, and quarters drift with slow waves.
DRIFT_BY_WINDOW = {7: 1.5, 30: 1.0, 90: 1.5}
DRIFT_OF_A_FALL = 1.25
RUSH_POWER = 0.4  # Where all notices double, one topic's own rush may be 2 ** 0.4 times larger still.
CLEAR_SEASON = 1.4  # A smaller seasonal factor is mostly last year's noise.
FEWEST_BUYERS = 3
FEWEST_SIGNALS = 5

Episodes = Mapping[tuple[Topic, bool], date]  # (topic, rising) -> the day it opened.


@dataclass(frozen=True)
class Trend:
    topic: Topic
    direction: Direction
    window_days: int
    since: date
    observed: int
    expected: float
    p_value: float
    dispersion: float
    seasonal_factor: float | None
    streams: np.ndarray  # Which of the history's streams were compared.

    @property
    def rising(self) -> bool:
        return self.direction != "falling"


@dataclass(frozen=True)
class _Test:
    row: int
    comparison: Comparison
    rising: bool
    p_value: float


def detect_trends(history: History, open_episodes: Episodes, comparisons: dict[int, Comparison]) -> list[Trend]:
    """At most one trend a topic, in the window where its evidence is strongest."""
    found: dict[Topic, Trend] = {}
    for kind in get_args(TopicKind):
        tests = sorted(_tests(history, comparisons, kind), key=lambda test: test.p_value)
        passed = discoveries([test.p_value for test in tests], DAILY_FALSE_DISCOVERY_RATE)
        opens_below = DAILY_FALSE_DISCOVERY_RATE * max(passed.sum(), 1) / max(len(tests), 1)
        for test in tests:
            topic = history.topics[test.row]
            since = open_episodes.get((topic, test.rising))
            limit = STAYS_OPEN_BELOW_P if since else min(opens_below, STAYS_OPEN_BELOW_P)
            if topic in found or test.p_value > limit or _is_over(test, comparisons[30]):
                continue
            if trend := _confirmed(history, test, limit):
                found[topic] = replace(trend, since=since or trend.since)
    return list(found.values())


def episodes_of(trends: list[Trend]) -> Episodes:
    return {(trend.topic, trend.rising): trend.since for trend in trends}


def _tests(history: History, comparisons: dict[int, Comparison], kind: str) -> Iterator[_Test]:
    of_kind = np.array([topic.kind == kind for topic in history.topics], dtype=bool)
    for comparison in comparisons.values():
        testable = np.flatnonzero(of_kind & (comparison.observed + comparison.baseline >= FEWEST_SIGNALS))
        for rising in (True, False):
            p_values = _p_values(comparison, rising)
            yield from (_Test(row, comparison, rising, float(p_values[row])) for row in testable.tolist())


def _p_values(comparison: Comparison, rising: bool, season: float = 1.0) -> np.ndarray:
    """1 where the change is too small to matter, however certain."""
    observed, expected = comparison.observed, comparison.expected(rising, season)
    p_values = tail_probability(
        observed, expected * _drift(comparison, rising), comparison.baseline, comparison.dispersion, rising
    )
    if rising:
        return np.where((observed >= expected * SMALLEST_RATIO) & (observed >= FEWEST_SIGNALS), p_values, 1.0)
    return np.where(observed <= expected / SMALLEST_RATIO, p_values, 1.0)


def _drift(comparison: Comparison, rising: bool) -> np.ndarray | float:
    if not rising:
        return 1 / DRIFT_OF_A_FALL
    rush = np.maximum(comparison.by_volume / np.maximum(comparison.by_time, 1e-9), 1)
    return DRIFT_BY_WINDOW[comparison.window_days] * rush**RUSH_POWER


def _is_over(test: _Test, month: Comparison) -> bool:
    """A burst that ended weeks ago still shows in the longest window."""
    if test.comparison.window_days <= month.window_days:
        return False
    usual = month.expected(test.rising)[test.row]
    seen = month.observed[test.row]
    return bool(seen < usual * SMALLEST_RATIO if test.rising else seen >= usual)


def _confirmed(history: History, test: _Test, limit: float) -> Trend | None:
    """The trend, unless one buyer or the season explains it."""
    row, comparison, window = test.row, test.comparison, test.comparison.window_days
    buyers = _buyers_behind(history, test)
    if np.count_nonzero(buyers) < FEWEST_BUYERS:
        return None
    without_busiest = compare(history, window, without_buyer=int(buyers.argmax()))
    if _p_values(without_busiest, test.rising)[row] > STAYS_OPEN_BELOW_P:
        return None

    factor = seasonal_factor(history, row, comparison.streams[row], window)
    season = factor if factor and not 1 / CLEAR_SEASON < factor < CLEAR_SEASON else 1.0
    p_value = float(_p_values(comparison, test.rising, season)[row])
    if p_value > limit:
        return None
    seen_before = history.mentions[history.mentions[:, 3] == row, 0].min() < history.days - window
    return Trend(
        topic=history.topics[row],
        direction=("rising" if seen_before else "new") if test.rising else "falling",
        window_days=window,
        since=history.last_day,
        observed=int(comparison.observed[row]),
        expected=float(comparison.expected(test.rising, season)[row]),
        p_value=p_value,
        dispersion=float(comparison.dispersion[row]),
        seasonal_factor=factor,
        streams=comparison.streams[row],
    )


def _buyers_behind(history: History, test: _Test) -> np.ndarray:
    """Signals by buyer: in the window for a rise, in the baseline for a fall."""
    past = baseline_columns(history, test.comparison.window_days)
    day, stream, buyer, _ = history.mentions[history.mentions[:, 3] == test.row].T
    period = day >= past.stop if test.rising else (day >= past.start) & (day < past.stop)
    return np.bincount(buyer[period & test.comparison.streams[test.row][stream] & (buyer != NO_BUYER)])

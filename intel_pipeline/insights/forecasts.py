"""Forecasts of each category's weekly demand, stored so that they can be judged later."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from math import hypot
from typing import Literal

import numpy as np
from sqlalchemy import Connection, Engine, Row, delete, func, insert, select

from intel_pipeline.clock import week_start
from intel_pipeline.insights.trends.history import History, Topic
from intel_pipeline.insights.trends.loading import load_history
from intel_pipeline.insights.trends.seasons import forecast, weekly_series
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.insights import forecasts

WEEKS_AHEAD = 4
FEWEST_WEEKS = 26
FEWEST_SIGNALS = 26
JUDGED_FOR = timedelta(days=120)
COVERED_SHARE = 0.8


@dataclass(frozen=True)
class Forecast:
    """The signals expected in all of the weeks together, with 80% bounds."""

    category: str
    made_on: date
    first_week: date
    last_week: date
    expected: float
    low: float
    high: float
    sources: list[str]


@dataclass(frozen=True)
class JudgedForecast(Forecast):
    actual: int | None  # None where its sources were not covered.
    verdict: Literal["within", "above", "below", "not_covered"]


def store_forecasts(db: Engine, sunday: date) -> int:
    """Forecast from the weeks up to `sunday`. Returns how many categories had history enough."""
    with db.connect() as conn:
        history = load_history(conn, sunday)
    weeks = [sunday + timedelta(days=1, weeks=ahead) for ahead in range(WEEKS_AHEAD)]
    covered = history.exposure > 0
    streams = (covered.sum(axis=1) >= 7 * FEWEST_WEEKS * COVERED_SHARE) & covered[:, -7:].any(axis=1)
    sources = sorted({history.streams[row].source for row in np.flatnonzero(streams)})
    rows = []
    for row, topic in enumerate(history.topics):
        series = (
            weekly_series(history, row, _of_sources(history, sources), history.days) if topic.kind == "category" else ()
        )
        if len(series) >= FEWEST_WEEKS and sum(count for _, count in series[-52:]) >= FEWEST_SIGNALS:
            made = {"made_on": sunday, "category": topic.name, "sources": sources}
            rows += [made | asdict(prediction) for prediction in forecast(series, weeks)]
    with db.begin() as conn:
        lock_transaction(conn, f"forecasts:{sunday}")
        conn.execute(delete(forecasts).where(forecasts.c.made_on == sunday))
        if rows:
            conn.execute(insert(forecasts), rows)
    return len(rows) // WEEKS_AHEAD


def latest_forecasts(conn: Connection, day: date) -> list[Forecast]:
    """The newest forecasts made by `day` that still look ahead, largest first."""
    newest = select(func.max(forecasts.c.made_on)).where(forecasts.c.made_on <= day).scalar_subquery()
    rows = conn.execute(select(forecasts).where(forecasts.c.made_on == newest).order_by(forecasts.c.week)).all()
    ahead = [total for total in _totals(rows) if total.last_week >= week_start(day)]
    return sorted(ahead, key=lambda total: -total.expected)


def judged_forecasts(conn: Connection, day: date) -> list[JudgedForecast]:
    """Recent forecasts against what their sources then published, over the weeks that had ended by `day`."""
    ended = forecasts.c.week <= day - timedelta(days=6)
    query = select(forecasts).where(ended, forecasts.c.made_on >= day - JUDGED_FOR)
    totals = _totals(conn.execute(query.order_by(*forecasts.c["made_on", "category", "week"])).all())
    if not totals:
        return []
    history = load_history(conn, day)
    return [_judge(total, history) for total in totals]


def _totals(rows: Sequence[Row]) -> list[Forecast]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.category, row.made_on].append(row)
    totals = []
    for (category, made_on), weeks in grouped.items():
        expected = sum(week.expected for week in weeks)
        # The weeks' errors are mostly independent, so they add in quadrature.
        low = expected - hypot(*(week.expected - week.low for week in weeks))
        high = expected + hypot(*(week.high - week.expected for week in weeks))
        figures = round(expected, 1), round(low, 1), round(high, 1)
        totals.append(Forecast(category, made_on, weeks[0].week, weeks[-1].week, *figures, weeks[0].sources))
    return totals


def _judge(total: Forecast, history: History) -> JudgedForecast:
    first = history.days - 1 - (history.last_day - total.first_week).days
    period = slice(first, first + (total.last_week - total.first_week).days + 7)
    streams, topic = _of_sources(history, total.sources), Topic("category", total.category)
    if topic not in history.topics:
        return JudgedForecast(**vars(total), actual=None, verdict="not_covered")
    row = history.topics.index(topic)
    rates = history.stream_rates(row, first - 7 * FEWEST_WEEKS, first) * streams
    if rates @ history.exposure[:, period].mean(axis=1) <= COVERED_SHARE * rates.sum():
        return JudgedForecast(**vars(total), actual=None, verdict="not_covered")
    actual = int(history.daily_counts(row, streams)[period].sum())
    if total.low <= actual <= total.high:
        return JudgedForecast(**vars(total), actual=actual, verdict="within")
    return JudgedForecast(**vars(total), actual=actual, verdict="above" if actual > total.high else "below")


def _of_sources(history: History, sources: Sequence[str]) -> np.ndarray:
    """Without what only a keyword search found, as the watch list changes."""
    return np.array([stream.source in sources and not stream.via_keyword for stream in history.streams], dtype=bool)

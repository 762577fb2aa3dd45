"""Prophet models of weekly counts: the fiscal year's seasons, and forecasts."""

import logging
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

import numpy as np

from intel_pipeline.insights.trends.comparison import baseline_columns
from intel_pipeline.insights.trends.history import NO_BUYER, History, by_week

# Most states and cities close their year on 30 June, the federal government on 30 September.
FISCAL_YEAR_ENDS = ((6, 30), (9, 30))
RUSH_DAYS = 30
SEASONAL_WEEKS = 45  # Covered weeks needed before a yearly pattern is fitted.
CLEAR_RUSH = 2.0
RUSH_DEVIATIONS = 5.0  # Three standard deviations, where the variance is three times the mean.
NORMAL_80_PERCENT = 1.2816

Series = tuple[tuple[date, float], ...]  # The Monday of each covered week, and its count at full coverage.


@dataclass(frozen=True)
class Prediction:
    week: date
    expected: float
    low: float
    high: float


def weekly_series(history: History, topic: int, streams: np.ndarray, end: int) -> Series:
    """Whole weeks before column `end`, scaled up for streams that were missing; mostly missing weeks are left out."""
    end -= history.date_of(end).weekday()
    counts = by_week(history.daily_counts(topic, streams)[:end])
    rates = history.stream_rates(topic, 0, end) * streams
    coverage = rates @ by_week(history.exposure[:, :end]) / max(7 * rates.sum(), 1e-9)
    return tuple(
        (history.date_of(end - 7 * (len(counts) - week)), round(counts[week] / coverage[week], 1))
        for week in np.flatnonzero(coverage >= 0.5).tolist()
    )


def seasonal_factor(history: History, topic: int, streams: np.ndarray, window_days: int) -> float | None:
    """How much busier this window usually is than its baseline. None until it was also covered a year ago."""
    past = baseline_columns(history, window_days)
    series = weekly_series(history, topic, streams, past.stop)
    if len(series) < SEASONAL_WEEKS or series[0][0] > history.last_day - timedelta(days=364):
        return None
    first = history.date_of(past.start)
    days = [first + timedelta(days=offset) for offset in range(history.days - past.start)]
    levels = _yearly_levels(series)[[day.timetuple().tm_yday - 1 for day in days]]
    fitted = float(levels[-window_days:].mean() / levels[:-window_days].mean())
    usual = float(np.median([count for _, count in series])) * window_days / 7
    return max(fitted, _last_years_rush(history, topic, streams, window_days, usual))


def forecast(series: Series, weeks: list[date]) -> list[Prediction]:
    """Counts with 80% bounds. The model works on square roots, cut off at zero, so none is negative."""
    seasonal = len(series) >= SEASONAL_WEEKS and (series[-1][0] - series[0][0]).days >= 364
    known = [week for week, _ in series]
    roots = _fit_and_predict(series, known + weeks, growth="linear", seasonal=seasonal)
    residuals = np.sqrt([count for _, count in series]) - roots[: len(known)]
    # A fit understates its own error; 0.5 is the spread of a Poisson count's square root.
    spread = max(float(residuals.std()) * 1.2, 0.5)
    margins = np.array([0, -NORMAL_80_PERCENT * spread, NORMAL_80_PERCENT * spread])
    return [
        Prediction(week, *(np.maximum(root + margins, 0) ** 2).round(1).tolist())
        for week, root in zip(weeks, roots[len(known) :], strict=True)
    ]


def _last_years_rush(history: History, topic: int, streams: np.ndarray, window_days: int, usual: float) -> float:
    """How many times the usual this window was a year ago, give or take a week; 0 unless that was a clear rush.

    Prophet's smooth curve flattens a short rush that falls at no fiscal year's end.
    """
    day, stream, buyer, _ = history.mentions[history.mentions[:, 3] == topic].T
    ends = (history.days - 364 + shift for shift in (-7, 0, 7))
    buyers = max((buyer[streams[stream] & (day >= end - window_days) & (day < end)] for end in ends), key=len)
    without_busiest = len(buyers) - np.bincount(buyers[buyers != NO_BUYER]).max(initial=0)
    is_clear = without_busiest >= max(CLEAR_RUSH * usual, usual + RUSH_DEVIATIONS * np.sqrt(usual + 1))
    return len(buyers) / max(usual, 1) if is_clear else 0.0


@lru_cache(maxsize=256)
def _yearly_levels(series: Series) -> np.ndarray:
    """The usual weekly count around each day of the year."""
    new_year = date(series[-1][0].year, 1, 1)
    weeks = [new_year + timedelta(days=offset - 3) for offset in range(366)]
    return np.maximum(_fit_and_predict(series, weeks, growth="flat", seasonal=True), 0) ** 2 + 0.5


def _fit_and_predict(
    series: Series, weeks: list[date], growth: Literal["linear", "flat"], seasonal: bool
) -> np.ndarray:
    # Prophet warns on import about a plotting library, and Stan logs every fit.
    for name in ("prophet", "prophet.plot", "cmdstanpy"):
        logging.getLogger(name).disabled = True
    import pandas as pd
    from prophet import Prophet

    year_ends = FISCAL_YEAR_ENDS if seasonal else ()

    def frame(mondays: list[date]) -> pd.DataFrame:
        rushes = {
            f"rush_{year_end[0]}": [_rush_share(monday, year_end) for monday in mondays] for year_end in year_ends
        }
        return pd.DataFrame({"ds": pd.to_datetime(mondays), **rushes})

    model = Prophet(
        growth=growth,
        yearly_seasonality=6 if seasonal else False,
        weekly_seasonality=False,
        daily_seasonality=False,
        seasonality_prior_scale=0.05,
        uncertainty_samples=0,
    )
    for month, _ in year_ends:
        model.add_regressor(f"rush_{month}", prior_scale=0.3, standardize=False)
    known = frame([week for week, _ in series]).assign(y=np.sqrt([count for _, count in series]))
    return model.fit(known, algorithm="LBFGS", seed=0).predict(frame(weeks))["yhat"].to_numpy()


def _rush_share(monday: date, year_end: tuple[int, int]) -> float:
    return sum(_in_rush(monday + timedelta(days=offset), year_end) for offset in range(7)) / 7


def _in_rush(day: date, year_end: tuple[int, int]) -> bool:
    return 0 <= (date(day.year, *year_end) - day).days < RUSH_DAYS

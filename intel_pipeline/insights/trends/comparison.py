"""Each topic's count in a window, against what the same streams led us to expect.

A stream is one source's notices of one type. The baseline is the half year before the window. Counts are kept by
stream, so that a source that was added or went down changes what is expected along with what is seen.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from intel_pipeline.insights.trends.growth import stream_growth
from intel_pipeline.insights.trends.history import History, by_week
from intel_pipeline.insights.trends.statistics import estimate_dispersion

BASELINE_DAYS = 182
SHORTEST_BASELINE_DAYS = 28
# A stream whose other notices multiply by more than this is no longer collected the same way.
LARGEST_STREAM_GROWTH = 4
CALM_WEEKS = 6
LOWEST_ORDINARY_SHARE = 0.75
# Real categories vary about three times as much as Poisson counts; a keyword is rarer and varies less.
PRIOR_DISPERSION = {"category": 3.0, "need": 2.0, "keyword": 2.0}


@dataclass(frozen=True)
class Comparison:
    """Arrays with one entry a topic, counted in the streams that can be compared."""

    window_days: int
    streams: np.ndarray  # Topic x stream: whether it was compared.
    observed: np.ndarray
    baseline: np.ndarray
    by_time: np.ndarray  # Expected from the covered days alone.
    by_volume: np.ndarray  # Expected if the topic moved with its streams, other topics' bursts aside.
    ordinary_share: np.ndarray  # Its streams' median week over their mean week: under 1 if the baseline held a rush.
    calm_share: np.ndarray  # The baseline's calmest stretch over its mean, at most 1.
    dispersion: np.ndarray

    def expected(self, rising: bool, seasonal_factor: float = 1.0) -> np.ndarray:
        """The least surprising of the expectations: a trend has to beat them all."""
        rivals = [self.by_time * self.ordinary_share, self.by_volume]
        if seasonal_factor != 1:
            rivals.append(self.by_time * seasonal_factor)
        return np.max(rivals, axis=0) if rising else np.min(rivals, axis=0) * self.calm_share


def baseline_columns(history: History, window_days: int) -> slice:
    end = history.days - window_days
    return slice(end - BASELINE_DAYS, end)


def baseline_needed(window_days: int) -> int:
    return max(SHORTEST_BASELINE_DAYS, window_days)


def comparable_streams(history: History, window_days: int) -> np.ndarray:
    past = baseline_columns(history, window_days)
    covered = history.exposure > 0
    return (covered[:, past].sum(axis=1) >= baseline_needed(window_days)) & covered[:, past.stop :].any(axis=1)


def compare(history: History, window_days: int, without_buyer: int | None = None) -> Comparison:
    past = baseline_columns(history, window_days)
    day, stream, buyer, topic = history.mentions.compress(history.mentions[:, 0] >= past.start, axis=0).T
    in_window = day >= past.stop

    def by_stream(chosen: np.ndarray) -> np.ndarray:
        return _count(topic[chosen], stream[chosen], (len(history.topics), len(history.streams)))

    # For each stream, the window's covered days over the baseline's.
    baseline_days = np.maximum(history.exposure[:, past].sum(axis=1), 1)
    time_ratio = history.exposure[:, past.stop :].sum(axis=1) / baseline_days
    growth = stream_growth(history, past, time_ratio, by_stream(in_window), by_stream(~in_window))
    compared = comparable_streams(history, window_days) & (growth <= LARGEST_STREAM_GROWTH)

    counts = compared[topic, stream]
    if without_buyer is not None:
        counts &= buyer != without_buyer
    in_baseline = counts & ~in_window
    recent, before = by_stream(counts & in_window), by_stream(in_baseline)
    # Half a signal of baseline, so that a topic never seen before is unlikely and not impossible.
    expected = (before + 0.5 * recent / np.maximum(recent.sum(axis=1, keepdims=True), 1)) * time_ratio

    # Topic x week of the baseline: what was seen, and the same total spread by covered days and by all notices.
    weekly = _count(topic[in_baseline], (day[in_baseline] - past.start) // 7, (len(history.topics), BASELINE_DAYS // 7))
    weekly_by_time = (before / baseline_days) @ by_week(history.exposure[:, past])
    volume = by_week(history.volume[:, past])
    weekly_by_volume = (before / np.maximum(volume.sum(axis=1), 1)) @ volume
    prior = np.array([PRIOR_DISPERSION[one.kind] for one in history.topics])
    dispersions = [estimate_dispersion(weekly, usual, prior) for usual in (weekly_by_time, weekly_by_volume)]
    return Comparison(
        window_days=window_days,
        streams=compared,
        observed=recent.sum(axis=1),
        baseline=before.sum(axis=1),
        by_time=expected.sum(axis=1),
        by_volume=(expected * growth).sum(axis=1),
        ordinary_share=_median_share(weekly_by_volume, weekly_by_time),
        calm_share=_calm_share(weekly, weekly_by_time),
        dispersion=np.minimum(*dispersions),  # A rush that lifted every notice is not the topic's own noise.
    )


def _median_share(weekly: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    ratios = np.ma.masked_array(weekly / np.maximum(fitted, 1e-9), mask=fitted <= 0)
    return np.clip(np.ma.median(ratios, axis=1).filled(1.0), LOWEST_ORDINARY_SHARE, 1.0)


def _calm_share(weekly: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    """The end of a burst is a return to normal, not a fall: so a fall is measured from the calmest stretch."""
    seen, usual, covered = (
        sliding_window_view(grid, CALM_WEEKS, axis=1).sum(axis=2) for grid in (weekly, fitted, fitted > 0)
    )
    ratios = np.where(covered >= CALM_WEEKS - 2, seen / np.maximum(usual, 1e-9), 1.0)
    return np.minimum(ratios.min(axis=1), 1.0)


def _count(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)

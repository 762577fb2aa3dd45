"""What was published each day, and on which days each source and notice type was covered at all."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np

from intel_pipeline.insights.model import TopicKind

HISTORY_DAYS = 3 * 364
# With variance three times the mean, a stream that should give 8 signals gives none about once in 100 tries.
SILENT_SIGNALS = 8
RAREST_KEYWORD = 3
NO_BUYER = -1


class Stream(NamedTuple):
    """Notices that are collected alike, and so can be compared with their own past."""

    source: str
    notice_type: str = ""
    via_keyword: str = ""


class Topic(NamedTuple):
    kind: TopicKind
    name: str


class Publication(NamedTuple):
    """One or more like signals. Irrelevant or routine ones have no topics, and only show that a stream was alive."""

    day: date
    stream: Stream
    buyer_id: str | None
    topics: Sequence[Topic]
    signals: int = 1


@dataclass(frozen=True)
class History:
    """Days are columns, and the last column is `last_day`."""

    last_day: date
    streams: list[Stream]
    topics: list[Topic]
    volume: np.ndarray  # Stream x day: every signal, relevant or not.
    uncategorised: np.ndarray  # Stream x day: the signals with no category.
    failed: np.ndarray  # Stream x day: the collection is known to have failed.
    mentions: np.ndarray  # A row for each signal and topic: day, stream, buyer, topic.

    @property
    def days(self) -> int:
        return self.volume.shape[1]

    def date_of(self, column: int) -> date:
        return self.last_day - timedelta(days=self.days - 1 - column)

    def until(self, day: date) -> "History":
        """The history as it stood at the end of an earlier day."""
        cut = (self.last_day - day).days
        mentions = self.mentions[self.mentions[:, 0] < self.days - cut] + [cut, 0, 0, 0]
        volume, uncategorised, failed = (
            np.pad(grid, ((0, 0), (cut, 0)))[:, : self.days] for grid in (self.volume, self.uncategorised, self.failed)
        )
        return replace(self, last_day=day, volume=volume, uncategorised=uncategorised, failed=failed, mentions=mentions)

    @cached_property
    def exposure(self) -> np.ndarray:
        """Stream x day: how much of an average day was observed, so 0 in an outage and little on a Sunday."""
        rows = [_exposure(volume, failed) for volume, failed in zip(self.volume, self.failed, strict=True)]
        return np.array(rows).reshape(self.volume.shape)

    def daily_counts(self, topic: int, streams: np.ndarray) -> np.ndarray:
        """A topic's signals on each day, in the streams that the mask selects."""
        rows = self.mentions[self.mentions[:, 3] == topic]
        return np.bincount(rows[streams[rows[:, 1]], 0], minlength=self.days)

    def stream_rates(self, topic: int, first: int, end: int) -> np.ndarray:
        """A topic's signals for each covered day of each stream, between two columns."""
        rows = self.mentions[self.mentions[:, 3] == topic]
        rows = rows[(rows[:, 0] >= first) & (rows[:, 0] < end)]
        counts = np.bincount(rows[:, 1], minlength=len(self.streams))
        return counts / np.maximum(self.exposure[:, first:end].sum(axis=1), 1)


def build_history(
    last_day: date, publications: Iterable[Publication], failed_days: Mapping[str, Collection[date]]
) -> History:
    """`failed_days` are, for each source, the days whose collection did not complete."""
    first_day = last_day - timedelta(days=HISTORY_DAYS - 1)
    kept = [item for item in publications if first_day <= item.day <= last_day]
    streams = sorted({item.stream for item in kept})
    seen = Counter(topic for item in kept for topic in list(item.topics) * item.signals)
    topics = sorted(topic for topic, count in seen.items() if topic.kind != "keyword" or count >= RAREST_KEYWORD)
    stream_row = {stream: row for row, stream in enumerate(streams)}
    topic_row = {topic: row for row, topic in enumerate(topics)}
    buyer_row = {buyer: row for row, buyer in enumerate(sorted({item.buyer_id for item in kept if item.buyer_id}))}

    volume = np.zeros((len(streams), HISTORY_DAYS), dtype=int)
    uncategorised = np.zeros_like(volume)
    mentions = []
    for item in kept:
        column, stream = (item.day - first_day).days, stream_row[item.stream]
        volume[stream, column] += item.signals
        if not any(topic.kind == "category" for topic in item.topics):
            uncategorised[stream, column] += item.signals
        buyer = buyer_row.get(item.buyer_id or "", NO_BUYER)
        mentions += [
            (column, stream, buyer, topic_row[topic]) for topic in item.topics if topic in topic_row
        ] * item.signals

    failed = np.zeros(volume.shape, dtype=bool)
    for row, key in enumerate(streams):
        days = [day for day in failed_days.get(key.source, ()) if first_day <= day <= last_day]
        failed[row, [(day - first_day).days for day in days]] = True
    rows = np.array(mentions, dtype=int).reshape(-1, 4)
    return History(last_day, streams, topics, volume, uncategorised, failed, rows)


def by_week(daily: np.ndarray) -> np.ndarray:
    """Sums over spans of 7 days that end on the last column."""
    whole = daily[..., daily.shape[-1] % 7 :]
    return whole.reshape(*whole.shape[:-1], whole.shape[-1] // 7, 7).sum(axis=-1)


def _exposure(volume: np.ndarray, failed: np.ndarray) -> np.ndarray:
    active = volume > 0
    if not active.any():
        return np.zeros(len(volume))
    weekday = np.arange(len(volume)) % 7
    # Active days, not signals: one huge day must not make its weekday look busy.
    by_weekday = np.bincount(weekday, weights=active, minlength=7) + 1
    weight = (by_weekday / by_weekday.mean())[weekday]

    first, last = np.flatnonzero(active)[[0, -1]]
    daily_rate = volume.sum() / max(weight[first : last + 1].sum(), 7)
    silence = np.cumsum(active)  # The days after each active day share its number.
    missed = np.bincount(silence, weights=weight * ~active) * daily_rate
    uncovered = ~active & ((missed[silence] >= SILENT_SIGNALS) | failed | (silence == 0))
    return weight * ~uncovered

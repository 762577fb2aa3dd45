"""Volume, velocity, sentiment and spread of every category, need and frequent keyword cluster, trend or not."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import buyer_count, states_of
from intel_pipeline.insights.queries import TopicMeasure
from intel_pipeline.insights.trends.comparison import Comparison
from intel_pipeline.insights.trends.history import RAREST_KEYWORD, History, Topic
from intel_pipeline.insights.trends.loading import topics_of


def signals_by_topic(demand: Iterable[Signal], clusters: Mapping[str, str]) -> dict[Topic, list[Signal]]:
    """Public signals only: how often we hold a discovery session says nothing about the market."""
    grouped = defaultdict(list)
    for signal in demand:
        for topic in () if signal.internal else topics_of(signal.categories, signal.needs, signal.keywords, clusters):
            grouped[topic].append(signal)
    return grouped


def mean_sentiment(signals: Iterable[Signal]) -> float | None:
    stated = [signal.sentiment for signal in signals if signal.sentiment is not None]
    return round(fmean(stated), 2) if stated else None


def weekly_velocity(observed: float, expected: float, window_days: int) -> float:
    return round(float(observed - expected) * 7 / window_days, 1)


def measure_topics(
    history: History, comparisons: Mapping[int, Comparison], by_topic: Mapping[Topic, Sequence[Signal]]
) -> list[TopicMeasure]:
    measures = []
    for row, topic in enumerate(history.topics):
        recent = by_topic.get(topic, [])
        if len(recent) < {"category": 0, "need": 1, "keyword": RAREST_KEYWORD}[topic.kind]:
            continue
        for days, comparison in comparisons.items():
            signals = [signal for signal in recent if signal.within(days)]
            velocity = weekly_velocity(comparison.observed[row], comparison.by_time[row], days)
            has_baseline = comparison.observed[row] + comparison.baseline[row] > 0
            measures.append(
                TopicMeasure(
                    as_of=history.last_day,
                    kind=topic.kind,
                    topic=topic.name,
                    window_days=days,
                    signals=len(signals),
                    buyers=buyer_count(signals),
                    states=len(states_of(signals)),
                    sentiment=mean_sentiment(signals),
                    velocity=velocity if has_baseline else None,
                )
            )
    return measures

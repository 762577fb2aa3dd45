"""Turns detected trends into insights, with their evidence and an explanation."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import get_args

import numpy as np
from pydantic import BaseModel
from sqlalchemy import Engine

from intel_pipeline.categorize.model import Category
from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import buyer_count, states_of
from intel_pipeline.insights.evidence import cite_buyers
from intel_pipeline.insights.model import WINDOWS, Insight, TopicKind, TrendDetails, insight_id
from intel_pipeline.insights.queries import TopicMeasure, previous_insights
from intel_pipeline.insights.trends.comparison import SHORTEST_BASELINE_DAYS, comparable_streams, compare
from intel_pipeline.insights.trends.detection import Trend, detect_trends
from intel_pipeline.insights.trends.history import History, Stream, Topic, by_week
from intel_pipeline.insights.trends.measures import mean_sentiment, measure_topics, signals_by_topic, weekly_velocity
from intel_pipeline.llm.gateway import ask
from intel_pipeline.sources.overview import in_words
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.text.wording import counted, listed

SAME_STORY_SHARE = 0.6
EXPLAINED_BY_LLM = 10
CHART_WEEKS = 26
_LONGEST_PAUSE = timedelta(days=14)
_KINDS = get_args(TopicKind)  # The broadest first.
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_INSTRUCTIONS = (
    "The facts describe a change in what governments ask to buy, and the titles are its evidence. In one or two plain "
    "sentences, say why the change is unusual and what the titles have in common. Use no number that is not "
    "in the facts."
)


class _Explanation(BaseModel):
    explanation: str


@dataclass(frozen=True)
class TrendReport:
    insights: list[Insight]
    measures: list[TopicMeasure]
    notes: list[str]


def report_trends(
    db: Engine, history: History, demand: Sequence[Signal], taxonomy: Sequence[Category], clusters: Mapping[str, str]
) -> TrendReport:
    names = {Topic("category", category.slug): category.name for category in taxonomy}
    names |= {Topic("need", need.slug): need.name for category in taxonomy for need in category.needs}
    with db.connect() as conn:
        before = previous_insights(conn, history.last_day, "trend", _LONGEST_PAUSE)
        source_names = {source.slug: in_words(source) for source in list_sources(conn)}
    episodes = {
        (Topic(item.details["kind"], item.details["topic"]), item.direction != "falling"): date.fromisoformat(
            item.details["since"]
        )
        for item in before
    }
    comparisons = {window: compare(history, window) for window in WINDOWS}
    by_topic = signals_by_topic(demand, clusters)
    cited = [(trend, _behind(trend, history, by_topic)) for trend in detect_trends(history, episodes, comparisons)]
    insights = [
        _insight(db, history, *story, names, use_llm=rank < EXPLAINED_BY_LLM)
        for rank, story in enumerate(_stories(cited))
    ]
    return TrendReport(insights, measure_topics(history, comparisons, by_topic), _notes(history, source_names))


def _behind(trend: Trend, history: History, by_topic: Mapping[Topic, Sequence[Signal]]) -> list[Signal]:
    """A rise cites the signals that were counted. A fall cites the last 90 days, where the earlier level shows."""
    streams = {history.streams[row] for row in np.flatnonzero(trend.streams)}
    days = trend.window_days if trend.rising else max(WINDOWS)
    return [
        signal
        for signal in by_topic.get(trend.topic, [])
        if signal.within(days) and Stream(signal.source, signal.notice_type or "", signal.via_keyword or "") in streams
    ]


def _stories(cited: Sequence[tuple[Trend, list[Signal]]]) -> list[tuple[Trend, list[Signal], list[Topic]]]:
    """A trend whose signals mostly belong to that of a broader kind of topic, or a stronger one, is folded into it."""
    stories: list[tuple[Trend, list[Signal], list[Topic]]] = []
    told: list[set[str]] = []
    for trend, signals in sorted(cited, key=lambda item: (_KINDS.index(item[0].topic.kind), item[0].p_value)):
        ids = {signal.id for signal in signals}
        for (other, _, folded), other_ids in zip(stories, told, strict=True):
            if other.rising == trend.rising and len(ids & other_ids) >= SAME_STORY_SHARE * len(ids) > 0:
                folded.append(trend.topic)
                break
        else:
            if signals:
                stories.append((trend, signals, []))
                told.append(ids)
    return stories


def _insight(
    db: Engine,
    history: History,
    trend: Trend,
    signals: list[Signal],
    folded: list[Topic],
    names: Mapping[Topic, str],
    use_llm: bool,
) -> Insight:
    topic, days = trend.topic, trend.window_days
    label = names.get(topic, topic.name)
    name = {"category": label, "need": f"Demand for {label}", "keyword": f"“{label}”"}[topic.kind]
    counted_now = [signal for signal in signals if signal.within(days)]
    facts = _facts(trend, counted_now)
    explanation = _explain(db, name, facts, signals) if use_llm else None
    daily = history.daily_counts(history.topics.index(topic), trend.streams)
    firsts = [category for signal in signals for category in signal.categories[:1]]
    return Insight(
        id=insight_id("trend", *topic, "up" if trend.rising else "down"),
        as_of=history.last_day,
        type="trend",
        title=f"{name} is {trend.direction}: {counted(trend.observed, 'signal')} in {days} days, "
        f"against {_about(trend.expected)} expected",
        summary=explanation or facts,
        score=round(min(100.0, -10 * float(np.log10(max(trend.p_value, 1e-10)))), 1),
        categories=[max(sorted(set(firsts)), key=firsts.count)] if firsts else [],
        signal_ids=[signal.id for signal in signals],
        window_days=days,
        direction=trend.direction,
        details=TrendDetails(
            kind=topic.kind,
            topic=topic.name,
            name=label,
            since=trend.since.isoformat(),
            observed=trend.observed,
            expected=round(trend.expected, 1),
            p_value=float(f"{trend.p_value:.2g}"),
            dispersion=round(trend.dispersion, 2),
            seasonal_factor=trend.seasonal_factor and round(trend.seasonal_factor, 2),
            velocity=weekly_velocity(trend.observed, trend.expected, days),
            buyers=buyer_count(counted_now),
            states=states_of(counted_now),
            sentiment=mean_sentiment(counted_now),
            weekly=by_week(daily)[-CHART_WEEKS:].tolist(),
            sources=sorted({signal.source for signal in signals}),
            keywords=list(dict.fromkeys(names.get(other, other.name) for other in folded)),
            explained_by="llm" if explanation else "template",
            evidence=cite_buyers(signals, label),
        ),
    )


def _facts(trend: Trend, signals: Sequence[Signal]) -> str:
    states = len(states_of(signals))
    who = counted(buyer_count(signals), "buyer") + (f" in {states} states" if states > 1 else "")
    season = "Less than a year of history, so the season is judged only by their other notices."
    return (
        f"{who} published {trend.observed} in {trend.window_days} days, where the same sources' past suggests "
        f"{_about(trend.expected)}. No single buyer, new source or outage explains it. "
        f"{season if trend.seasonal_factor is None else 'The same season in earlier years does not either.'}"
    )


def _explain(db: Engine, name: str, facts: str, signals: Sequence[Signal]) -> str | None:
    data = {"topic": name, "facts": facts, "titles": [signal.title[:200] for signal in signals[-10:]]}
    answer = ask(db, _Explanation, _INSTRUCTIONS, data, module="insights", max_output_tokens=200)
    if answer and set(_NUMBER.findall(answer.explanation)) <= set(_NUMBER.findall(f"{name} {facts}")):
        return answer.explanation.strip() or None
    return None


def _about(expected: float) -> str:
    return f"about {expected:.0f}" if expected >= 1 else "less than 1"


def _notes(history: History, source_names: Mapping[str, str]) -> list[str]:
    days = min(WINDOWS)
    comparable = comparable_streams(history, days)
    judged = {stream.source for stream, fit in zip(history.streams, comparable, strict=True) if fit}
    needed = f"a source needs {SHORTEST_BASELINE_DAYS} covered days before the last {days}, and one within them"
    if not judged:
        return [f"Too little history to judge trends: {needed}."]
    recent = history.volume[:, -max(WINDOWS) :].any(axis=1)
    young = sorted(
        {stream.source for stream, seen in zip(history.streams, np.atleast_1d(recent), strict=True) if seen} - judged
    )
    named = [source_names.get(slug, slug) for slug in young]
    return [f"Trends leave out {listed(named)}: {needed}."] if young else []

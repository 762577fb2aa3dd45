"""Reads and writes stored insights."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from sqlalchemy import Connection, Select, delete, func, insert, select
from sqlalchemy.dialects.postgresql import distinct_on

from intel_pipeline.insights.model import Insight, InsightType, TopicKind
from intel_pipeline.store.tables.insights import analyses, insights, outcomes, topic_measures


@dataclass(frozen=True)
class TopicMeasure:
    """Volume, spread, sentiment and velocity of one topic in one window."""

    as_of: date
    kind: TopicKind
    topic: str
    window_days: int
    signals: int
    buyers: int
    states: int
    sentiment: float | None
    velocity: float | None


def insights_on(
    conn: Connection, day: date, type: InsightType | None = None, *, include_dismissed: bool = True
) -> list[Insight]:
    """Best first. Without the dismissed, a dismissed opportunity's cluster, match and alerts go too."""
    query = select(insights).where(insights.c.as_of == day).order_by(insights.c.score.desc(), insights.c.id)
    if type is not None:
        query = query.where(insights.c.type == type)
    found = [Insight(**row) for row in conn.execute(query).mappings()]
    if include_dismissed:
        return found
    dismissed = dismissed_ids(conn)
    return [insight for insight in found if insight.id not in dismissed]


def latest_day(conn: Connection, until: date | None = None) -> date | None:
    """The newest analysed day, not after `until`."""
    query = select(func.max(analyses.c.day))
    return conn.scalar(query if until is None else query.where(analyses.c.day <= until))


def previous_insights(conn: Connection, day: date, type: InsightType, within: timedelta) -> list[Insight]:
    """Those of the last analysed day before `day`, unless that was too long ago."""
    previous = latest_day(conn, day - timedelta(days=1))
    return insights_on(conn, previous, type) if previous and day - previous <= within else []


def get_insight(conn: Connection, id: str, day: date | None = None) -> Insight | None:
    """The insight as it last stood, not after `day`."""
    query = select(insights).where(insights.c.id == id).order_by(insights.c.as_of.desc()).limit(1)
    if day is not None:
        query = query.where(insights.c.as_of <= day)
    row = conn.execute(query).mappings().first()
    return Insight(**row) if row else None


def first_seen(conn: Connection, ids: Sequence[str]) -> dict[str, date]:
    query = select(insights.c.id, func.min(insights.c.as_of)).where(insights.c.id.in_(ids)).group_by(insights.c.id)
    return dict(conn.execute(query).all())


def analysis_notes(conn: Connection, day: date) -> list[str]:
    """Sentences on what that day's analysis could not judge, such as too little history."""
    return conn.scalar(select(analyses.c.notes).where(analyses.c.day == day)) or []


def overview_on(conn: Connection, day: date) -> dict[str, Any]:
    return conn.scalar(select(analyses.c.overview).where(analyses.c.day == day)) or {}


def measures_on(conn: Connection, day: date, window_days: int, kind: str = "category") -> list[TopicMeasure]:
    columns = topic_measures.c
    query = (
        select(topic_measures)
        .where(columns.as_of == day, columns.window_days == window_days, columns.kind == kind)
        .order_by(columns.signals.desc(), columns.topic)
    )
    return [TopicMeasure(**row) for row in conn.execute(query).mappings()]


def newest_outcomes() -> Select:
    """Each opportunity's newest decision."""
    return (
        select(outcomes).ext(distinct_on(outcomes.c.insight_id)).order_by(outcomes.c.insight_id, outcomes.c.id.desc())
    )


def dismissed_ids(conn: Connection) -> set[str]:
    """Dismissed opportunities, with the clusters, matches and alerts about the same needs."""
    newest = newest_outcomes().subquery()
    dismissed = set(conn.scalars(select(newest.c.insight_id).where(newest.c.status == "dismissed")))
    if not dismissed:
        return set()
    needs = [id.removeprefix("opportunity-") for id in dismissed]
    alerts = select(insights.c.id).where(insights.c.type == "alert", insights.c.details["about"].astext.in_(dismissed))
    return dismissed | {f"{type}-{need}" for need in needs for type in ("cluster", "match")} | set(conn.scalars(alerts))


def replace_day(
    conn: Connection,
    day: date,
    found: Sequence[Insight],
    measures: Sequence[TopicMeasure] = (),
    signals: int = 0,
    notes: Sequence[str] = (),
    overview: dict[str, Any] | None = None,
) -> None:
    """Store a day's analysis in place of any earlier one."""
    conn.execute(delete(analyses).where(analyses.c.day == day))
    conn.execute(insert(analyses).values(day=day, signals=signals, notes=list(notes), overview=overview or {}))
    for table, rows in ((insights, found), (topic_measures, measures)):
        conn.execute(delete(table).where(table.c.as_of == day))
        if rows:
            conn.execute(insert(table), [vars(row) for row in rows])

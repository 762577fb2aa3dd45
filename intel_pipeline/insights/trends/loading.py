"""Reads the history of what was published from the store."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from sqlalchemy import Connection, case, func, select

from intel_pipeline.healing.queries import missing_days
from intel_pipeline.insights.trends.history import HISTORY_DAYS, History, Publication, Stream, Topic, build_history
from intel_pipeline.learning.mentions import plain
from intel_pipeline.store.tables.sources import collections
from intel_pipeline.store.views import signals_as_of

_OF_DEMAND = ("buyer_id", "categories", "needs", "keywords")


def topics_of(
    categories: Sequence[str] | None,
    needs: Sequence[str] | None,
    keywords: Sequence[str] | None,
    clusters: Mapping[str, str],
) -> list[Topic]:
    """A signal counts in its first category and need only, so that they add up, and once in each keyword cluster."""
    return [
        *(Topic("category", category) for category in (categories or [])[:1]),
        *dict.fromkeys(Topic("keyword", clusters.get(plain(keyword), keyword)) for keyword in keywords or []),
    ]


def load_history(conn: Connection, day: date, clusters: Mapping[str, str] | None = None) -> History:
    signal = signals_as_of(day)
    rows = (
        select(
            signal.c.published_on.label("day"),
            signal.c.source,
            *(func.coalesce(signal.c[name], "").label(name) for name in ("notice_type", "via_keyword")),
            *(case((signal.c.is_demand, signal.c[name])).label(name) for name in _OF_DEMAND),
        )
        .where(signal.c.side == "demand", signal.c.published_on.between(day - timedelta(days=HISTORY_DAYS - 1), day))
        .subquery()
    )
    # Most signals are no demand, and come back as one count for each stream and day.
    counted = conn.execute(select(rows, func.count().label("signals")).group_by(*rows.c))
    publications = [
        Publication(
            row.day,
            Stream(row.source, row.notice_type, row.via_keyword),
            row.buyer_id,
            topics_of(row.categories, row.needs, row.keywords, clusters or {}),
            row.signals,
        )
        for row in counted
    ]
    failed = select(*collections.c["source", "day"]).where(
        collections.c.status.in_(["failed", "incomplete", "throttled"])
    )
    failed_days = defaultdict(set, missing_days(conn))
    for source, failed_day in conn.execute(failed):
        failed_days[source].add(failed_day)
    return build_history(day, publications, failed_days)

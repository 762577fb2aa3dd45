"""Reads the history of what was published from the store."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from sqlalchemy import Connection, select

from intel_pipeline.healing.queries import missing_days
from intel_pipeline.insights.trends.history import HISTORY_DAYS, History, Publication, Stream, Topic, build_history
from intel_pipeline.learning.mentions import plain
from intel_pipeline.store.tables.readings import daily_counts
from intel_pipeline.store.tables.sources import collections
from intel_pipeline.store.views import known_on

_COUNTED = "day source notice_type via_keyword buyer_id categories needs keywords signals".split()


def topics_of(
    categories: Sequence[str] | None,
    needs: Sequence[str] | None,
    keywords: Sequence[str] | None,
    clusters: Mapping[str, str],
) -> list[Topic]:
    """A signal counts in its first category and need only, so that they add up, and once in each keyword cluster."""
    return [
        *(Topic("category", category) for category in (categories or [])[:1]),
        *(Topic("need", need) for need in (needs or [])[:1]),
        *dict.fromkeys(Topic("keyword", clusters.get(plain(keyword), keyword)) for keyword in keywords or []),
    ]


def load_history(conn: Connection, day: date, clusters: Mapping[str, str] | None = None) -> History:
    recent = daily_counts.c.day.between(day - timedelta(days=HISTORY_DAYS - 1), day)
    counted = conn.execute(select(*daily_counts.c[*_COUNTED]).where(recent, known_on(daily_counts, day)))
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

"""Insights, sources, vendors and buyers as exported."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import date
from typing import Any

from sqlalchemy import Connection, select

from intel_pipeline.governments.aliases import IS_NAMED
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.store.tables.insights import insights
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline.store.tables.vendors import vendors

INSIGHT_COLUMNS = (
    *("id", "type", "title", "categories", "direction", "score", "signal_ids", "as_of"),
    *("summary", "window_days", "internal", "details"),
)
SOURCE_COLUMNS = (
    *("slug", "connector", "status", "health", "keywords", "last_success_at"),
    *("name", "url", "side", "frequency", "status_reason"),
)
VENDOR_COLUMNS = (
    *("id", "name", "website", "kind", "depth", "status", "categories"),
    *("aliases", "portfolio", "capabilities", "funding_usd", "head_count"),
)
BUYER_COLUMNS = (
    *("id", "name", "level", "kind", "state", "population", "website"),
    *("country", "parent_id", "timezone", "census_id", "nces_id"),
)

Records = Iterator[dict[str, Any]]


def insight_records(conn: Connection, day: date | None = None, kind: str | None = None) -> Records:
    """One row an insight and day, newest day first."""
    query = select(*insights.c[INSIGHT_COLUMNS])
    if day:
        query = query.where(insights.c.as_of == day)
    if kind:
        query = query.where(insights.c.type == kind.lower())
    query = query.order_by(insights.c.as_of.desc(), insights.c.type, insights.c.score.desc(), insights.c.id)
    return map(dict, conn.execute(query.execution_options(yield_per=1000)).mappings())


def source_records(conn: Connection) -> Records:
    listed = (source for source in list_sources(conn) if source.status != "removed")
    return ({name: asdict(source)[name] for name in SOURCE_COLUMNS} for source in listed)


def vendor_records(conn: Connection) -> Records:
    return map(dict, conn.execute(select(*vendors.c[VENDOR_COLUMNS]).order_by(vendors.c.name)).mappings())


def buyer_records(conn: Connection) -> Records:
    query = select(*buyers.c[BUYER_COLUMNS]).where(IS_NAMED)
    return map(dict, conn.execute(query.order_by(buyers.c.name, buyers.c.id)).mappings())

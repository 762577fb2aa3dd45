"""Which period a day's collection asks a source for."""

from datetime import date, timedelta

from sqlalchemy import Connection, select

from intel_pipeline import clock
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.messages import Window
from intel_pipeline.store.tables.sources import sources

LONGEST_CATCH_UP_DAYS = 360  # SAM's API refuses a range of over a year.


def windows_for(conn: Connection, connector: Connector, day: date) -> list[Window]:
    """The general query's window, and one more for each keyword where keywords change the request."""
    source = connector.source
    start = clock.day_start(day - timedelta(days=_days_back(conn, connector, day)))
    keywords = source.keywords if connector.searches_by_keyword else ()
    return [Window(start, clock.day_end(day), keyword) for keyword in (None, *keywords)]


def _days_back(conn: Connection, connector: Connector, day: date) -> int:
    """Today also reads the lookback and whatever a pause or an outage missed. A past day reads itself alone."""
    if day < clock.today():
        return 0
    config = connector.source.config
    lookback = config.get("lookback_days", connector.lookback_days)
    collected_until = conn.scalar(select(sources.c.collected_until).where(sources.c.slug == connector.source.slug))
    if collected_until is None:
        return max(lookback, config.get("first_lookback_days", connector.first_lookback_days))
    since_last = (day - collected_until.date()).days
    return max(lookback, min(since_last + max(lookback - 1, 0), LONGEST_CATCH_UP_DAYS))

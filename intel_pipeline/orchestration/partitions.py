"""How assets are partitioned. Today, this week and this month always exist."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

import dagster as dg
from sqlalchemy import Engine, NullPool, create_engine
from sqlalchemy.exc import OperationalError, ProgrammingError

from intel_pipeline.clock import today
from intel_pipeline.records import Source
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.store.database import database_url
from intel_pipeline.store.state import get_state, set_state

FIRST_ANALYSIS_DAY = date(2000, 1, 1)

DAYS = dg.DailyPartitionsDefinition(start_date=FIRST_ANALYSIS_DAY.isoformat(), end_offset=1)
WEEKS = dg.WeeklyPartitionsDefinition(start_date="1999-12-27", day_offset=1, end_offset=1)
MONTHS = dg.MonthlyPartitionsDefinition(start_date=FIRST_ANALYSIS_DAY.isoformat(), end_offset=1)
SOURCES = dg.DynamicPartitionsDefinition(name="source")

# Room for a six-month backfill. Starting in 2000 would pass the 100,000 partitions that Dagster's UI handles well.
_BACKFILL_ROOM = timedelta(days=200)
_FIRST_DAY_KEY = "first_source_day"


def first_source_day(db: Engine, at_latest: date = date.max) -> date:
    """The day this home's source partitions start on. It is fixed now, and moves back to include `at_latest`."""
    with db.begin() as conn:
        stored = get_state(conn, _FIRST_DAY_KEY)
        first = min(_day_or_default(stored), at_latest)
        if first.isoformat() != stored:
            set_state(conn, _FIRST_DAY_KEY, first.isoformat())
    return first


def peek_first_source_day(settings: CoreSettings) -> date:
    """The same, or a new home's while the database is not there to ask. It writes nothing and starts nothing."""
    db = create_engine(database_url(settings), poolclass=NullPool, connect_args={"connect_timeout": 10})
    with suppress(OperationalError, ProgrammingError), db.connect() as conn:
        return _day_or_default(get_state(conn, _FIRST_DAY_KEY))
    return _day_or_default(None)


def _day_or_default(stored: str | None) -> date:
    return date.fromisoformat(stored) if stored else today() - _BACKFILL_ROOM


def source_days(first_day: date) -> dg.MultiPartitionsDefinition:
    days = dg.DailyPartitionsDefinition(start_date=first_day.isoformat(), end_offset=1)
    return dg.MultiPartitionsDefinition({"day": days, "source": SOURCES})


def has_partitions(source: Source) -> bool:
    """Catalogue entries that cannot be collected get none, so that backfills are not cluttered with them."""
    return source.status in ("active", "paused", "disabled")


def register_sources(instance: dg.DagsterInstance, slugs: Iterable[str]) -> None:
    if new := set(slugs) - set(instance.get_dynamic_partitions(str(SOURCES.name))):
        instance.add_dynamic_partitions(str(SOURCES.name), sorted(new))


def source_day_key(slug: str, day: date) -> dg.MultiPartitionKey:
    return dg.MultiPartitionKey({"day": day.isoformat(), "source": slug})


def source_day(context: dg.AssetExecutionContext) -> tuple[str, date]:
    day, slug = context.partition_key.split("|")
    return slug, date.fromisoformat(day)


def partition_day(context: dg.AssetExecutionContext | dg.AssetCheckExecutionContext) -> date:
    """The day of a day partition, or the first day of a week or month."""
    return date.fromisoformat(context.partition_key)


def depends_on(asset: str) -> dg.AssetDep:
    """A dependency between time-partitioned assets that allows for days still to come, as this week has."""
    return dg.AssetDep(
        asset, partition_mapping=dg.TimeWindowPartitionMapping(allow_nonexistent_upstream_partitions=True)
    )

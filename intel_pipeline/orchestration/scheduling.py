"""When sources are collected: partitions from the registry, and the hourly pass over those that are due."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from intel_pipeline import clock
from intel_pipeline.orchestration.partitions import SOURCES, has_partitions, register_sources, source_day_key
from intel_pipeline.orchestration.resources import Database, SourceConfig
from intel_pipeline.orchestration.runs import RUNNING, SCHEDULED, SCHEDULER_OFF, partitions_under_way
from intel_pipeline.sources.due import due_partitions, unfinished_partitions
from intel_pipeline.sources.switch import why_all_stopped

COLLECT_JOB = "collect"
HOURS_BEFORE_REPORT = 3


def collect_config(fetch: bool) -> dict[str, Any]:
    return {"ops": {"raw_scrapes": {"config": {"fetch": fetch}}}}


@dg.sensor(minimum_interval_seconds=30, default_status=RUNNING)
def source_partitions(context: dg.SensorEvaluationContext, source_config: SourceConfig) -> dg.SensorResult:
    """Gives each row of the source registry its partition. None is ever deleted or renamed."""
    slugs = {source.slug for source in source_config.all() if has_partitions(source)}
    new = sorted(slugs - set(context.instance.get_dynamic_partitions(str(SOURCES.name))))
    return dg.SensorResult(dynamic_partitions_requests=[SOURCES.build_add_request(new)] if new else [])


def collection_schedule(job: Any) -> dg.ScheduleDefinition:
    @dg.schedule(job=job, cron_schedule="5 * * * *", **SCHEDULED)
    def due_sources(
        context: dg.ScheduleEvaluationContext, database: Database
    ) -> Iterator[dg.RunRequest | dg.SkipReason]:
        """Collects today for each source that is due, and closes yesterday. Daily sources wait for the morning."""
        with database.engine().connect() as conn:
            stopped = why_all_stopped(conn)
            is_morning = clock.now().hour >= database.settings.report_hour - HOURS_BEFORE_REPORT
            due = due_partitions(conn, clock.now(), slow_sources=is_morning)
            unfinished = set(unfinished_partitions(conn)) - {(source.slug, day) for source, day in due}
        if stopped or not database.settings.scheduling:
            yield dg.SkipReason(stopped) if stopped else SCHEDULER_OFF
            return
        register_sources(context.instance, [*(source.slug for source, _ in due), *(slug for slug, _ in unfinished)])
        under_way = partitions_under_way(context.instance, COLLECT_JOB)
        for source, day in due:
            if (key := source_day_key(source.slug, day)) not in under_way:
                yield dg.RunRequest(str(key), partition_key=key, tags={"dagster/priority": str(source.priority)})
        for slug, day in sorted(unfinished):
            if (key := source_day_key(slug, day)) not in under_way:
                yield dg.RunRequest(str(key), collect_config(fetch=False), partition_key=key)

    return due_sources


defs = dg.Definitions(sensors=[source_partitions])

"""When sources are collected: partitions from the registry, and the hourly pass over those that are due."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from intel_pipeline import clock
from intel_pipeline.orchestration.partitions import SOURCES, source_day_key
from intel_pipeline.orchestration.resources import Database, SourceConfig
from intel_pipeline.orchestration.runs import RUNNING, SCHEDULED, SCHEDULER_OFF, partitions_under_way
from intel_pipeline.orchestration.sharing import is_shared, plan_runs, shared_partition, wanted_partitions
from intel_pipeline.orchestration.small_imports import report_small_imports
from intel_pipeline.sources.due import scheduled_partitions, unfinished_partitions
from intel_pipeline.sources.platforms import is_government
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.sources.requests import waiting_collections
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.store.daemon import note_daemon_alive

COLLECT_JOB = "collect"


def collect_config(fetch: bool, due: bool = False, slugs: Sequence[str] = ()) -> dict[str, Any]:
    chosen = {"sources": list(slugs)}
    return {
        "ops": {
            "raw_scrapes": {"config": {"fetch": fetch, "due": due, **chosen}},
            "normalized_signals": {"config": chosen},
        }
    }


@dg.sensor(minimum_interval_seconds=120, default_status=RUNNING)
def source_partitions(context: dg.SensorEvaluationContext, source_config: SourceConfig) -> dg.SensorResult:
    """Gives each row of the source registry a partition, its own or a shared one. None is ever deleted or renamed.

    Also records the materialisations of small imports.
    """
    report_small_imports(source_config.engine(), context.instance)
    new = wanted_partitions(context.instance, source_config.all(), source_config.settings)
    return dg.SensorResult(dynamic_partitions_requests=[SOURCES.build_add_request(new)] if new else [])


def collection_schedule(job: Any) -> dg.ScheduleDefinition:
    @dg.schedule(job=job, cron_schedule="5 * * * *", **SCHEDULED)
    def due_sources(
        context: dg.ScheduleEvaluationContext, database: Database
    ) -> Iterator[dg.RunRequest | dg.SkipReason]:
        """Collects today for each source that is due, and closes yesterday. Daily sources wait for the night."""
        with database.engine().connect() as conn:
            stopped = why_all_stopped(conn)
            if stopped or not database.settings.scheduling:
                yield dg.SkipReason(stopped) if stopped else SCHEDULER_OFF
                return
            due = scheduled_partitions(conn, clock.now())
            known = {source.slug: source for source in list_sources(conn)}
            unfinished = [(known[slug], day) for slug, day in unfinished_partitions(conn) if slug in known]
        taken = partitions_under_way(context.instance, COLLECT_JOB)
        for wanted, fetch in ((due, True), (unfinished, False)):
            for run in plan_runs(context.instance, wanted, known.values(), database.settings):
                key = source_day_key(run.partition, run.day)
                shared = source_day_key(shared_partition(run.sources[0], database.settings), run.day)
                if key not in taken and not (shared in taken and is_government(run.sources[0])):
                    taken.add(key)
                    tags = {"dagster/priority": str(max(source.priority for source in run.sources))}
                    yield dg.RunRequest(str(key), collect_config(fetch, due=True), tags, partition_key=key)

    return due_sources


def collection_sensor(job: Any) -> dg.SensorDefinition:
    @dg.sensor(job=job, minimum_interval_seconds=30, default_status=RUNNING)
    def requested_collections(context: dg.SensorEvaluationContext, database: Database) -> Iterator[dg.RunRequest]:
        """Collects what people asked for now, whatever the scheduler's switch says. Shows that the daemon runs."""
        with database.engine().begin() as conn:
            note_daemon_alive(conn)
            asked = waiting_collections(conn)
            if not asked or why_all_stopped(conn):
                return
            known = list_sources(conn)
        wanted = [(one, clock.today()) for one in known if one.slug in asked and one.status == "active"]
        taken = partitions_under_way(context.instance, COLLECT_JOB)
        for run in plan_runs(context.instance, wanted, known, database.settings):
            key, slugs = source_day_key(run.partition, run.day), [source.slug for source in run.sources]
            if key not in taken:
                config = collect_config(True, slugs=slugs if is_shared(run.partition) else ())
                run_key = f"{key}:{max(asked[slug] for slug in slugs).isoformat()}"
                # With its partition's tags given, Dagster does not look for a key that was registered in this tick.
                tags = {f"dagster/partition/{name}": value for name, value in key.keys_by_dimension.items()}
                tags |= {"dagster/partition": str(key), "dagster/priority": "30"}
                yield dg.RunRequest(run_key, config, tags, partition_key=key)

    return requested_collections


defs = dg.Definitions(sensors=[source_partitions])

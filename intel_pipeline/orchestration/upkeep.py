"""Watching and tidying: abandoned runs, metrics, operators' alerts, saved searches and the nightly pruning."""

import dagster as dg

from intel_pipeline.operations import metrics, watch
from intel_pipeline.operations.retention import prune
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import RUNNING, SCHEDULED, SCHEDULER_OFF, fail_abandoned_runs
from intel_pipeline.orchestration.scheduling import COLLECT_JOB
from intel_pipeline.research.saved import notify_matches
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.settings.switches import Switches
from intel_pipeline.sources.backoff import alert_failing_sources

_FINISHED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE]


@dg.op
def prune_expired(context: dg.OpExecutionContext, database: Database) -> None:
    context.add_output_metadata(prune(database.engine()))


@dg.job(name="prune", description="Deletes raw bodies after 90 days, and expired fingerprints, caches and sessions.")
def prune_job() -> None:
    prune_expired()


@dg.schedule(job=prune_job, cron_schedule="0 4 * * *", **SCHEDULED)
def nightly_pruning() -> dg.RunRequest | dg.SkipReason:
    return dg.RunRequest() if Switches().scheduling else SCHEDULER_OFF


@dg.sensor(minimum_interval_seconds=30, default_status=RUNNING)
def abandoned_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Fails runs whose process or machine died, so that they are retried and their pool slots freed."""
    return dg.SkipReason(f"Failed {len(fail_abandoned_runs(context.instance))} abandoned runs.")


@dg.sensor(minimum_interval_seconds=300, default_status=RUNNING)
def watchman(context: dg.SensorEvaluationContext, database: Database) -> dg.SkipReason:
    """Stores metrics, raises each operators' alert once and then its recovery, and runs the saved searches."""
    db = database.engine()
    with db.begin() as conn:
        metrics.take_reading(conn, run_queue(context.instance))
    notify_matches(db)
    if not Switches().scheduling:
        return SCHEDULER_OFF
    alert_failing_sources(db)
    job_names = list(context.repository_def.job_names) if context.repository_def else []
    with db.connect() as conn:
        troubles = [*watch.find_troubles(conn), *failed_runs(context.instance, job_names)]
    watch.announce(db, troubles)
    return dg.SkipReason(f"{len(troubles)} troubles are open.")


def run_queue(instance: dg.DagsterInstance) -> int:
    return instance.get_runs_count(dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED]))


def failed_runs(instance: dg.DagsterInstance, job_names: list[str]) -> list[watch.Trouble]:
    """Jobs whose last finished run failed. Sources have alerts of their own, and a backfill is watched by a person."""
    troubles = []
    for name in sorted(set(job_names) - {COLLECT_JOB}):
        for run in instance.get_runs(dg.RunsFilter(job_name=name, statuses=_FINISHED), limit=1):
            if run.is_failure and run.tags.get("dagster/will_retry") != "true" and "dagster/backfill" not in run.tags:
                troubles.append(
                    watch.Trouble(
                        f"run:{name}", f"The job {name} failed", CoreSettings().dagster_link(f"/runs/{run.run_id}")
                    )
                )
    return troubles


defs = dg.Definitions(jobs=[prune_job], schedules=[nightly_pruning], sensors=[abandoned_runs, watchman])

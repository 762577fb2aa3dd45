"""Watching and tidying: abandoned runs, metrics, operators' alerts, saved searches and the nightly pruning."""

from datetime import timedelta
from itertools import takewhile

import dagster as dg
from dagster._core.remote_origin import RemoteInstigatorOrigin

from intel_pipeline.clock import now
from intel_pipeline.operations import metrics, watch
from intel_pipeline.operations.retention import prune
from intel_pipeline.orchestration.pruning import prune_runs
from intel_pipeline.orchestration.research import research_job
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import RUNNING, SCHEDULED, SCHEDULER_OFF, fail_abandoned_runs
from intel_pipeline.orchestration.scheduling import COLLECT_JOB
from intel_pipeline.research.saved import notify_matches
from intel_pipeline.settings import Settings
from intel_pipeline.sources.backoff import alert_failing_sources
from intel_pipeline.store.database import settings_of

_FINISHED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE]
_MONITOR_OVERDUE = timedelta(minutes=15)
_MONITOR_WHEN_IDLE = timedelta(minutes=30)
_RENAMED_SENSORS = {"watchman": "monitoring"}


@dg.op
def prune_expired(context: dg.OpExecutionContext, database: Database) -> None:
    oldest = now() - timedelta(days=database.settings.run_history_days)
    context.add_output_metadata(prune(database.engine()) | prune_runs(context.instance, oldest))
    routine = dg.RunsFilter(job_name=monitor_job.name, statuses=_FINISHED, created_before=now() - timedelta(days=1))
    for run_id in context.instance.get_run_ids(routine):
        context.instance.delete_run(run_id)


@dg.job(name="prune", description="Deletes old runs and raw bodies, and expired fingerprints, caches and sessions.")
def prune_job() -> None:
    prune_expired()


@dg.schedule(job=prune_job, cron_schedule="0 4 * * *", **SCHEDULED)
def nightly_pruning(database: Database) -> dg.RunRequest | dg.SkipReason:
    return dg.RunRequest() if database.settings.scheduling else SCHEDULER_OFF


@dg.sensor(minimum_interval_seconds=60, default_status=RUNNING)
def abandoned_runs(context: dg.SensorEvaluationContext, database: Database) -> dg.SkipReason:
    """Fails runs whose process or machine died. No run could do this: the dead ones hold the queue's slots."""
    return dg.SkipReason(
        f"Failed {len(fail_abandoned_runs(context.instance, database.heartbeat_seconds))} abandoned runs."
    )


class MonitorOptions(dg.Config):
    job_names: list[str]  # The jobs whose failure is alerted.


@dg.op
def measure_and_alert(context: dg.OpExecutionContext, config: MonitorOptions, database: Database) -> None:
    db = database.engine()
    with db.begin() as conn:
        metrics.take_reading(conn, run_queue(context.instance))
    notify_matches(db)
    if settings_of(db).scheduling:
        alert_failing_sources(db)
        with db.connect() as conn:
            troubles = [*watch.find_troubles(conn), *failed_runs(context.instance, config.job_names, settings_of(db))]
        watch.announce(db, troubles)


@dg.job(
    name="monitor",
    description="Stores metrics, raises each operators' alert once and then its recovery, and runs the saved searches.",
    tags={"dagster/max_retries": "0", "dagster/priority": "100"},
)
def monitor_job() -> None:
    measure_and_alert()


@dg.sensor(job=monitor_job, minimum_interval_seconds=300, default_status=RUNNING)
def monitoring(context: dg.SensorEvaluationContext, database: Database) -> dg.RunRequest | dg.SkipReason:
    """Requests `monitor`. If those runs are stuck or failing it tells the operator itself, as no run can."""
    db, latest = database.engine(), context.instance.get_run_records(dg.RunsFilter(job_name=monitor_job.name), limit=5)
    unsuccessful = list(takewhile(lambda record: not record.dagster_run.is_success, latest))
    if unsuccessful and settings_of(db).scheduling and now() - unsuccessful[-1].create_timestamp > _MONITOR_OVERDUE:
        detail = f"No other alert is raised meanwhile. See {settings_of(db).dagster_link('/runs')}"
        watch.raise_troubles(db, [watch.Trouble("monitor", "The run queue is blocked, or monitoring fails", detail)])
    if latest and not latest[0].dagster_run.is_finished:
        return dg.SkipReason("The last run has not finished.")
    if latest and not unsuccessful and _is_idle_since(context.instance, latest[0]):
        return dg.SkipReason("Nothing has run since the last look.")
    names = sorted({*(context.repository_def.job_names if context.repository_def else ())} - {monitor_job.name})
    return dg.RunRequest(run_config={"ops": {measure_and_alert.name: {"config": {"job_names": names}}}})


def _is_idle_since(instance: dg.DagsterInstance, look: dg.RunRecord) -> bool:
    """A look costs a process. With no run since the last, only time can have changed what it would find."""
    changed = instance.get_run_ids(dg.RunsFilter(updated_after=look.create_timestamp), limit=2)
    is_recent = now() - look.create_timestamp < _MONITOR_WHEN_IDLE
    return is_recent and set(changed) <= {look.dagster_run.run_id} and not run_queue(instance)


def carry_over_renamed_sensors(instance: dg.DagsterInstance) -> None:
    """Dagster keeps a sensor's switch under its name, so one that an operator stopped would start again."""
    for state in instance.all_instigator_state():
        if name := _RENAMED_SENSORS.get(state.instigator_name):
            renamed = state._replace(origin=RemoteInstigatorOrigin(state.origin.repository_origin, name))
            if not instance.get_instigator_state(renamed.instigator_origin_id, renamed.selector_id):
                instance.add_instigator_state(renamed)
            instance.delete_instigator_state(state.instigator_origin_id, state.selector_id)


def run_queue(instance: dg.DagsterInstance) -> int:
    return instance.get_runs_count(dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED]))


def failed_runs(instance: dg.DagsterInstance, job_names: list[str], settings: Settings) -> list[watch.Trouble]:
    """Jobs whose last finished run failed. Sources have alerts of their own, and a backfill is watched by a person."""
    troubles = []
    for name in sorted(set(job_names) - {COLLECT_JOB}):
        for run in instance.get_runs(dg.RunsFilter(job_name=name, statuses=_FINISHED), limit=1):
            if run.is_failure and not _will_run_again(run) and "dagster/backfill" not in run.tags:
                link = settings.dagster_link(f"/runs/{run.run_id}")
                troubles.append(watch.Trouble(f"run:{name}", f"The job {name} failed", link))
    return troubles


def _will_run_again(run: dg.DagsterRun) -> bool:
    """By Dagster's retry, or for research that `intel down` cut short, by its sensor."""
    was_stopped = run.tags.get("dagster/failure_reason") == "UNEXPECTED_TERMINATION"
    return run.tags.get("dagster/will_retry") == "true" or (was_stopped and run.job_name == research_job.name)


defs = dg.Definitions(jobs=[prune_job, monitor_job], schedules=[nightly_pruning], sensors=[abandoned_runs, monitoring])

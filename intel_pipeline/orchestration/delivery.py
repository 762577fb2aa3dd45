"""The hour at which reports are built, and the one job that sends them."""

import time
from datetime import date, timedelta
from typing import Any, cast

import dagster as dg
from sqlalchemy import Engine

from intel_pipeline.clock import now, today, week_start
from intel_pipeline.notify import ledger
from intel_pipeline.orchestration.analysis import analysis_job, categorize_job
from intel_pipeline.orchestration.reports import ASSETS, build_and_check, report_config
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import RUNNING, SCHEDULED, SCHEDULER_OFF, partitions_under_way
from intel_pipeline.orchestration.scheduling import COLLECT_JOB
from intel_pipeline.reports.build import needs_writing
from intel_pipeline.reports.delivery import deliver_report, deliver_waiting, waiting_alerts
from intel_pipeline.reports.model import Kind
from intel_pipeline.reports.store import period_start

WAITING = "waiting"
LONGEST_WAIT = timedelta(minutes=45)
_POLL_SECONDS = 70  # Longer than the analysis sensor's interval, so that one quiet look means the work is done.
_CRON_DAYS: dict[Kind, str] = {"daily": "* * *", "weekly": "* * 1", "monthly": "1 * *"}


class DeliverOptions(dg.Config):
    kind: str  # daily, weekly, monthly, or "waiting" for retries and alerts alone.
    as_of: str
    wait: bool = False  # For collection and analysis, which run at the same moment after days offline.


@dg.op(pool="deliver")
def send(context: dg.OpExecutionContext, config: DeliverOptions, database: Database) -> None:
    db, as_of = database.engine(), date.fromisoformat(config.as_of)
    if config.wait:
        wait_for_collection(context.instance)
    done = []
    if config.kind != WAITING:
        kind = cast(Kind, config.kind)
        if config.wait or needs_writing(db, kind, as_of):
            _build_again(context, db, kind, as_of)
        done += deliver_report(db, kind, as_of)
    if config.kind in (WAITING, "daily"):
        done += deliver_waiting(db, as_of)
    context.add_output_metadata({"deliveries": "\n".join(delivery.describe() for delivery in done)})


def _build_again(context: dg.OpExecutionContext, db: Engine, kind: Kind, as_of: date) -> None:
    """The build was missed or overtaken. The asset's history and checks show this one too, as it is the one sent."""
    key, partition = dg.AssetKey(ASSETS[kind]), period_start(kind, as_of).isoformat()
    built = build_and_check(db, kind, as_of, to_send=True)
    context.log_event(dg.AssetMaterialization(key, metadata=built.metadata, partition=partition))
    for result in built.check_results:
        verdict: dict[str, Any] = {"severity": result.severity, "description": result.description}
        evaluation = dg.AssetCheckEvaluation(key, str(result.check_name), result.passed, partition=partition, **verdict)
        context.log_event(evaluation)  # type: ignore[arg-type]  # Dagster takes it, but does not declare so.


@dg.job(name="deliver", description="Sends a stored report that passes its checks, its issues and what waits, once.")
def deliver_job() -> None:
    send()


def deliver_config(kind: str, as_of: date, wait: bool = False) -> dict[str, Any]:
    return {"ops": {send.name: {"config": {"kind": kind, "as_of": as_of.isoformat(), "wait": wait}}}}


def reported_day(kind: Kind, day: date) -> date:
    """A digest is about its own day. The other reports are about the period that has just ended."""
    return day if kind == "daily" else (week_start(day) if kind == "weekly" else day.replace(day=1)) - timedelta(days=1)


def wait_for_collection(instance: dg.DagsterInstance) -> None:
    give_up_at, quiet_looks = now() + LONGEST_WAIT, 1
    while now() < give_up_at:
        is_busy = any(
            partitions_under_way(instance, job) for job in (COLLECT_JOB, categorize_job.name, analysis_job.name)
        )
        quiet_looks = 0 if is_busy else quiet_looks + 1
        if quiet_looks > 1:
            return
        time.sleep(_POLL_SECONDS)


def _report_definitions(kind: Kind, days: str, hour: int) -> dg.Definitions:
    """A tick that was missed runs late, so each takes the day from the clock."""
    asset = ASSETS[kind]
    job = dg.define_asset_job(f"build_{asset}", [asset], description="Builds the report. Sends nothing.")

    @dg.schedule(name=f"{asset}_schedule", job=job, cron_schedule=f"0 {hour} {days}", **SCHEDULED)
    def build(database: Database) -> dg.RunRequest | dg.SkipReason:
        """Builds the report at its hour, whatever failed before it."""
        as_of = reported_day(kind, today())
        key, config = period_start(kind, as_of).isoformat(), report_config(kind, as_of, to_send=True)
        return (
            dg.RunRequest(partition_key=key, run_config=config, tags={"dagster/priority": "50"})
            if database.settings.scheduling
            else SCHEDULER_OFF
        )

    @dg.schedule(name=f"{asset}_delivery", job=deliver_job, cron_schedule=f"3 {hour} {days}", **SCHEDULED)
    def deliver(context: dg.ScheduleEvaluationContext, database: Database) -> dg.RunRequest | dg.SkipReason:
        """Sends the report. After days offline there is one digest, which waits for the catching up."""
        is_late = now() - context.scheduled_execution_time > timedelta(minutes=10)
        config = deliver_config(kind, reported_day(kind, today()), wait=is_late)
        return (
            dg.RunRequest(run_config=config, tags={"dagster/priority": "40"})
            if database.settings.scheduling
            else SCHEDULER_OFF
        )

    return dg.Definitions(jobs=[job], schedules=[build, deliver])


@dg.sensor(job=deliver_job, minimum_interval_seconds=120, default_status=RUNNING)
def waiting_deliveries(database: Database) -> dg.RunRequest | dg.SkipReason:
    """Sends what a busy service refused, and alerts that cannot wait for tomorrow's digest."""
    if not database.settings.scheduling:
        return SCHEDULER_OFF
    with database.engine().connect() as conn:
        if ledger.sending_suspended(conn) or not (ledger.due_ids(conn) or waiting_alerts(conn, today())):
            return dg.SkipReason("Nothing waits.")
    return dg.RunRequest(f"{now():%Y%m%d%H%M}"[:-1], deliver_config(WAITING, today()))


def delivery_definitions(hour: int) -> dg.Definitions:
    @dg.schedule(job=analysis_job, cron_schedule=f"30 {(hour - 1) % 24} * * *", **SCHEDULED)
    def daily_analysis(database: Database) -> dg.RunRequest | dg.SkipReason:
        """Half an hour before the digest, analyses today even if nothing is new: deadlines still draw nearer."""
        return dg.RunRequest(partition_key=today().isoformat()) if database.settings.scheduling else SCHEDULER_OFF

    return dg.Definitions.merge(
        dg.Definitions(jobs=[deliver_job], schedules=[daily_analysis], sensors=[waiting_deliveries]),
        *(_report_definitions(kind, days, hour) for kind, days in _CRON_DAYS.items()),
    )

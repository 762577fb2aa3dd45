"""`source_health`, and the sensors and jobs that act on it."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from time import perf_counter
from typing import Any

import dagster as dg

from intel_pipeline import clock
from intel_pipeline.healing import response
from intel_pipeline.healing.audit import audit_day
from intel_pipeline.healing.findings import DIMENSIONS
from intel_pipeline.healing.probation import judge_probations, sources_on_probation
from intel_pipeline.healing.relearn import run_request
from intel_pipeline.healing.requests import waiting_requests
from intel_pipeline.healing.summary import send_summary
from intel_pipeline.orchestration.metadata import DAILY, counts_and_preview, fault_check
from intel_pipeline.orchestration.partitions import DAYS, partition_day
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import RUNNING, SCHEDULER_OFF, runs_under_way
from intel_pipeline.sources.registry import list_sources

AUDIT_AFTER_MIDNIGHT = timedelta(hours=3, minutes=30)
Requests = Iterator[dg.RunRequest | dg.SkipReason]


@dg.asset(
    deps=["raw_scrapes", "normalized_signals"],
    partitions_def=DAYS,
    group_name="heal",
    freshness_policy=DAILY,
    check_specs=[
        dg.AssetCheckSpec(name, asset="source_health", description=description, partitions_def=DAYS)
        for name, description in DIMENSIONS.items()
    ],
)
def source_health(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row an active source that was asked that day: its verdict on five dimensions."""
    if not database.settings.health_audit_enabled:
        raise dg.Failure("The health audit is off (INTEL_HEALTH_AUDIT_ENABLED).", allow_retries=False)
    started = perf_counter()
    judged = audit_day(database.engine(), partition_day(context))
    unwell = [{"source": one.source, "verdict": one.verdict, "detail": one.summary} for one in judged if one.summary]
    figures = {"sources": len(judged), **Counter(one.verdict.lower() for one in judged), "preview": unwell}
    faults = {
        name: [f"{one.source}: {one.findings[name].detail}" for one in judged if one.findings[name].is_alarming]
        for name in DIMENSIONS
    }
    return dg.MaterializeResult(
        metadata=counts_and_preview(figures, started),
        check_results=[fault_check(name, found, is_error=True) for name, found in faults.items()],
    )


class RelearnOptions(dg.Config):
    request_id: int


@dg.op(pool="relearn")
def relearn_source(context: dg.OpExecutionContext, config: RelearnOptions, database: Database) -> None:
    outcome = run_request(database.engine(), config.request_id)
    context.add_output_metadata(outcome._asdict())
    send_summary(database.engine())


@dg.op
def respond_to_incidents(database: Database) -> None:
    response.respond(database.engine())


@dg.op
def probe_disabled_sources(context: dg.OpExecutionContext, database: Database) -> None:
    context.add_output_metadata({"resumed": ", ".join(response.probe_disabled(database.engine()))})


@dg.op(pool="relearn")
def judge_new_rules(context: dg.OpExecutionContext, database: Database) -> None:
    context.add_output_metadata({"ended": " ".join(map(str, judge_probations(database.engine())))})


@dg.job(
    name="probation", description="Trusts new rules that later collections bore out, and withdraws those they did not."
)
def probation_job() -> None:
    judge_new_rules()


@dg.job(name="relearn", description="Learns one source's rules again. They go live only if they pass the gate.")
def relearn_job() -> None:
    relearn_source()


@dg.job(name="respond", description="Alerts once an incident, asks for the relearns that are due, and disables on RED.")
def respond_job() -> None:
    respond_to_incidents()


@dg.job(name="probe", description="Tries each disabled source, and resumes those that work.")
def probe_job() -> None:
    probe_disabled_sources()


audit_job = dg.define_asset_job("audit", [source_health], description="Judges a day's sources. Sends nothing.")


def relearn_config(request_id: int) -> dict[str, Any]:
    return {"ops": {relearn_source.name: {"config": {"request_id": request_id}}}}


def last_full_day(now: datetime) -> str:
    """The day that the latest 03:30 UTC was to audit, however late it is by now."""
    return (now - AUDIT_AFTER_MIDNIGHT - timedelta(days=1)).date().isoformat()


@dg.sensor(jobs=[audit_job, probe_job, probation_job], minimum_interval_seconds=300, default_status=RUNNING)
def nightly_audit(context: dg.SensorEvaluationContext, database: Database) -> Requests:
    """From 03:30 UTC, audits the last full UTC day, probes the disabled sources and judges rules on probation."""
    switches, day = database.settings, last_full_day(clock.now())
    if not switches.scheduling:
        yield SCHEDULER_OFF
    elif context.cursor != day:
        if switches.health_audit_enabled:
            yield dg.RunRequest(job_name=audit_job.name, partition_key=day)
        with database.engine().connect() as conn:
            if switches.self_healing_enabled and switches.collecting and list_sources(conn, "disabled"):
                yield dg.RunRequest(job_name=probe_job.name)
            if sources_on_probation(conn):
                yield dg.RunRequest(job_name=probation_job.name)
        context.update_cursor(day)


@dg.sensor(jobs=[respond_job, relearn_job], minimum_interval_seconds=60, default_status=RUNNING)
def self_healing(context: dg.SensorEvaluationContext, database: Database) -> Requests:
    """Acts on new verdicts and on pages that could not be parsed. A person's request runs whatever the switches say."""
    switches = database.settings
    with database.engine().connect() as conn:
        is_due = switches.scheduling and response.is_response_due(conn)
        waiting = waiting_requests(conn, include_automatic=switches.scheduling and switches.self_healing_enabled)
    # A run key is spent for good, so it holds the time: a run that died is started again.
    if is_due and not runs_under_way(context.instance, respond_job.name):
        yield dg.RunRequest(f"respond:{clock.now():%Y%m%d%H%M}", job_name=respond_job.name)
    for request_id in waiting:
        key = f"relearn:{request_id}:{clock.now():%Y%m%d%H}"
        yield dg.RunRequest(key, relearn_config(request_id), job_name=relearn_job.name)


defs = dg.Definitions(
    assets=[source_health],
    jobs=[audit_job, relearn_job, respond_job, probe_job, probation_job],
    sensors=[nightly_audit, self_healing],
)

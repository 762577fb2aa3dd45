"""Searches for the agendas and bids of the governments that wait for it."""

from collections import Counter

import dagster as dg

from intel_pipeline import clock
from intel_pipeline.following import store
from intel_pipeline.following.queue import search_waiting
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import RUNNING, runs_under_way
from intel_pipeline.sources.switch import why_all_stopped

RUN_SECONDS = 600  # Then the run gives up its slot, and the sensor starts the next.


@dg.op
def search_governments(context: dg.OpExecutionContext, database: Database) -> None:
    db = database.engine()
    if database.settings.self_healing_enabled:
        with db.begin() as conn:
            store.request_for_lost_sources(conn)
    context.add_output_metadata(dict(Counter(search_waiting(db, RUN_SECONDS))))


@dg.job(
    name="follow_governments",
    description="Finds the agendas and bids of governments that were asked for, or whose sources died or fell silent.",
    tags={"dagster/max_retries": "0"},
)
def follow_job() -> None:
    search_governments()


@dg.sensor(job=follow_job, minimum_interval_seconds=60, default_status=RUNNING)
def waiting_governments(context: dg.SensorEvaluationContext, database: Database) -> dg.RunRequest | dg.SkipReason:
    """People's requests run whatever the scheduler's switch says. Lost sources are looked for once a day."""
    switches, today = database.settings, clock.today().isoformat()
    with database.engine().connect() as conn:
        if reason := why_all_stopped(conn):
            return dg.SkipReason(reason)
        is_due = bool(store.count_waiting(conn))
        if switches.scheduling and switches.self_healing_enabled and context.cursor != today:
            is_due = is_due or bool(store.with_lost_sources(conn))
            context.update_cursor(today)
    if is_due and not runs_under_way(context.instance, follow_job.name):
        return dg.RunRequest()
    return dg.SkipReason("No government waits, or a search is under way.")


defs = dg.Definitions(jobs=[follow_job], sensors=[waiting_governments])

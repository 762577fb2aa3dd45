"""Searches for the agendas and bids of the governments that wait for it."""

from collections import Counter

import dagster as dg

from intel_pipeline import clock
from intel_pipeline.following import moves, store, territory
from intel_pipeline.following.queue import search_waiting
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import RUNNING, runs_under_way
from intel_pipeline.sources.switch import why_all_stopped

RUN_SECONDS = 600  # Then the run gives up its slot, and the sensor starts the next.
PAGES_A_TICK = 200


@dg.op
def search_governments(context: dg.OpExecutionContext, database: Database) -> None:
    db = database.engine()
    territory.catch_up(db)
    if database.settings.self_healing_enabled:
        moves.follow_moves(db)
        with db.begin() as conn:
            store.request_for_lost_sources(conn)
    context.add_output_metadata(dict(Counter(search_waiting(db, RUN_SECONDS))))


@dg.job(
    name="follow_governments",
    description="Finds the agendas and bids of governments that were asked for, or whose sources were lost.",
    tags={"dagster/max_retries": "0"},
)
def follow_job() -> None:
    search_governments()


@dg.sensor(job=follow_job, minimum_interval_seconds=60, default_status=RUNNING)
def waiting_governments(context: dg.SensorEvaluationContext, database: Database) -> dg.RunRequest | dg.SkipReason:
    """People's requests run whatever the scheduler's switch says. Lost sources are looked for once a day.

    Each new page is read once for word of a move. The cursor holds the day and the last such page.
    """
    switches, today = database.settings, clock.today().isoformat()
    day, _, last_page = (context.cursor or "").partition(" ")
    if runs_under_way(context.instance, follow_job.name):
        return dg.SkipReason("A search is under way.")
    with database.engine().connect() as conn:
        if reason := why_all_stopped(conn):
            return dg.SkipReason(reason)
        is_due = bool(store.count_waiting(conn)) or territory.is_due(conn)
        if switches.scheduling and switches.self_healing_enabled:
            unseen = moves.unseen_pages(conn, int(last_page or 0), PAGES_A_TICK)
            is_due = is_due or any(moves.moves_on(conn, unseen)) or bool(day != today and store.with_lost_sources(conn))
            context.update_cursor(f"{today} {unseen[-1].id if unseen else last_page}")
    return dg.RunRequest() if is_due else dg.SkipReason("No government waits.")


defs = dg.Definitions(jobs=[follow_job], sensors=[waiting_governments])

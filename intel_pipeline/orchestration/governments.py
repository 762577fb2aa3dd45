"""Keeps the registry of governments up to date."""

import dagster as dg

from intel_pipeline.governments.updating import is_update_due, update_registry, why_no_update
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import SCHEDULED, SCHEDULER_OFF, runs_under_way


@dg.op
def download_directories(context: dg.OpExecutionContext, database: Database) -> None:
    update = update_registry(database.engine())
    if update.problem:
        raise dg.Failure(update.problem, allow_retries=False)
    context.add_output_metadata({"governments": update.governments, **update.listings})


@dg.job(
    name="update_governments",
    description="Downloads the openly licensed directories, and builds the registry of governments from them.",
    tags={"dagster/max_retries": "0", "dagster/priority": "50"},
)
def update_governments_job() -> None:
    download_directories()


@dg.schedule(job=update_governments_job, cron_schedule="5 * * * *", **SCHEDULED)
def due_directories(context: dg.ScheduleEvaluationContext, database: Database) -> dg.RunRequest | dg.SkipReason:
    """With a new home's first collection, then every 30 days. A failure is tried again after a day."""
    if not database.settings.scheduling:
        return SCHEDULER_OFF
    with database.engine().connect() as conn:
        if is_update_due(conn) and not runs_under_way(context.instance, update_governments_job.name):
            return dg.RunRequest()
        return dg.SkipReason(why_no_update(conn) or "No update is due.")


defs = dg.Definitions(jobs=[update_governments_job], schedules=[due_directories])

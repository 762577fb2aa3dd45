"""The weekly job: everything in the group `improve`."""

from datetime import timedelta

import dagster as dg

from intel_pipeline.clock import week_start
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import SCHEDULER_OFF

improve_job = dg.define_asset_job(
    "improve",
    dg.AssetSelection.groups("improve"),
    description="Vendor entrants and changes, category proposals, keyword feedback, new sources and the refit.",
)


@dg.schedule(
    job=improve_job,
    cron_schedule="0 5 * * 1",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
def weekly_improvement(context: dg.ScheduleEvaluationContext, database: Database) -> dg.RunRequest | dg.SkipReason:
    """Early on Monday, learns from the week that has just ended."""
    if not database.settings.scheduling:
        return SCHEDULER_OFF
    last_week = week_start(context.scheduled_execution_time.date() - timedelta(days=7))
    return dg.RunRequest(partition_key=last_week.isoformat())


defs = dg.Definitions(jobs=[improve_job], schedules=[weekly_improvement])

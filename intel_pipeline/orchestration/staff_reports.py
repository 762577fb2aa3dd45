"""`staff_reports`, in a job of its own, so that no analysis or report waits for a download."""

from dataclasses import asdict
from time import perf_counter

import dagster as dg
from sqlalchemy import Connection, Engine

from intel_pipeline import clock
from intel_pipeline.learning.watchlist import watched
from intel_pipeline.orchestration.metadata import DAILY, check_spec, counts_and_preview, share_check
from intel_pipeline.orchestration.partitions import DAYS
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import SCHEDULED, SCHEDULER_OFF, runs_under_way
from intel_pipeline.signals.staff_reports import has_due_attachments, read_staff_reports
from intel_pipeline.vendors.listed import listed_names


@dg.asset(
    deps=["categorized_signals"],
    partitions_def=DAYS,
    group_name="collect",
    pool="collect",
    freshness_policy=DAILY,
    check_specs=check_spec(
        "staff_reports", "files_readable", "At most half of the files that were tried failed.", DAYS
    ),
)
def staff_reports(database: Database) -> dg.MaterializeResult:
    """The text of relevant and watched agenda items' attachments, or why each is only a link. It completes facts."""
    db, started = database.engine(), perf_counter()
    with db.connect() as conn:
        keywords = _watchlist(conn)
    result = read_staff_reports(db, keywords, listed_names(database.settings))
    attempted = result.read + result.left + result.failed
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(result), started),
        check_results=[share_check("files_readable", result.failed, attempted, at_most=0.5)],
    )


attachments_job = dg.define_asset_job(
    "read_attachments", [staff_reports], description="Fetches and reads the attachments that are due."
)


@dg.schedule(job=attachments_job, cron_schedule="35 * * * *", **SCHEDULED)
def due_attachments(context: dg.ScheduleEvaluationContext, database: Database) -> dg.RunRequest | dg.SkipReason:
    """Every hour in which a file is due, and in the day's first, so that a quiet day does not look stale."""
    if not database.settings.scheduling:
        return SCHEDULER_OFF
    if runs_under_way(context.instance, attachments_job.name):
        return dg.SkipReason("The last run has not ended.")
    if clock.now().hour and not is_any_due(database.engine()):
        return dg.SkipReason("No attachment is due.")
    return dg.RunRequest(partition_key=clock.today().isoformat())


def is_any_due(db: Engine) -> bool:
    with db.connect() as conn:
        return has_due_attachments(conn, _watchlist(conn))


def _watchlist(conn: Connection) -> list[str]:
    return [entry.keyword for entry in watched(conn)]


defs = dg.Definitions(assets=[staff_reports], jobs=[attachments_job], schedules=[due_attachments])

"""The job that sends each startup its leads."""

from datetime import date, timedelta

import dagster as dg
from sqlalchemy import Engine

from intel_pipeline.clock import now, today
from intel_pipeline.errors import UserError
from intel_pipeline.notify.ledger import Delivery
from intel_pipeline.orchestration.delivery import wait_for_collection
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import SCHEDULED, SCHEDULER_OFF
from intel_pipeline.outlets.brief_store import build_brief
from intel_pipeline.outlets.delivery import deliver_brief
from intel_pipeline.outlets.webhooks import send_leads
from intel_pipeline.vendors.startups import Startup, list_startups


class LeadsOptions(dg.Config):
    wait: bool = False  # For collection and analysis, which run at the same moment after days offline.


@dg.op(pool="deliver")
def send_to_startups(context: dg.OpExecutionContext, config: LeadsOptions, database: Database) -> None:
    if config.wait:
        wait_for_collection(context.instance)
    db, day, done, held = database.engine(), today(), [], []
    with db.connect() as conn:
        startups = list_startups(conn)
    for startup in startups:
        try:
            done += _send_brief(db, startup, day)
        except UserError as error:  # One startup's brief holds back no other's.
            held.append(str(error))
    for startup in startups:
        done += send_leads(db, startup.id, day)
    context.add_output_metadata({"deliveries": "\n".join(delivery.describe() for delivery in done)})
    if held:
        raise dg.Failure(" ".join(held), allow_retries=False)


def _send_brief(db: Engine, startup: Startup, day: date) -> list[Delivery]:
    with db.begin() as conn:
        brief = build_brief(conn, startup, day, to_send=True)
    return [] if brief.sent_at else deliver_brief(db, startup, day)


@dg.job(name="deliver_leads", description="Sends each startup the week's brief, once, and new leads to its webhook.")
def deliver_leads_job() -> None:
    send_to_startups()


def outlet_definitions(hour: int) -> dg.Definitions:
    @dg.schedule(job=deliver_leads_job, cron_schedule=f"8 {hour} * * *", **SCHEDULED)
    def leads_delivery(context: dg.ScheduleEvaluationContext, database: Database) -> dg.RunRequest | dg.SkipReason:
        """A brief leaves on Monday, or on the first day after it that it can. Webhooks get their leads daily."""
        is_late = now() - context.scheduled_execution_time > timedelta(minutes=10)
        config = {"ops": {send_to_startups.name: {"config": {"wait": is_late}}}}
        return dg.RunRequest(run_config=config) if database.settings.scheduling else SCHEDULER_OFF

    return dg.Definitions(jobs=[deliver_leads_job], schedules=[leads_delivery])

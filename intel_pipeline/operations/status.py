"""Whether last night went well."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from intel_pipeline import clock
from intel_pipeline.healing.history import awaiting_check
from intel_pipeline.healing.queries import Incident, list_incidents
from intel_pipeline.insights.queries import latest_day
from intel_pipeline.notify import ledger
from intel_pipeline.operations.metrics import queues
from intel_pipeline.operations.watch import open_troubles
from intel_pipeline.reports.store import list_reports
from intel_pipeline.sources.overview import Standing, named_or_counted, standings
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.store.daemon import why_daemon_stopped
from intel_pipeline.store.database import settings_of
from intel_pipeline.text.wording import capitalised, counted


@dataclass(frozen=True)
class Night:
    problems: list[str]
    sources: list[Standing]
    incidents: list[Incident]
    stuck: list[ledger.Delivery]
    waiting: dict[str, float]
    unchecked_repairs: int


def last_night(conn: Connection) -> Night:
    rows = [one for one in standings(conn) if one.source.url and one.condition != "off"]
    incidents, stuck = list_incidents(conn, only_open=True), ledger.list_deliveries(conn, ledger.STUCK, None)
    # Before the report's hour, yesterday's is the newest that is owed.
    owed = (clock.now() - timedelta(hours=settings_of(conn).report_hour, minutes=30)).date()
    digests, analysed, stopped = list_reports(conn, "daily", 1), latest_day(conn), why_all_stopped(conn)
    unwell = [one.source for one in rows if one.condition in ("failing", "behind")]
    untried = [one.source for one in rows if one.condition == "well" and not one.source.last_success_at]
    no_daemon = settings_of(conn).scheduling and why_daemon_stopped(conn)
    problems = [
        no_daemon and capitalised(no_daemon),
        stopped and capitalised(stopped),
        unwell and f"{counted(len(unwell), 'source')} did not come in whole: {named_or_counted(unwell, 8)}",
        untried
        and f"{counted(len(untried), 'source has', 'sources have')} yet to come in: {named_or_counted(untried, 8)}",
        incidents and f"{counted(len(incidents), 'incident is', 'incidents are')} open",
        (analysed is None or analysed < owed) and f"There is no analysis for {owed}",
        (not digests or digests[0].day < owed) and f"There is no digest for {owed}",
        stuck and f"{counted(len(stuck), 'delivery is', 'deliveries are')} stuck",
        ledger.sending_suspended(conn) and "Sending has been off since a restore",
        *open_troubles(conn),
    ]
    waiting = {named["stage"]: value for name, named, value in queues(conn) if name == "queue_depth"}
    return Night(
        [str(problem) for problem in problems if problem], rows, incidents, stuck, waiting, len(awaiting_check(conn))
    )

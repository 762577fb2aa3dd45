"""`intel report`."""

import json
from datetime import date
from enum import StrEnum
from typing import Annotated

import typer
from sqlalchemy import Engine

from intel_pipeline.cli.common import DayOption, home_database, parse_day, say
from intel_pipeline.errors import UserError
from intel_pipeline.reports.model import Kind

app = typer.Typer()


class Format(StrEnum):
    markdown = "markdown"
    html = "html"
    slack = "slack"


@app.command("report")
def report(
    kind: Annotated[Kind, typer.Argument(case_sensitive=False, metavar="daily|weekly|monthly")],
    day: DayOption = None,
    send: Annotated[bool, typer.Option("--send", help="Also deliver it. Each channel gets it once.")] = False,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="`slack` prints the first message.")
    ] = Format.markdown,
) -> None:
    """Print the daily digest, the weekly synthesis or the monthly brief as of a day."""
    from intel_pipeline.notify.paging import into_messages
    from intel_pipeline.reports.delivery import deliver_report
    from intel_pipeline.reports.render.html import to_page
    from intel_pipeline.reports.store import load_report

    as_of, db = parse_day(day), home_database()
    markdown = build_and_read(db, kind, as_of, to_send=send)
    with db.connect() as conn:
        stored = load_report(conn, kind, as_of)
    if stored is None or stored.as_of != as_of:
        if send or format != Format.markdown:
            raise UserError(f"A later {kind} report of this period was sent, so this one can only print as Markdown.")
        typer.echo(markdown, nl=False)
        return
    deliveries = deliver_report(db, kind, as_of) if send else []
    printed = {
        Format.markdown: stored.markdown,
        Format.html: to_page(stored.title, stored.html),
        Format.slack: json.dumps({"blocks": into_messages(stored.blocks)[0]}) + "\n",
    }
    typer.echo(printed[format], nl=False)
    if send and not deliveries:
        say("It is in the console. Nothing else is set up: INTEL_SLACK_WEBHOOK_URL sends reports to Slack.")
    for delivery in deliveries:
        say(delivery.describe())
    if any(delivery.can_resend for delivery in deliveries):
        raise typer.Exit(1)


def build_and_read(db: Engine, kind: Kind, as_of: date, to_send: bool = False) -> str:
    """Materialise a report, and first whatever it is written from that is missing or out of date."""
    from intel_pipeline.orchestration import launch
    from intel_pipeline.orchestration.reports import ASSETS, report_config
    from intel_pipeline.reports.build import needs_analysis, weeks_to_write
    from intel_pipeline.reports.store import period_start

    launch.require_partition(as_of)
    asset = ASSETS[kind]
    launch.categorize_waiting(db)
    if kind == "monthly":
        for sunday in weeks_to_write(db, as_of):
            build_and_read(db, "weekly", sunday)
    if needs_analysis(db, as_of):
        say(f"Analysing as of {as_of}")
        launch.analyze(db, as_of)
    config = report_config(kind, as_of, to_send)
    return launch.materialize(db, [asset], period_start(kind, as_of).isoformat(), config)[asset]["report"]

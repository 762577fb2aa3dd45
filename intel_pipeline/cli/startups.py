"""`intel startups`: a startup's brief, CRM file, calendar feed and webhook."""

import sys
from datetime import date
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from intel_pipeline.cli.common import DayOption, home_database, operator, parse_day, say
from intel_pipeline.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from intel_pipeline.notify.ledger import Delivery
    from intel_pipeline.vendors.startups import Startup

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Get a startup's leads to it: by brief, CRM file, calendar or webhook.")
app.add_typer(group, name="startups")

Name = Annotated[str, typer.Argument(metavar="STARTUP", help="Its name or id.")]


@group.command("brief")
def brief_command(
    name: Name,
    day: DayOption = None,
    send: Annotated[bool, typer.Option("--send", help="Also deliver it. Each channel gets it once a week.")] = False,
    format: Annotated[Literal["markdown", "html"], typer.Option(case_sensitive=False)] = "markdown",
) -> None:
    """Print the weekly brief of a startup's five best leads."""
    from intel_pipeline.outlets.brief_store import build_brief
    from intel_pipeline.outlets.delivery import deliver_brief
    from intel_pipeline.reports.render.html import to_page

    as_of = parse_day(day)
    db, startup = _with_leads(name, as_of)
    with db.begin() as conn:
        brief = build_brief(conn, startup, as_of, to_send=send)
    if brief.sent_at:
        say(f"This week's brief was sent on {brief.sent_at:%Y-%m-%d}, and is printed as it left.")
    deliveries = deliver_brief(db, startup, as_of) if send else []
    typer.echo(brief.markdown if format == "markdown" else to_page(brief.title, brief.html), nl=False)
    if send and not deliveries:
        say("It is in the console. Sending needs Slack, or INTEL_SMTP_HOST and the founder's address.")
    _tell(deliveries)


@group.command("export")
def export_command(
    name: Name,
    crm: Annotated[Literal["hubspot", "salesforce"], typer.Option("--for", case_sensitive=False)],
    day: DayOption = None,
) -> None:
    """Print a startup's open leads as a CSV file that HubSpot or Salesforce imports."""
    from intel_pipeline.exports.spreadsheets import csv_chunks
    from intel_pipeline.leads.store import read_leads
    from intel_pipeline.outlets.crm import COLUMNS, crm_rows

    as_of = parse_day(day)
    db, startup = _with_leads(name, as_of)
    with db.connect() as conn:
        sys.stdout.buffer.writelines(csv_chunks(COLUMNS[crm], crm_rows(crm, read_leads(conn, startup.id, as_of))))


@group.command("calendar")
def calendar_command(
    name: Name, revoke: Annotated[bool, typer.Option("--revoke", help="Only revoke the address.")] = False
) -> None:
    """Print a new address for a startup's calendar feed. The old one stops working."""
    from intel_pipeline.outlets.calendar import open_feed, revoke_feed
    from intel_pipeline.vendors.startups import get_startup

    with home_database().begin() as conn:
        startup = get_startup(conn, name)
        revoke_feed(conn, startup.id)
        address = None if revoke else open_feed(conn, startup.id, operator())
    if address:
        typer.echo(address)
    say("Keep it: it is not shown again." if address else f"{startup.name} has no calendar address now.")


@group.command("webhook")
def webhook_command(
    name: Name,
    url: Annotated[str | None, typer.Option(help="Set the address, and print a new signing secret.")] = None,
    private: Annotated[bool, typer.Option("--private", help="The address may be on your own network.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the webhook.")] = False,
    send: Annotated[bool, typer.Option("--send", help="Send the leads that it has not had, now.")] = False,
    day: DayOption = None,
) -> None:
    """Set, remove or feed the webhook that gets each of a startup's leads once."""
    from intel_pipeline.outlets import webhooks
    from intel_pipeline.vendors.startups import get_startup

    if remove and (url or send):
        raise UserError("--remove goes with neither --url nor --send.")
    as_of = parse_day(day)
    with home_database().begin() as conn:
        startup = get_startup(conn, name)
        if remove:
            webhooks.remove_webhook(conn, startup.id)
        secret = None if url is None else webhooks.set_webhook(conn, startup.id, url, operator(), private)
        webhook = webhooks.get_webhook(conn, startup.id)
    if secret:
        typer.echo(secret)
    if send and not webhook:
        raise UserError(f"{startup.name} has no webhook. Set one with --url.")
    say(f"The leads of {startup.name} go to {webhook.host}." if webhook else f"{startup.name} has no webhook.")
    if send:
        db, _ = _with_leads(name, as_of)
        if not (deliveries := webhooks.send_leads(db, startup.id, as_of)):
            say("It has had every lead.")
        _tell(deliveries)


def _with_leads(name: str, day: date) -> "tuple[Engine, Startup]":
    """The startup, with its leads of that day found and stored."""
    from intel_pipeline.leads.finding import refresh_leads
    from intel_pipeline.vendors.startups import get_startup

    db = home_database()
    with db.connect() as conn:
        startup = get_startup(conn, name)
    refresh_leads(db, startup, day)
    return db, startup


def _tell(deliveries: "list[Delivery]") -> None:
    for delivery in deliveries:
        say(delivery.describe())
    if any(delivery.can_resend for delivery in deliveries):
        raise typer.Exit(1)

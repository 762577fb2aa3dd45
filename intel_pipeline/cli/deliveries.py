"""`intel deliveries`: what was sent, and what is stuck."""

from typing import Annotated

import typer

from intel_pipeline.cli.common import home_database, operator, print_table, say
from intel_pipeline.errors import UserError

app = typer.Typer()
group = typer.Typer(
    no_args_is_help=True, help="See what was sent to Slack, Linear, e-mail and webhooks, and send again."
)
app.add_typer(group, name="deliveries")


@group.command("list")
def list_command(
    stuck: Annotated[bool, typer.Option("--stuck", help="Only those that are waiting, failed or unknown.")] = False,
) -> None:
    """List the latest 200 deliveries, newest first."""
    from intel_pipeline.notify import ledger

    with home_database().connect() as conn:
        found = ledger.list_deliveries(conn, ledger.STUCK if stuck else None)
        if ledger.sending_suspended(conn):
            say(ledger.SUSPENDED)
    if not found:
        say("Nothing is stuck." if stuck else "Nothing has been sent yet.")
        return
    print_table(
        ["id", "created", "channel", "status", "tries", "title", "detail"],
        [
            [row.id, f"{row.created_at:%Y-%m-%d %H:%M}", row.channel, row.status, row.attempts, row.title, row.detail]
            for row in found
        ],
    )


@group.command("resend")
def resend_command(delivery_id: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Send a failed or unknown delivery again. An unknown one may have arrived: look first."""
    from intel_pipeline.notify import ledger

    delivery = ledger.resend(home_database(), delivery_id, operator())
    if delivery.status != "sent":
        raise UserError(delivery.describe())
    say(delivery.describe())


@group.command("resume")
def resume_command() -> None:
    """Allow sending again after a restore."""
    from intel_pipeline.notify import ledger

    with home_database().begin() as conn:
        held = ledger.resume_sending(conn)
    say("Sending is on.")
    if held:
        say(f"{held} waiting from before may have gone out since the backup: see `intel deliveries list --stuck`.")

"""`intel leads` and `intel mark`."""

from typing import Annotated

import typer

from intel_pipeline.cli.common import home_database, operator, parse_day, say
from intel_pipeline.cli.export import Format, print_records

app = typer.Typer()

StartupName = Annotated[str, typer.Argument(metavar="STARTUP", help="Its name or id.")]


@app.command("leads")
def leads(
    name: StartupName,
    day: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Use only what was known then.")] = None,
    output_format: Format = "jsonl",
    closed: Annotated[bool, typer.Option("--closed", help="Add those marked won, lost or not a fit.")] = False,
) -> None:
    """Whom a startup should call: one row a pursuit, best first."""
    from intel_pipeline.clock import today
    from intel_pipeline.exports.leads import LEAD_COLUMNS, lead_row
    from intel_pipeline.leads.finding import Prospects, refresh_leads
    from intel_pipeline.leads.store import read_leads
    from intel_pipeline.vendors.startups import get_startup

    db, as_of = home_database(), parse_day(day)
    with db.connect() as conn:
        startup = get_startup(conn, name)
    if as_of > today():
        found = Prospects(db, as_of).leads_for(startup, closed)
    else:
        refresh_leads(db, startup, as_of)  # Stored, so that each can be marked.
        with db.connect() as conn:
            found = read_leads(conn, startup.id, as_of, closed)
    if not startup.sells:
        say(f"{startup.name} does not say what it sells. Add a sentence with `intel vendors add`.")
    elif not found:
        say(f"{startup.name} has no lead on {as_of}.")
    print_records(LEAD_COLUMNS, map(lead_row, found), output_format)


@app.command("mark")
def mark(
    name: StartupName,
    lead_id: Annotated[str, typer.Argument(metavar="LEAD", help="The id that `intel leads` prints.")],
    outcome: Annotated[str, typer.Argument(metavar="MARK", help="contacted, won, lost, not_a_fit, or none.")],
) -> None:
    """Say what became of a lead, or take that back with `none`. Marks teach the startup's ranking."""
    from intel_pipeline.leads.model import MARK_NAMES
    from intel_pipeline.leads.store import mark_lead, unmark_lead
    from intel_pipeline.vendors.startups import get_startup

    with home_database().begin() as conn:
        startup = get_startup(conn, name)
        if outcome.casefold() == "none":
            lead = unmark_lead(conn, startup.id, lead_id, operator())
        else:
            lead = mark_lead(conn, startup.id, lead_id, outcome, operator())
    typer.echo(f"{lead.buyer_name}, {lead.title}: {MARK_NAMES[lead.mark] if lead.mark else 'No mark'}.")

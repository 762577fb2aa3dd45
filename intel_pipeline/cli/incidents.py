"""`intel incidents`."""

from typing import Annotated

import typer

from intel_pipeline.cli.common import home_database, operator, print_table, say

app = typer.Typer()
incidents = typer.Typer(no_args_is_help=True, help="What broke in a source, and what was done about it.")
app.add_typer(incidents, name="incidents")

Id = Annotated[int, typer.Argument(metavar="ID")]


@incidents.command("list")
def list_all(
    source: Annotated[str | None, typer.Option(metavar="SLUG", help="This source's alone.")] = None,
    only_open: Annotated[bool, typer.Option("--open", help="Only those that are open.")] = False,
) -> None:
    """List the incidents, newest first."""
    from intel_pipeline.healing.history import awaiting_check, latest_events
    from intel_pipeline.healing.queries import list_incidents
    from intel_pipeline.sources.registry import get_source
    from intel_pipeline.text.wording import listed

    with home_database().connect() as conn:
        found = list_incidents(conn, source and get_source(conn, source).slug, only_open)
        latest, unchecked = latest_events(conn, found), set(awaiting_check(conn))
    if not found:
        say("There is no such incident." if source or only_open else "There is no incident.")
        return
    rows = []
    for one in found:
        state, detail = (event.kind, event.detail) if (event := latest.get(one.id)) else (one.verdict, one.summary)
        state += ", check the sample" if one.id in unchecked else ""
        rows.append((one.id, listed(one.sources), one.opened_on, one.closed_on, state, detail))
    print_table(["id", "source", "opened", "closed", "state", "detail"], rows)


@incidents.command("show")
def show(
    incident_id: Id, pages: Annotated[bool, typer.Option("--pages", help="Print both saved pages as text.")] = False
) -> None:
    """Show what broke, what was done, and the sample."""
    from intel_pipeline.healing.history import read_history, saved_text
    from intel_pipeline.store.database import settings_of
    from intel_pipeline.text.wording import listed

    db = home_database()
    with db.connect() as conn:
        history = read_history(conn, incident_id)
        saved = {"before": saved_text(conn, history.before_id), "after": saved_text(conn, history.after_id)}
    incident = history.incident
    typer.echo(
        f"Incident {incident.id}: {listed(incident.sources)}, {incident.opened_on} to {incident.closed_on or 'now'}\n"
    )
    rows = [(f"{event.happened_at:%Y-%m-%d %H:%M}", event.kind, event.detail) for event in history.events]
    if all(event.detail != incident.summary for event in history.events):
        rows.append(("the audit", incident.verdict, incident.summary))
    print_table(["when (UTC)", "what", "detail"], rows)
    if sample := next((event.sample for event in reversed(history.events) if event.sample), None):
        typer.echo()
        print_table(["sample", "date", "url"], [(row["title"], row.get("date"), row.get("url")) for row in sample])
    typer.echo()
    for name, page in saved.items():
        link = settings_of(db).console_link(f"/fetches/{page.fetch_id}") if page else "none was saved"
        if page and pages:
            print_table([f"The page {name}: {link}"], [[line] for line in [*page.text.splitlines(), ""]])
        else:
            typer.echo(f"The page {name}: {link}")
    if history.awaits_check:
        typer.echo(
            f"Check the sample against the page. If it is right, run `intel incidents check {incident.id}`; "
            f"if not, `intel sources rollback {history.events[-1].source}`."
        )


@incidents.command("check")
def check(incident_id: Id) -> None:
    """Say that a repair's sample is right."""
    from intel_pipeline.healing.events import mark_checked
    from intel_pipeline.healing.history import read_history

    with home_database().begin() as conn:
        read_history(conn, incident_id)
        marked = mark_checked(conn, incident_id, operator())
    typer.echo("The sample is marked as right." if marked else "No sample of this incident waits for a check.")

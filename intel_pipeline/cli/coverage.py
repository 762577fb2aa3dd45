"""`intel governments coverage`."""

from typing import Annotated, Literal

import typer

from intel_pipeline.cli.common import home_database, print_table, say
from intel_pipeline.cli.export import print_records

COLUMNS = ["id", "name", "kind", "state", "population", "status", "reason", "sources"]
MOST_SHOWN = 25


def coverage(
    state: Annotated[str | None, typer.Option(help="A state's two letters, or its name.")] = None,
    status: Annotated[str | None, typer.Option(help="List only these, such as barred or not_followed.")] = None,
    output_format: Annotated[
        Literal["text", "jsonl", "csv", "xlsx"], typer.Option("--format", help="All but text give a row a government.")
    ] = "text",
) -> None:
    """Which governments are watched, what share of each state's people that is, and why not the others."""
    from intel_pipeline.coverage.people import METHOD
    from intel_pipeline.coverage.reading import STATUSES, chosen_state, chosen_status, percent, read_coverage

    code, wanted = chosen_state(state), chosen_status(status)
    with home_database().connect() as conn:
        found = read_coverage(conn)
    entries = found.among(code, wanted)
    rows = [
        {name: value for name, value in one.body._asdict().items() if name in COLUMNS}
        | {"status": one.status, "reason": one.reason, "sources": list(one.sources)}
        for one in entries
    ]
    if output_format != "text":
        print_records(COLUMNS, rows, output_format)
        return
    if not found.whole.people:
        say("No populations are known, so no share can be given. Run `intel governments update`.")
    tallies = {name: one for name, one in found.states.items() if code in (None, name)}
    tallies |= {} if code else {"all": found.whole}
    print_table(
        ["state", "watched", "governments", "people watched", "share"],
        [
            (name, f"{one.watched:,}", f"{one.statuses.total():,}", f"{one.people_watched:,}", percent(one.share))
            for name, one in tallies.items()
        ],
    )
    typer.echo(f"{METHOD}\n")
    counts = tallies[code or "all"].statuses if tallies else {}
    print_table(
        ["status", "governments", "meaning"],
        [(name, f"{counts[name]:,}", meaning) for name, meaning in STATUSES.items() if name in counts],
    )
    for load in found.spread:
        typer.echo(f"{load.name} is spread over {load.nights} nights: its sources take about {load.hours:.0f} hours.")
    if (code or wanted) and not rows:
        typer.echo("\nNo government matches.")
    elif code or wanted:
        typer.echo(f"\nThe largest of {len(rows):,}. `--format csv` gives them all.")
        shown = ["name", "state", "population", "status", "reason"]
        print_table(shown, [[row[name] for name in shown] for row in rows[:MOST_SHOWN]])

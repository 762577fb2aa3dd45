"""`intel review`."""

from typing import Annotated, Literal

import typer
from sqlalchemy import Engine

from intel_pipeline.cli.common import home_database, operator, print_jsonl, print_table, say
from intel_pipeline.review.queue import Kind, open_items

app = typer.Typer()
review = typer.Typer(no_args_is_help=True, help="Work through the one queue of decisions.")
app.add_typer(review, name="review")

ItemIds = Annotated[list[int], typer.Argument(metavar="ID...", help="Ids from `intel review list`.")]
Note = Annotated[str | None, typer.Option(help="Why, for the record.")]
Choice = Annotated[str | None, typer.Option(metavar="BUYER", help="The buyer that a doubtful name means.")]

_EVIDENCE_CHARACTERS = 200


@review.command("list")
def list_items(
    kind: Annotated[Kind | None, typer.Option(case_sensitive=False, help="Only this kind.")] = None,
    output_format: Annotated[Literal["table", "jsonl"], typer.Option("--format", case_sensitive=False)] = "table",
) -> None:
    """Show what waits for a decision, most useful first."""
    with home_database().connect() as conn:
        items = open_items(conn, kind)
    if output_format == "jsonl":
        print_jsonl(
            {"id": item.id, "kind": item.kind, "title": item.title, "evidence": item.evidence} for item in items
        )
    elif items:
        rows = [(item.id, item.kind, item.title, _in_short(item.evidence)) for item in items]
        print_table(["id", "kind", "title", "evidence"], rows)
        if any(item.kind == "rule" for item in items):
            say("`intel review list --kind rule --format jsonl` prints the whole sample of new rules.")
    else:
        say("Nothing waits for review.")


@review.command("approve")
def approve(item_ids: ItemIds, note: Note = None, choice: Choice = None) -> None:
    """Accept what these items propose."""
    _decide(home_database(), item_ids, True, note, choice)


@review.command("reject")
def reject(item_ids: ItemIds, note: Note = None) -> None:
    """Turn these items down. They come back only if you reopen them."""
    _decide(home_database(), item_ids, False, note)


@review.command("reopen")
def reopen(item_ids: ItemIds) -> None:
    """Take back the answers to these items, and what they did."""
    from intel_pipeline.decisions import take_back

    for item_id in item_ids:
        typer.echo(f"Reopened {item_id}: {take_back(home_database(), item_id, operator()).title}")


def _decide(db: Engine, item_ids: list[int], approved: bool, note: str | None, choice: str | None = None) -> None:
    from intel_pipeline.decisions import decide

    for item_id in item_ids:
        item = decide(db, item_id, approved, operator(), note, choice)
        typer.echo(f"{item.status.capitalize()} {item.id}: {item.title}")


def _in_short(evidence: dict[str, object]) -> str:
    facts = (
        f"{name}: {', '.join(map(str, value)) if isinstance(value, list) else value}"
        for name, value in evidence.items()
        if value and name != "signal_ids"
    )
    return "; ".join(facts)[:_EVIDENCE_CHARACTERS]

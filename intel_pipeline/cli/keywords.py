"""`intel keywords`: the watchlist, its history, and the concepts behind it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from intel_pipeline.cli.common import DayOption, home_database, operator, parse_day, print_jsonl, print_table, say
from intel_pipeline.errors import UserError

if TYPE_CHECKING:
    from intel_pipeline.learning.watchlist import Change

app = typer.Typer()
keywords = typer.Typer(no_args_is_help=True, help="See and change what sources search for.")
app.add_typer(keywords, name="keywords")

Format = Annotated[Literal["table", "jsonl"], typer.Option("--format", case_sensitive=False)]
Keyword = Annotated[list[str], typer.Argument(metavar="KEYWORD", help="One word or phrase.")]
OneSource = Annotated[str | None, typer.Option("--source", metavar="SLUG", help="Default: every source that searches.")]


@keywords.command("list")
def list_keywords(output: Format = "table") -> None:
    """Show the watchlist."""
    from intel_pipeline.learning import watchlist

    with home_database().connect() as conn:
        rows = map(asdict, watchlist.watched(conn))
    _print(rows, ("keyword", "origin", "since", "sources"), output, "The watchlist is empty.")


@keywords.command("add")
def add(keyword: Keyword, source: OneSource = None) -> None:
    """Search for a keyword from the next run on."""
    from intel_pipeline.learning import watchlist

    with home_database().begin() as conn:
        change = watchlist.add(conn, " ".join(keyword), watchlist.Cause(operator()), source)
    typer.echo(_told(change) if change else "It is on the watchlist already.")


@keywords.command("remove")
def remove(keyword: Keyword, source: OneSource = None) -> None:
    """Stop searching for a keyword. It is not suggested again."""
    from intel_pipeline.learning import watchlist

    with home_database().begin() as conn:
        change = watchlist.remove(conn, " ".join(keyword), watchlist.Cause(operator()), source)
    if change is None:
        raise UserError(f"{' '.join(keyword)!r} is not on the watchlist. `intel keywords list` shows it.")
    typer.echo(_told(change))


@keywords.command("history")
def history(keyword: Annotated[list[str] | None, typer.Argument()] = None, output: Format = "table") -> None:
    """Show every change to the watchlist, newest first. The JSONL holds the evidence."""
    from intel_pipeline.learning import watchlist

    with home_database().connect() as conn:
        rows = map(asdict, watchlist.history(conn, " ".join(keyword or ())))
    columns = ("id", "changed_at", "action", "keyword", "origin", "changed_by", "sources")
    _print(rows, columns, output, "No change is recorded.")


@keywords.command("undo")
def undo(change_id: Annotated[int, typer.Argument(metavar="ID", help="From `intel keywords history`.")]) -> None:
    """Take back one change."""
    from intel_pipeline.learning import watchlist

    with home_database().begin() as conn:
        typer.echo(_told(watchlist.undo(conn, change_id, operator())))


@keywords.command("suggestions")
def suggestions(output: Format = "table") -> None:
    """Show the keywords that the last `intel improve` suggested."""
    from intel_pipeline.learning.suggestions import latest_suggestions

    with home_database().connect() as conn:
        rows = [{"keyword": found.keyword, **found.evidence} for found in latest_suggestions(conn)]
    _print(rows, ("keyword", "buyers", "signals", "sources", "phrases"), output, "No suggestion is open.")


@keywords.command("concepts")
def concepts(day: DayOption = None, output: Format = "table") -> None:
    """Show the concepts of the last analysed day, rising ones first."""
    from intel_pipeline.learning.concepts import concepts_on

    with home_database().connect() as conn:
        rows = map(asdict, concepts_on(conn, parse_day(day)))
    columns = ("name", "signals", "buyers", "first_seen", "last_seen", "velocity", "trending", "emerging", "category")
    _print(rows, columns, output, "There are no concepts yet. `intel analyze` builds them.")


def _told(change: "Change") -> str:
    done = f"Added {change.keyword!r} to" if change.action == "add" else f"Removed {change.keyword!r} from"
    where = ", ".join(change.sources) or "the watchlist; no source's search changed"
    return f"{done} {where}. `intel keywords undo {change.id}` takes it back."


def _print(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], output: str, if_empty: str) -> None:
    if output == "jsonl":
        print_jsonl(rows)
    elif table := [[_cell(row[name]) for name in columns] for row in rows]:
        print_table([name.replace("_", " ") for name in columns], table)
    else:
        say(if_empty)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else ""
    if hasattr(value, "strftime"):
        return f"{value:%Y-%m-%d}"
    return ", ".join(value) if isinstance(value, list) else value

"""Options and output that several commands share. Results go to stdout, everything else to stderr."""

import getpass
import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from intel_pipeline.clock import today
from intel_pipeline.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Engine

DayOption = Annotated[str | None, typer.Option("--day", metavar="YYYY-MM-DD", help="A UTC day. Default: today.")]

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_UNWRAPPED_WIDTH = 10_000


def parse_day(text: str | None) -> date:
    named_days = {"today": today(), "yesterday": today() - timedelta(days=1)}
    spelling = (text or "today").strip().lower()
    try:
        return named_days.get(spelling) or date.fromisoformat(spelling)
    except ValueError:
        raise UserError(f"{text!r} is not a day. Write it as YYYY-MM-DD, such as {today()}.") from None


def say(text: str) -> None:
    typer.echo(text, err=True)


def before_each_command(group: typer.Typer, prepare: Callable[[], None]) -> None:
    """Unlike the group's callback, `prepare` does not run for a command's `--help` or a mistyped option."""

    def prepared(command: Any) -> Any:
        @wraps(command)
        def run(**arguments: Any) -> Any:
            prepare()
            return command(**arguments)

        return run

    for registered in group.registered_commands:
        registered.callback = prepared(registered.callback)


def home_database() -> "Engine":
    """The front door of a command: reads the settings, and opens the database that carries them."""
    from intel_pipeline.settings import Settings
    from intel_pipeline.store.database import open_database

    return open_database(Settings())


def operator() -> str:
    return getpass.getuser()


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(_CONTROL_CHARACTERS.sub(" ", "" if cell is None else str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else _UNWRAPPED_WIDTH)
    with console.capture() as drawn:
        console.print(table)
    typer.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def print_jsonl(rows: Iterable[Mapping[str, Any]]) -> None:
    for row in rows:
        typer.echo(json.dumps(dict(row), default=_json_value))


def print_decisions(decisions: Sequence[Mapping[str, Any]], output_format: str, subject: str) -> None:
    if output_format == "jsonl":
        print_jsonl(decisions)
    elif decisions:
        rows = [
            (one["id"], one["decided_at"].date(), one["decided_by"], one["summary"], one["undone_by"])
            for one in decisions
        ]
        print_table(["id", "day", "by", "decision", "undone by"], rows)
    else:
        say(f"Nobody has decided anything about a {subject}.")


def _json_value(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return value.isoformat() if isinstance(value, date | datetime) else str(value)

"""`intel governments`."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from intel_pipeline.cli.common import home_database, print_table, say
from intel_pipeline.cli.coverage import coverage
from intel_pipeline.cli.export import Format, print_records
from intel_pipeline.cli.following import follow, following
from intel_pipeline.errors import UserError
from intel_pipeline.governments.model import Government, Kind

if TYPE_CHECKING:
    from sqlalchemy import Engine

app = typer.Typer()
governments = typer.Typer(no_args_is_help=True, help="The registry of governments, and following them by name.")
app.add_typer(governments, name="governments")


@governments.command("update")
def update() -> None:
    """Download the openly licensed directories. One that fails or is cut short stays as it was."""
    from intel_pipeline.governments.updating import update_registry

    db = home_database()
    done = update_registry(db)
    if done.governments is not None:
        _report(done.listings, done.governments)
        _resolve_again(db)
    if done.problem:
        raise UserError(done.problem)


@governments.command("import")
def import_folder(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Of directories, or one such file.")],
) -> None:
    """Read directories from files, which are known by their columns. Those read before are kept."""
    from intel_pipeline.governments.directories import read_folder
    from intel_pipeline.governments.registry import store_directories

    listed, others = read_folder(folder)
    db = home_database()
    with db.begin() as conn:
        size = store_directories(conn, listed)
    _report({directory: len(listings) for directory, listings in listed.items()}, size)
    if others:
        typer.echo(f"Not read, as they are no known directory: {', '.join(others)}")
    _resolve_again(db)


@governments.command("list")
def list_registry(
    output_format: Format = "jsonl",
    state: Annotated[str | None, typer.Option(help="A state's two letters, or its name.")] = None,
    kind: Annotated[str | None, typer.Option(help=f"One of {', '.join(get_args(Kind))}.")] = None,
) -> None:
    """One row a government, whether or not a notice has named it."""
    from intel_pipeline.governments.places import state_code
    from intel_pipeline.governments.registry import list_governments, registry_version

    code, kind = state_code(state), kind and "_".join(kind.lower().replace("-", " ").split())
    if state and not code:
        raise UserError(f"{state!r} is not a US state. Give its two letters, such as OR.")
    if kind and kind not in get_args(Kind):
        raise UserError(f"{kind!r} is not a kind of government. The kinds are {', '.join(get_args(Kind))}.")
    with home_database().connect() as conn:
        if not registry_version(conn):
            say("The registry is empty. `intel governments update` or `intel governments import FOLDER` fills it.")
        found = list_governments(conn, code, kind)
    print_records([field.name for field in fields(Government)], map(_record, found), output_format)


governments.command()(follow)
governments.command()(following)
governments.command()(coverage)


def _record(government: Government) -> dict[str, object]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(government).items()}


def _report(listings: Mapping[str, int], size: int) -> None:
    from intel_pipeline.governments.directories import DIRECTORIES

    rows = [(name, f"{count:,}", DIRECTORIES[name].credit) for name, count in listings.items()]
    print_table(("directory", "listings", "publisher"), rows)
    typer.echo(f"The registry holds {size:,} governments.")


def _resolve_again(db: "Engine") -> None:
    """A changed registry makes the stored buyers stale."""
    from intel_pipeline.categorize.stage import days_with_unlabelled

    with db.connect() as conn:
        is_waiting = bool(days_with_unlabelled(conn))
    if is_waiting:
        from intel_pipeline.orchestration.launch import categorize_waiting

        say("Resolving the buyers of stored notices again")
        categorize_waiting(db)

"""The `intel` command."""

import importlib
import logging
from contextlib import suppress
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from intel_pipeline import __version__
from intel_pipeline.cli.common import say
from intel_pipeline.cli.listing import COMMANDS
from intel_pipeline.errors import UserError
from intel_pipeline.garbage import collect_less_often


class _Commands(TyperGroup):
    """Loads only the module of the command that is asked for, and shows a user's error plainly."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return commands_in(COMMANDS[cmd_name].module)[cmd_name] if cmd_name in COMMANDS else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, listing.summary) for name, listing in COMMANDS.items()])

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if not (problem := str(error) if isinstance(error, UserError) else explain(error)):
                raise
            say(f"Error: {ctx.obj.scrub(problem) if ctx.obj else problem}")
            raise typer.Exit(1) from None


def explain(error: Exception) -> str | None:
    """Faults of the machine or of a typed value, which a traceback would only obscure."""
    from sqlalchemy.exc import DataError

    from intel_pipeline.store.outage import explain_outage

    if outage := explain_outage(error):
        return outage
    if isinstance(error, DataError):
        return f"A value is out of range: {str(error.orig).strip().splitlines()[0]}."
    if isinstance(error, OSError) and error.strerror and not isinstance(error, BrokenPipeError):
        return f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
    return None


def commands_in(module: str) -> dict[str, Any]:
    commands = importlib.import_module(f"intel_pipeline.cli.{module}").app
    commands.rich_markup_mode = None
    return dict(typer.main.get_group(commands).commands)


app = typer.Typer(
    cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(__version__)
        raise typer.Exit


@app.callback()
def start(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """What governments are about to buy, every morning and with evidence. Start with `intel demo`."""
    from intel_pipeline.logs import configure_logging
    from intel_pipeline.settings import Settings

    with suppress(UserError):  # A wrong setting is the command's to report: `down` and `--help` work in spite of it.
        context.obj = Settings()
        configure_logging(context.obj)
    logging.getLogger().addFilter(_is_not_a_reconnection)


def _is_not_a_reconnection(record: logging.LogRecord) -> bool:
    """Dagster warns of each try, and the error that follows the last one says it all."""
    return not str(record.msg).startswith("Retrying failed database connection")


def main() -> None:
    collect_less_often()
    app(prog_name="intel")

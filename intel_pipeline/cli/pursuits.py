"""`intel pursuits`."""

from typing import Annotated, Literal

import typer

from intel_pipeline.cli.common import home_database, operator, print_decisions

app = typer.Typer()
pursuits = typer.Typer(no_args_is_help=True, help="Join and part pursuits.")
app.add_typer(pursuits, name="pursuits")

PursuitId = Annotated[str, typer.Argument(metavar="PURSUIT", help="From `intel export pursuits`.")]


@pursuits.command("join")
def join(pursuit: PursuitId, other: Annotated[str, typer.Argument(metavar="OTHER", help="Of the same buyer.")]) -> None:
    """Make two pursuits one. Both ids lead to it."""
    from intel_pipeline.market.pursuit_decisions import join_pursuits

    typer.echo(join_pursuits(home_database(), pursuit, other, operator()))


@pursuits.command("part")
def part(
    pursuit: PursuitId, signals: Annotated[list[str], typer.Argument(metavar="SIGNAL...", help="Those that leave.")]
) -> None:
    """Make some of a pursuit's signals a pursuit of their own."""
    from intel_pipeline.market.pursuit_decisions import part_pursuit

    typer.echo(part_pursuit(home_database(), pursuit, signals, operator()))


@pursuits.command("undo")
def undo(decision: Annotated[int, typer.Argument(metavar="ID", help="From `intel pursuits decisions`.")]) -> None:
    """Take a decision back."""
    from intel_pipeline.market.pursuit_decisions import undo_decision

    typer.echo(undo_decision(home_database(), decision, operator()))


@pursuits.command("decisions")
def decisions(
    output_format: Annotated[Literal["table", "jsonl"], typer.Option("--format", case_sensitive=False)] = "table",
) -> None:
    """Show what people decided about pursuits, newest first."""
    from intel_pipeline.market.pursuit_decisions import list_decisions

    with home_database().connect() as conn:
        print_decisions(list_decisions(conn), output_format, "pursuit")

"""`intel buyers`."""

from typing import Annotated, Literal

import typer

from intel_pipeline.cli.common import home_database, operator, print_decisions
from intel_pipeline.errors import UserError
from intel_pipeline.governments.model import Kind

app = typer.Typer()
buyers = typer.Typer(no_args_is_help=True, help="Merge, part and correct buyers.")
app.add_typer(buyers, name="buyers")

Buyer = Annotated[str, typer.Argument(metavar="BUYER", help='An id, or a name such as "City of Salem, OR".')]
KindOption = Annotated[Kind | None, typer.Option(case_sensitive=False, help="What kind of body it is.")]


@buyers.command("merge")
def merge(buyer: Buyer, into: Annotated[str, typer.Argument(metavar="INTO", help="The buyer that stays.")]) -> None:
    """Make two buyers one. The id of the first leads to the second."""
    from intel_pipeline.signals.buyer_decisions import merge_buyers

    typer.echo(merge_buyers(home_database(), buyer, into, operator()))


@buyers.command("part")
def part(
    buyer: Buyer,
    written: Annotated[str, typer.Argument(metavar="WRITTEN", help="The name as its notices write it.")],
    name: Annotated[str | None, typer.Option(help="The new buyer's name. Default: as written.")] = None,
    kind: KindOption = None,
    to: Annotated[str | None, typer.Option(metavar="BUYER", help="A known buyer, in place of a new one.")] = None,
) -> None:
    """Take the notices with one written name from a buyer, and make them a buyer of their own."""
    from intel_pipeline.signals.buyer_decisions import part_buyer

    typer.echo(part_buyer(home_database(), buyer, written, operator(), name, kind, to))


@buyers.command("correct")
def correct(
    buyer: Buyer,
    name: Annotated[str | None, typer.Option(help="Its right name.")] = None,
    kind: KindOption = None,
    population: Annotated[str | None, typer.Option(metavar="NUMBER", help="How many people it serves.")] = None,
    website: Annotated[str | None, typer.Option(metavar="URL", help="Its website.")] = None,
    written: Annotated[str | None, typer.Option(help="A name in notices that means this buyer.")] = None,
    state: Annotated[str | None, typer.Option(help="With --written: in this state. Default: the buyer's.")] = None,
    source: Annotated[str | None, typer.Option(metavar="SLUG", help="With --written: only in this source.")] = None,
) -> None:
    """Correct a buyer's name, kind, size or website, or say that a written name means it."""
    values = {"name": name, "kind": kind, "population": population, "website": website}
    if bool(written) == any(values.values()) or (not written and (state or source)):
        raise UserError(
            "Give either --written, with --state or --source, or --name, --kind, --population or --website."
        )

    from intel_pipeline.signals.buyer_decisions import assign_name, edit_buyer

    if written:
        typer.echo(assign_name(home_database(), written, buyer, operator(), state, source))
    else:
        typer.echo(edit_buyer(home_database(), buyer, values, operator()))


@buyers.command("undo")
def undo(decision: Annotated[int, typer.Argument(metavar="ID", help="From `intel buyers decisions`.")]) -> None:
    """Take a decision back."""
    from intel_pipeline.signals.buyer_decisions import undo_decision

    typer.echo(undo_decision(home_database(), decision, operator()))


@buyers.command("decisions")
def decisions(
    output_format: Annotated[Literal["table", "jsonl"], typer.Option("--format", case_sensitive=False)] = "table",
) -> None:
    """Show what people decided about buyers, newest first."""
    from intel_pipeline.signals.buyer_decisions import list_decisions

    with home_database().connect() as conn:
        print_decisions(list_decisions(conn), output_format, "buyer")

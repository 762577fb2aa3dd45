"""`intel correct`."""

from typing import Annotated

import typer

from intel_pipeline.cli.common import home_database, operator
from intel_pipeline.errors import UserError

app = typer.Typer()


@app.command("correct")
def correct(
    signal_id: Annotated[str, typer.Argument(metavar="SIGNAL_ID", help="From a report or `intel export signals`.")],
    category: Annotated[str | None, typer.Option(metavar="SLUG", help="The right category.")] = None,
    not_relevant: Annotated[bool, typer.Option("--not-relevant", help="It is not government technology.")] = False,
) -> None:
    """Correct a signal's category or relevance. It holds through reruns, and trains the weekly refit."""
    if (category is not None) == not_relevant:
        raise UserError("Give either --category SLUG or --not-relevant.")

    from intel_pipeline.learning import corrections
    from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS

    slug = corrections.correct(home_database(), signal_id, category, operator())
    typer.echo(f"Signal {signal_id} is now {f'in {slug}' if slug else 'not relevant'}. {ANALYSIS_FOLLOWS}")

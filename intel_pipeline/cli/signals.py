"""`intel signals`."""

from typing import Annotated

import typer

from intel_pipeline.cli.common import operator
from intel_pipeline.store.database import open_database

app = typer.Typer()
signals = typer.Typer(no_args_is_help=True, help="Clean stored signals again, or undo a merge.")
app.add_typer(signals, name="signals")


@signals.command("reclean")
def reclean_command(
    source: Annotated[str | None, typer.Option(metavar="SLUG", help="Default: every source.")] = None,
) -> None:
    """Strip chrome, boilerplate and personal details from what is stored, and categorise what changed."""
    from intel_pipeline.orchestration.launch import categorize_waiting
    from intel_pipeline.signals.reclean import reclean
    from intel_pipeline.sources.registry import get_source, list_sources

    with open_database().connect() as conn:
        chosen = [get_source(conn, source)] if source else list_sources(conn)
    result = reclean(open_database(), [one.slug for one in chosen])
    categorize_waiting()
    typer.echo(f"Read {result.read:,} versions and changed {result.changed:,}.")


@signals.command("unmerge")
def unmerge_command(signal_id: Annotated[str, typer.Argument(metavar="SIGNAL_ID")]) -> None:
    """Part a merged signal into its notices. They are never merged again."""
    from intel_pipeline.signals.merge import unmerge

    typer.echo(f"They are now the signals {', '.join(unmerge(open_database(), signal_id, operator()))}.")

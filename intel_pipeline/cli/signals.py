"""`intel signals`."""

import json
from typing import Annotated

import typer

from intel_pipeline.cli.common import home_database, operator, print_table
from intel_pipeline.settings import Settings

app = typer.Typer()
signals = typer.Typer(
    no_args_is_help=True, help="Correct a fact, clean stored signals again, undo a merge, or list the rows set aside."
)
app.add_typer(signals, name="signals")


@signals.command("correct")
def correct_command(
    signal_id: Annotated[str, typer.Argument(metavar="SIGNAL_ID")],
    field: Annotated[str, typer.Argument(metavar="FIELD", help="Such as action, vendors, amount, end or route.")],
    value: Annotated[str, typer.Argument(metavar="VALUE", help='"unknown" empties it. Put ";" between vendors.')],
) -> None:
    """Correct one fact of a signal. It holds through new versions and reruns."""
    from intel_pipeline.signals.corrections import correct_as_typed

    typer.echo(correct_as_typed(home_database(), signal_id, field, value, operator()))


@signals.command("reclean")
def reclean_command(
    source: Annotated[str | None, typer.Option(metavar="SLUG", help="Default: every source.")] = None,
) -> None:
    """Strip chrome, boilerplate and personal details from what is stored, and categorise what changed."""
    from intel_pipeline.orchestration.launch import categorize_waiting
    from intel_pipeline.signals.reclean import reclean
    from intel_pipeline.sources.registry import get_source, list_sources
    from intel_pipeline.vendors.listed import listed_names

    db = home_database()
    with db.connect() as conn:
        chosen = [get_source(conn, source)] if source else list_sources(conn)
    result = reclean(db, [one.slug for one in chosen], listed_names(Settings()))
    categorize_waiting(db)
    typer.echo(f"Read {result.read:,} versions and changed {result.changed:,}.")


@signals.command("set-aside")
def set_aside_command(
    source: Annotated[str, typer.Argument(metavar="SLUG")],
    limit: Annotated[int, typer.Option(min=1, help="The most rows to print.")] = 100,
) -> None:
    """Print a source's withdrawn records and the rows that became no signal, each with its reason, as JSON Lines."""
    from sqlalchemy import func, select

    from intel_pipeline.signals.readers import records_set_aside
    from intel_pipeline.signals.redact import Redactor
    from intel_pipeline.sources.registry import get_source
    from intel_pipeline.store.tables.sources import set_aside

    with home_database().connect() as conn:
        slug = get_source(conn, source).slug
        withdrawn, own = records_set_aside(slug), select(set_aside).where(set_aside.c.source == slug)
        total = sum(conn.scalar(select(func.count()).select_from(one.subquery())) or 0 for one in (withdrawn, own))
        rows = [
            (
                one.day,
                f"version {' and '.join(map(str, one.read_by))} of the rules read it, and was withdrawn",
                {name: getattr(one, name) for name in ("native_id", "title", "text", "url", "stays")},
            )
            for one in conn.execute(withdrawn.limit(limit))
        ]
        newest = own.order_by(set_aside.c.day.desc(), set_aside.c.row_hash).limit(limit - len(rows))
        rows += [(one.day, one.reason, one.row) for one in conn.execute(newest)]
    for day, reason, row in rows:
        typer.echo(json.dumps(Redactor().json({"day": str(day), "reason": reason, "row": row})))
    typer.echo(f"{len(rows):,} of the {total:,} rows that {source} has set aside.", err=True)


@signals.command("unmerge")
def unmerge_command(signal_id: Annotated[str, typer.Argument(metavar="SIGNAL_ID")]) -> None:
    """Part a merged signal into its notices. No rule merges them again."""
    from intel_pipeline.signals.merge import unmerge

    typer.echo(f"They are now the signals {', '.join(unmerge(home_database(), signal_id, operator()))}.")


@signals.command("decisions")
def decisions_command(signal_id: Annotated[str, typer.Argument(metavar="SIGNAL_ID")]) -> None:
    """Show who corrected or parted a signal, with the earlier values."""
    from intel_pipeline.signals.history import decisions_about
    from intel_pipeline.signals.lookup import resolve_signal_id

    with home_database().connect() as conn:
        made = decisions_about(conn, [resolve_signal_id(conn, signal_id)])
    columns = ["id", "field", "was", "value", "decided_by", "undone_by"]
    print_table(columns, [[getattr(one, name) for name in columns] for one in made])


@signals.command("undo")
def undo_command(number: Annotated[int, typer.Argument(metavar="ID", help="From `intel signals decisions`.")]) -> None:
    """Take back a correction or an unmerge."""
    from intel_pipeline.learning.undoing import undo_signal_decision
    from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS

    typer.echo(f"Undone for the signal {undo_signal_decision(home_database(), number, operator())}. {ANALYSIS_FOLLOWS}")

"""`intel import`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from intel_pipeline.cli.common import home_database, say
from intel_pipeline.clock import today

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from intel_pipeline.sources.importing import ImportResult

app = typer.Typer()

PLACES_SHOWN = 5


def _option(metavar: str, description: str) -> Any:
    return typer.Option(metavar=metavar, help=description, show_default=False)


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="A CSV, XLSX, JSON, JSONL or PDF file, or a saved page. May be .gz.")],
    source: Annotated[str, _option("SLUG", "The source it belongs to. Created if new.")],
    pairs: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="FIELD=COLUMN", help="Such as 'id=Details.Event ID'. Repeat it for each field."),
    ] = None,
    kind: Annotated[
        str | None,
        _option(
            "NAME",
            "What the rows are: bid, agenda_item or contract; budget for a budget or capital plan as PDF. "
            "For internal signals: discovery_session, failed_match, declined_application, connection_outcome "
            "or support_ticket.",
        ),
    ] = None,
    side: Annotated[str | None, _option("NAME", "A new source's side: demand, supply, news or internal.")] = None,
    buyer: Annotated[str | None, _option("NAME", "The government that the file is from. Kept with the source.")] = None,
    state: Annotated[str | None, _option("CODE", "Its state, such as AZ. Kept with the source.")] = None,
    country: Annotated[str | None, _option("CODE", "Its country, such as US. Kept with the source.")] = None,
    level: Annotated[str | None, _option("NAME", "Its buyers' level, such as state. Kept with the source.")] = None,
    timezone: Annotated[str | None, _option("ZONE", "For times that name no zone. Default: the buyer's.")] = None,
    date_order: Annotated[str | None, _option("mdy|dmy", "How to read 01/02/2026, if the file cannot tell.")] = None,
    decimal: Annotated[str | None, _option("point|comma", "How to read 1.234, if the file cannot tell.")] = None,
    encoding: Annotated[str | None, _option("NAME", "For text that is not Unicode or Windows-1252.")] = None,
    sheet: Annotated[str | None, _option("NAME", "The one sheet of a workbook to read.")] = None,
    meeting_date: Annotated[str | None, _option("YYYY-MM-DD", "For a saved agenda that gives no date.")] = None,
) -> None:
    """Store, normalise and categorise the notices in a file. Importing it again adds nothing."""
    from intel_pipeline.sources.catalogue import install_catalogue
    from intel_pipeline.sources.importing import ImportOptions, stage_file
    from intel_pipeline.sources.importing.columns import parse_mapping

    options = ImportOptions(
        mapping=parse_mapping(pairs or []),
        kind=kind,
        side=side,
        buyer=buyer,
        state=state,
        country=country,
        level=level,
        timezone=timezone,
        date_order=date_order,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        meeting_date=meeting_date,
    )
    db = home_database()
    with db.begin() as conn:
        install_catalogue(conn)  # First, so that a bundled slug keeps its buyer and time zone.
    result = stage_file(db, file, source, options)
    typer.echo("\n".join(_report(file, result)))
    if result.set_aside_count:
        typer.echo(f"To see the rows set aside:  intel signals set-aside {source}")
    if result.staged:
        say("Normalising and categorising")
        figures = _ingest(db, source, result)
        typer.echo(_outcome(source, figures))
        if figures["normalized_signals"]["new"] or figures["normalized_signals"]["amended"]:
            typer.echo(_ask_for_analysis(db))


def _ingest(db: "Engine", source: str, result: "ImportResult") -> Mapping[str, Mapping[str, Any]]:
    from intel_pipeline.operations.small_imports import MOST_ROWS, ingest_directly

    if result.staged <= MOST_ROWS:
        return ingest_directly(db, source, result.day or today())
    from intel_pipeline.orchestration.launch import ingest_staged

    return ingest_staged(db, source, result.day)


def _ask_for_analysis(db: "Engine") -> str:
    from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS, request_analysis

    with db.begin() as conn:
        request_analysis(conn, "an import")
    return f"{ANALYSIS_FOLLOWS} `intel up` starts it by itself, and `intel analyze` runs it now."


def _report(file: Path, result: "ImportResult") -> Iterator[str]:
    yield (
        f"Read {file.name} as {result.format}: {result.records:,} records, "
        f"{result.staged:,} taken, {result.set_aside_count:,} set aside."
    )
    if result.columns:
        named = (f"{field}={' + '.join(map(repr, columns))}" for field, columns in result.columns.items())
        yield f"Columns: {', '.join(named)}"
    if result.unused_columns:
        yield f"Not imported: {', '.join(map(repr, result.unused_columns[:40]))}"
    if result.first_published:
        yield f"Published from {result.first_published} to {result.last_published}."
    for label, reasons in (("Set aside", result.set_aside), ("Taken", result.warnings)):
        for reason, places in reasons.items():
            more = f" and {len(places) - PLACES_SHOWN:,} more" if len(places) > PLACES_SHOWN else ""
            yield f"{label}, {len(places):,}: {reason}: {', '.join(places[:PLACES_SHOWN])}{more}"
    if result.undated:
        yield f"No publication date, {result.undated:,}: these count as history, never as news."
    if result.without_buyer:
        yield f"No buyer, {result.without_buyer:,}: if the file is one government's, import it again with --buyer."
    yield from result.notes


def _outcome(source: str, figures: Mapping[str, Mapping[str, Any]]) -> str:
    stored = figures["normalized_signals"]
    junk = f", {stored['junk']:,} set aside for a title that says nothing" if stored["junk"] else ""
    return (
        f"Stored in {source}: {stored['new']:,} new, {stored['amended']:,} amended, {stored['unchanged']:,} unchanged"
        f"{junk}. Newly labelled relevant: {figures['categorized_signals']['relevant']:,}."
    )

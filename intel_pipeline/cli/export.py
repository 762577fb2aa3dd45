"""`intel export`."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal

import typer

from intel_pipeline.cli.common import home_database, parse_day, print_jsonl
from intel_pipeline.errors import UserError
from intel_pipeline.exports import spreadsheets, tables
from intel_pipeline.records import SignalType, Status

app = typer.Typer()
export = typer.Typer(no_args_is_help=True, help="Print everything stored, relevant or not.")
app.add_typer(export, name="export")

Format = Annotated[Literal["jsonl", "csv", "xlsx"], typer.Option("--format", case_sensitive=False)]
DAY = "YYYY-MM-DD"


@export.command("signals")
def export_signals(
    output_format: Format = "jsonl",
    category: Annotated[str | None, typer.Option(help="A category's slug.")] = None,
    state: Annotated[str | None, typer.Option(help="A state's two letters.")] = None,
    buyer: Annotated[str | None, typer.Option(help="Part of a buyer's name.")] = None,
    source: Annotated[str | None, typer.Option(help="A source's slug.")] = None,
    signal_type: Annotated[SignalType | None, typer.Option("--type", case_sensitive=False)] = None,
    relevant: Annotated[bool | None, typer.Option("--relevant/--not-relevant", help="Default: both.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar=DAY, help="Published on or after this day of the buyer's.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar=DAY, help="Published on or before this day of the buyer's.")
    ] = None,
    min_amount: Annotated[int | None, typer.Option(help="In US dollars.")] = None,
) -> None:
    """One row a signal, newest first."""
    from intel_pipeline.exports.signals import SIGNAL_COLUMNS, SignalFilter, signal_records

    first, last = (parse_day(day) if day else None for day in (since, until))
    least = None if min_amount is None else Decimal(min_amount)
    wanted = SignalFilter(category, state, buyer, source, signal_type, relevant, first, last, least)
    with home_database().connect() as conn:
        print_records(SIGNAL_COLUMNS, signal_records(conn, wanted), output_format)


@export.command("insights")
def export_insights(
    output_format: Format = "jsonl",
    day: Annotated[str | None, typer.Option(metavar=DAY, help="Default: every analysed day.")] = None,
    kind: Annotated[str | None, typer.Option("--type", help="Such as cluster, trend or expiry.")] = None,
) -> None:
    """One row an insight and day."""
    with home_database().connect() as conn:
        records = tables.insight_records(conn, parse_day(day) if day else None, kind)
        print_records(tables.INSIGHT_COLUMNS, records, output_format)


@export.command("pursuits")
def export_pursuits(
    output_format: Format = "jsonl",
    category: Annotated[str | None, typer.Option(help="A category's slug.")] = None,
    need: Annotated[str | None, typer.Option(help="A need's slug.")] = None,
    state: Annotated[str | None, typer.Option(help="A state's two letters.")] = None,
    buyer: Annotated[str | None, typer.Option(help="Part of a buyer's name.")] = None,
    status: Annotated[Status | None, typer.Option(case_sensitive=False)] = None,
    incumbent: Annotated[str | None, typer.Option(help="Part of a vendor's name.")] = None,
    decides_from: Annotated[str | None, typer.Option(metavar=DAY, help="Next decision on or after this day.")] = None,
    decides_until: Annotated[str | None, typer.Option(metavar=DAY, help="Next decision on or before this day.")] = None,
) -> None:
    """One row a pursuit as of the last analysis, the nearest decision first."""
    from intel_pipeline.exports.pursuits import PURSUIT_COLUMNS, PursuitFilter, pursuit_records

    first, last = (parse_day(day) if day else None for day in (decides_from, decides_until))
    wanted = PursuitFilter(category, need, state, buyer, status, incumbent, first, last)
    with home_database().connect() as conn:
        print_records(PURSUIT_COLUMNS, pursuit_records(conn, wanted), output_format)


@export.command("sources")
def export_sources(output_format: Format = "jsonl") -> None:
    """One row a source."""
    from intel_pipeline.sources.catalogue import install_catalogue

    with home_database().begin() as conn:
        install_catalogue(conn)
        print_records(tables.SOURCE_COLUMNS, tables.source_records(conn), output_format)


@export.command("vendors")
def export_vendors(output_format: Format = "jsonl") -> None:
    """One row a vendor."""
    from intel_pipeline.vendors.registry import install_vendors

    with home_database().begin() as conn:
        install_vendors(conn)
        print_records(tables.VENDOR_COLUMNS, tables.vendor_records(conn), output_format)


@export.command("buyers")
def export_buyers(output_format: Format = "jsonl") -> None:
    """One row a buyer that a signal names."""
    with home_database().connect() as conn:
        print_records(tables.BUYER_COLUMNS, tables.buyer_records(conn), output_format)


def print_records(columns: Sequence[str], records: Iterable[Mapping[str, Any]], output_format: str) -> None:
    if output_format == "jsonl":
        print_jsonl(records)
    elif output_format == "csv":
        sys.stdout.buffer.writelines(spreadsheets.csv_chunks(columns, records))
    elif sys.stdout.isatty():
        raise UserError("XLSX is not text. Send it to a file: add `> export.xlsx`.")
    else:
        spreadsheets.write_xlsx(columns, records, sys.stdout.buffer)

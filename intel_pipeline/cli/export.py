"""`intel export`."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from intel_pipeline.cli.common import home_database, parse_day, print_jsonl
from intel_pipeline.errors import UserError
from intel_pipeline.exports import spreadsheets, tables
from intel_pipeline.records import Route, SignalType, Status

if TYPE_CHECKING:
    from intel_pipeline.exports.contracts import ContractFilter

app = typer.Typer()
export = typer.Typer(no_args_is_help=True, help="Print everything stored, relevant or not.")
app.add_typer(export, name="export")

Format = Annotated[Literal["jsonl", "csv", "xlsx"], typer.Option("--format", case_sensitive=False)]
DAY = "YYYY-MM-DD"
Category = Annotated[str | None, typer.Option(help="A category's slug or name.")]
State = Annotated[str | None, typer.Option(help="A state's name or two letters.")]
EndsFrom = Annotated[str | None, typer.Option(metavar=DAY, help="Ends on or after this day, or in this year or later.")]
EndsTo = Annotated[str | None, typer.Option(metavar=DAY, help="Ends on or before this day, or by this year's end.")]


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


@export.command("contracts")
def export_contracts(
    output_format: Format = "jsonl",
    category: Category = None,
    need: Annotated[str | None, typer.Option(help="A need's slug or name.")] = None,
    state: State = None,
    vendor: Annotated[str | None, typer.Option(help="Any name of the vendor or the maker, or part of one.")] = None,
    buyer: Annotated[str | None, typer.Option(help="A buyer's id, or part of its name.")] = None,
    route: Annotated[Route | None, typer.Option(case_sensitive=False)] = None,
    ends_from: EndsFrom = None,
    ends_to: EndsTo = None,
) -> None:
    """One row a contract, as of the last analysis: newest first, or soonest first for a range of ends."""
    from intel_pipeline.exports.contracts import CONTRACT_COLUMNS, contract_records

    wanted = contract_filter(
        ends_from, ends_to, category=category, need=need, state=state, vendor=vendor, buyer=buyer, route=route
    )
    with home_database().connect() as conn:
        print_records(CONTRACT_COLUMNS, contract_records(conn, wanted), output_format)


def contract_filter(ends_from: str | None, ends_to: str | None, **others: Any) -> "ContractFilter":
    from intel_pipeline.exports.contracts import ContractFilter

    first, last = (
        parse_day(f"{text}-{in_year}" if text.isdigit() and len(text) == 4 else text) if text else None
        for text, in_year in ((ends_from, "01-01"), (ends_to, "12-31"))
    )
    return ContractFilter(ends_from=first, ends_to=last, **others)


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

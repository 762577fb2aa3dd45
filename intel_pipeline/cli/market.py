"""`intel market`, and the filters that it shares with `intel export contracts`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from intel_pipeline.cli.common import home_database, print_table, say
from intel_pipeline.cli.export import Category, EndsFrom, EndsTo, State, contract_filter, print_records
from intel_pipeline.clock import today

if TYPE_CHECKING:
    from intel_pipeline.market.model import Contract

app = typer.Typer()


@app.command()
def market(
    need: Annotated[str | None, typer.Argument(help="A need's slug or name. Default: one row for each need.")] = None,
    category: Category = None,
    state: State = None,
    ends_from: EndsFrom = None,
    ends_to: EndsTo = None,
    output_format: Annotated[
        Literal["table", "jsonl", "csv", "xlsx"], typer.Option("--format", case_sensitive=False)
    ] = "table",
) -> None:
    """Who holds each need, what buyers paid, by which routes, and what ends."""
    from intel_pipeline.exports.market import MARKET_COLUMNS, contracts_by_need, market_records

    wanted = contract_filter(ends_from, ends_to, category=category, need=need, state=state)
    with home_database().connect() as conn:
        records = list(market_records(conn, wanted, today()))
        if output_format != "table":
            print_records(MARKET_COLUMNS, records, output_format)
        elif not records:
            say("No contract matches. `intel analyze` makes contracts from what was collected or imported.")
        elif need:
            (contracts,) = contracts_by_need(conn, wanted).values()
            _print_need(records[0]["name"], contracts, are_ends_chosen=bool(ends_from or ends_to))
        else:
            headers = (
                "need",
                "contracts",
                "buyers",
                "most buyers",
                "median a year",
                "median contract",
                "end in a year",
            )
            print_table(headers, map(_overview, records))


def _overview(record: Mapping[str, Any]) -> tuple[Any, ...]:
    leader = f"{record['leader']} ({record['leader_share']:.0%})" if record["leader"] else None
    medians = (
        f"${record[f'{basis}_median_usd']:,.0f} (of {record[f'{basis}_count']})" if record[f"{basis}_count"] else None
        for basis in ("yearly", "total")
    )
    return record["need"], record["contracts"], record["buyers"], leader, *medians, record["ending_in_a_year"]


def _print_need(name: str, contracts: "list[Contract]", are_ends_chosen: bool) -> None:
    from intel_pipeline.exports.market import YEAR
    from intel_pipeline.market.shares import ending, market_of
    from intel_pipeline.text.wording import counted

    found = market_of(contracts, today())
    prices = {
        "a year": found.yearly,
        **{f"a year: {size}": paid for size, paid in found.yearly_by_size.items()},
        "whole contract": found.total,
        **{
            f"whole contract: {key}": paid for key, paid in (*found.total_by_size.items(), *found.total_by_year.items())
        },
    }
    ends = contracts if are_ends_chosen else ending(contracts, today(), today() + YEAR)
    tables: dict[tuple[str, ...], list[tuple[Any, ...]]] = {
        ("held by", "share", "buyers"): [(one.name, f"{one.share:.0%}", one.buyers) for one in found.holders],
        ("paid", "median", "lowest", "highest", "contracts"): [
            (basis, *(f"${amount:,.0f}" for amount in (paid.median, paid.low, paid.high)), paid.count)
            for basis, paid in prices.items()
            if paid
        ],
        ("route", "contracts"): list(found.routes.items()),
        ("replaced", "by", "buyer", "on"): [
            (one.holder, one.replaced_by, one.buyer_name, one.replaced_on) for one in found.replaced
        ],
        ("ends", "buyer", "vendor", "product"): [
            (one.ends_on, one.buyer_name, one.vendor, one.product) for one in ends
        ],
    }
    typer.echo(f"{name}: {counted(found.contracts, 'contract')} of {counted(found.buyers, 'government')}")
    for headers, rows in tables.items():
        if rows:
            typer.echo()
            print_table(headers, rows)

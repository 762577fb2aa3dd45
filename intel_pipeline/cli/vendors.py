"""`intel vendors`."""

from pathlib import Path
from typing import Annotated

import typer

from intel_pipeline.cli.common import before_each_command, home_database, print_table, say
from intel_pipeline.vendors.model import Depth, Kind, Status
from intel_pipeline.vendors.registry import install_vendors, list_vendors

app = typer.Typer()
vendors = typer.Typer(no_args_is_help=True, help="See and extend the registry of who sells what.")
app.add_typer(vendors, name="vendors")


def _with_bundled_vendors() -> None:
    with home_database().begin() as conn:
        install_vendors(conn)


@vendors.command("list")
def list_command(kind: Annotated[Kind | None, typer.Option(case_sensitive=False)] = None) -> None:
    """Show the registry."""
    with home_database().connect() as conn:
        found = [vendor for vendor in list_vendors(conn) if kind in (None, vendor.kind)]
    rows = [
        (
            one.name,
            one.kind + ", portfolio" * one.portfolio,
            one.depth,
            one.status,
            one.website,
            ", ".join(one.categories),
        )
        for one in found
    ]
    print_table(["name", "kind", "depth", "status", "website", "categories"], rows)


@vendors.command()
def add(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    address: Annotated[str | None, typer.Argument(metavar="[WEBSITE]")] = None,
    website: Annotated[str | None, typer.Option("--website", "--url", help="The same, as an option.")] = None,
    kind: Annotated[Kind | None, typer.Option(case_sensitive=False, help="Default: competitor.")] = None,
    depth: Annotated[
        Depth | None, typer.Option(case_sensitive=False, help="How much of its site is watched. Default: deep.")
    ] = None,
    status: Annotated[Status | None, typer.Option(case_sensitive=False)] = None,
    capabilities: Annotated[str | None, typer.Option(help="What it sells. Default: read from its home page.")] = None,
    portfolio: Annotated[bool, typer.Option("--portfolio", help="It is one of our startups.")] = False,
) -> None:
    """Add a vendor and watch its site, or change one that is known."""
    from intel_pipeline.vendors.entry import enter_vendor

    facts = {
        "website": website or address,
        "kind": kind,
        "depth": depth,
        "status": status,
        "capabilities": capabilities,
    }
    defaults = {"kind": "startup", "depth": "light"} if portfolio else {"kind": "competitor", "depth": "deep"}
    with home_database().begin() as conn:
        vendor, is_new = enter_vendor(conn, name, facts | {"portfolio": portfolio or None}, defaults, watched=True)
    watching = f" Its site is read every week, as the source vendor-{vendor.id}." if vendor.website else ""
    typer.echo(f"{'Added' if is_new else 'Changed'} {vendor.name} ({vendor.kind}, {vendor.depth}).{watching}")


@vendors.command("import")
def import_command(
    file: Annotated[Path, typer.Argument(help="A CSV, XLSX or JSON table with a column of names.")],
    portfolio: Annotated[
        bool | None,
        typer.Option(
            "--portfolio/--no-portfolio",
            help="Whether these are our startups. Default: yes, unless it gives only figures or other kinds.",
        ),
    ] = None,
) -> None:
    """Add or update vendors from a spreadsheet: a portfolio, or head counts and funding."""
    from intel_pipeline.vendors.sheets import import_vendors

    result = import_vendors(home_database(), file, portfolio)
    for problem in result.problems:
        say(problem)
    typer.echo(f"Read {file.name}: {result.added} added, {result.updated} already known, {result.skipped} skipped.")


before_each_command(vendors, _with_bundled_vendors)

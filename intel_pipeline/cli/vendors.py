"""`intel vendors`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from intel_pipeline.cli.common import before_each_command, home_database, print_table, say
from intel_pipeline.errors import UserError
from intel_pipeline.text.wording import counted
from intel_pipeline.vendors.model import Depth, Kind, Status
from intel_pipeline.vendors.registry import install_vendors, list_vendors

app = typer.Typer()
vendors = typer.Typer(no_args_is_help=True, help="See and extend the registry of who sells what.")
app.add_typer(vendors, name="vendors")


def _of_a_startup(text: str, *flags: str) -> Any:
    return typer.Option(*flags, help=text, metavar="TEXT", rich_help_panel="A startup's profile (an empty text clears)")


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
    capabilities: Annotated[
        str | None, typer.Option("--capabilities", "--sells", help="What it sells. Default: read from its home page.")
    ] = None,
    portfolio: Annotated[bool, typer.Option("--portfolio", help="It is one of our startups.")] = False,
    does_not_sell: Annotated[str | None, _of_a_startup("What it is mistaken for.")] = None,
    territory: Annotated[str | None, _of_a_startup("States, by name or code: 'OR; Washington'.")] = None,
    serves: Annotated[str | None, _of_a_startup("Kinds of government: 'cities; counties'.")] = None,
    population: Annotated[str | None, _of_a_startup("Of the governments that it serves: '10k-250k'.")] = None,
    deal_size: Annotated[str | None, _of_a_startup("Such as '25k-150k' or '$50,000'.")] = None,
    rivals: Annotated[str | None, _of_a_startup("Names, with ; between them.")] = None,
    customers: Annotated[str | None, _of_a_startup("Governments: 'Salem, OR; Marion County, OR'.")] = None,
    cooperatives: Annotated[str | None, _of_a_startup("Cooperative contracts that it holds.")] = None,
    founder_email: Annotated[str | None, _of_a_startup("Where the link to its weekly brief goes.")] = None,
) -> None:
    """Add a vendor and watch its site, or change one that is known. A profile makes it one of our startups."""
    from intel_pipeline.vendors.entry import enter_vendor, read_profile
    from intel_pipeline.vendors.startups import save_profile

    profile = {
        "does_not_sell": does_not_sell,
        "territory": territory,
        "kinds": serves,
        "population": population,
        "deal_size": deal_size,
        "rivals": rivals,
        "customers": customers,
        "cooperatives": cooperatives,
        "founder_email": founder_email,
    }
    typed = {field: text for field, text in profile.items() if text is not None}
    if typed and not portfolio and kind not in (None, "startup"):
        raise UserError(f"Only our startups have a profile. Add --portfolio if this {kind} is one.")
    portfolio = portfolio or bool(typed)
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
        if typed:
            save_profile(conn, vendor.id, read_profile(conn, vendor, typed))
    watching = f" Its site is read every week, as the source vendor-{vendor.id}." if vendor.website else ""
    typer.echo(f"{'Added' if is_new else 'Changed'} {vendor.name} ({vendor.kind}, {vendor.depth}).{watching}")


@vendors.command()
def show(name: Annotated[str, typer.Argument(metavar="STARTUP")]) -> None:
    """Show a startup's profile, as it was read."""
    from intel_pipeline.vendors.startup_fields import LABELS, SHOWN, as_typed
    from intel_pipeline.vendors.startups import get_startup

    with home_database().connect() as conn:
        typed = as_typed(get_startup(conn, name))
    for field in SHOWN:
        typer.echo(f"{LABELS[field]}: {typed[field] or '-'}")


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
    if result.unused:
        say(f"Columns not used: {', '.join(result.unused)}.")
    typer.echo(f"Read {file.name}: {result.added} added, {result.updated} already known, {result.skipped} skipped.")
    if result.unreadable:
        raise UserError(
            f"{counted(result.unreadable, 'startup')} could not be read. Correct the file and import it again."
        )


before_each_command(vendors, _with_bundled_vendors)

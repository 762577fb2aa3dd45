"""`intel demo`."""

import shlex
import shutil
import sys
from datetime import date
from pathlib import Path
from typing import Annotated

import typer
from sqlalchemy import Engine, select

from intel_pipeline import clock
from intel_pipeline.cli.common import DayOption, parse_day, print_table, say
from intel_pipeline.errors import UserError
from intel_pipeline.operations.processes import stop_services
from intel_pipeline.settings import Settings
from intel_pipeline.settings.demo import for_demo
from intel_pipeline.sources.catalogue import IS_DEMO
from intel_pipeline.sources.switch import pause_all
from intel_pipeline.store.database import open_database
from intel_pipeline.store.local_server import LocalServer
from intel_pipeline.store.state import set_state
from intel_pipeline.store.tables.vendors import vendor_changes
from intel_pipeline.vendors.registry import list_vendors

app = typer.Typer()

_MARK = "made-by-intel-demo"
_MOST_NAMED = 12


@app.command("demo")
def demo(
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Real files, each file or subfolder a source.")
    ] = None,
    day: DayOption = None,
) -> None:
    """Run the whole graph on an invented sample, or on a folder of files, and print the digest."""
    from intel_pipeline.orchestration import launch

    as_of = parse_day(day)
    launch.require_partition(as_of)
    if data and not data.is_dir():
        raise UserError(f"{data} is not a folder.")
    settings = for_demo(Settings())
    home = _fresh_home(settings)
    try:
        _run(open_database(settings), data, as_of)
    finally:
        LocalServer(settings).stop()
    intel = shlex.quote(sys.argv[0]) if Path(sys.argv[0]).name == "intel" else "intel"
    typer.echo(f"\nTo see these runs in Dagster's UI, and the console:  INTEL_HOME={shlex.quote(str(home))} {intel} up")
    typer.echo(f"To collect live data into your own home:  {intel} run  (once), or  {intel} up  (every day)")


def _fresh_home(settings: Settings) -> Path:
    home = settings.home
    if home.exists() and any(home.iterdir()):
        if not (home / _MARK).exists():
            raise UserError(
                f"The demo wants the folder {home}, which holds something else. Move it, or set INTEL_HOME."
            )
        stop_services(home)
        LocalServer(settings).stop()
        shutil.rmtree(home)
    home.mkdir(parents=True, exist_ok=True)
    (home / _MARK).touch()
    return home


def _run(db: Engine, data: Path | None, as_of: date) -> None:
    from intel_pipeline.cli.report import build_and_read
    from intel_pipeline.demo.tour import collect_sample
    from intel_pipeline.orchestration import launch

    with db.begin() as conn:
        set_state(conn, IS_DEMO, True)
    launch.prepare_home(db)
    if data:
        _import(db, data)
    else:
        story = collect_sample(db)
        typer.echo("This sample is invented: none of its governments, companies or notices exists.\n")
        typer.echo("\n".join(["SELF-HEALING", *story]))
    with db.begin() as conn:
        pause_all(conn, "this home holds the demo")
        known = {vendor.id for vendor in list_vendors(conn)}
    launch.categorize_waiting(db)
    say("Auditing, learning and analysing")
    launch.materialize(db, ["source_health"], clock.today().isoformat())
    launch.run_job(db, "improve", clock.week_start(as_of).isoformat())
    if clock.week_start(as_of) != (this_week := clock.week_start(clock.today())):  # The vendors' pages are today's.
        launch.materialize(db, ["vendor_entrants", "vendor_changes"], this_week.isoformat())
    _show_supply(db, known)
    digest = build_and_read(db, "daily", as_of)
    build_and_read(db, "weekly", as_of)
    launch.materialize(
        db,
        ["monthly_brief"],
        as_of.replace(day=1).isoformat(),
        {"ops": {"monthly_brief": {"config": {"as_of": as_of.isoformat()}}}},
    )
    typer.echo(f"\n{digest}", nl=False)


def _import(db: Engine, folder: Path) -> None:
    from intel_pipeline.demo.folder import import_folder

    imported = import_folder(db, folder)
    if not any(totals.staged for totals in imported.values()):
        raise UserError(f"No file in {folder} could be imported. `intel import FILE --source SLUG` says why.")
    rows = [
        (
            slug,
            *(f"{count:,}" for count in (one.rows, one.stored, one.merged, one.set_aside.total())),
            f"{min(one.days)} to {max(one.days)}" if one.days else "undated",
        )
        for slug, one in imported.items()
    ]
    print_table(["source", "rows", "stored", "merged", "set aside", "published"], rows)
    typer.echo("Merged: a repeat, a later version, or another notice of a stored signal.")
    typer.echo("In the demo's home, `intel signals set-aside SOURCE` prints the rows set aside.")
    for slug, totals in imported.items():
        for reason, count in (+totals.set_aside).most_common():
            typer.echo(f"Set aside in {slug}, {count:,}: {reason}")
    for problem in (problem for totals in imported.values() for problem in totals.problems):
        say(f"Not imported: {problem}")


def _show_supply(db: Engine, known: set[str]) -> None:
    with db.connect() as conn:
        entrants = [vendor for vendor in list_vendors(conn) if vendor.id not in known]
        changes = conn.scalars(select(vendor_changes.c.summary).order_by(vendor_changes.c.relevance.desc())).all()
    lines = [f"{vendor.name} ({vendor.kind}): {vendor.capabilities.partition('. ')[0][:100]}" for vendor in entrants]
    for heading, found in (("VENDOR ENTRANTS", lines), ("VENDOR CHANGES", changes)):
        more = [f"and {len(found) - _MOST_NAMED} more"] if len(found) > _MOST_NAMED else []
        typer.echo("\n".join(["", heading, *(found[:_MOST_NAMED] or ["None."]), *more]))

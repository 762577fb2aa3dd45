"""`intel backup`, `restore`, `migrate`, `erase` and `prune`."""

from pathlib import Path
from typing import Annotated

import typer

from intel_pipeline import clock
from intel_pipeline.cli.common import home_database, say
from intel_pipeline.operations.processes import stop_services
from intel_pipeline.settings import Settings
from intel_pipeline.store import schema
from intel_pipeline.store.database import open_database, open_unchecked

app = typer.Typer()


@app.command("backup")
def backup(file: Annotated[Path | None, typer.Argument(help="Default: intel-<time>.backup, here.")] = None) -> None:
    """Write everything stored to one file, Dagster's runs and schedules included."""
    from intel_pipeline.operations.backup import back_up

    name = f"intel-{clock.now():%Y%m%d-%H%M%S}.backup"
    target = file / name if file and file.is_dir() else file or Path(name)
    back_up(Settings(), target)
    typer.echo(target)


@app.command("restore")
def restore(
    file: Annotated[Path, typer.Argument(help="A file made by `intel backup`.")],
    replace: Annotated[bool, typer.Option("--replace", "--force", help="Overwrite a home that holds data.")] = False,
) -> None:
    """Put a backup back. Sending stays off until `intel deliveries resume`."""
    from intel_pipeline.operations import backup

    backup.restore(Settings(), file, replace)
    typer.echo("Restored. Sending is off until you run `intel deliveries resume`.")


@app.command("migrate")
def migrate() -> None:
    """Bring the database, and Dagster's own, up to this version. Stops this home's services first."""
    settings = Settings()
    if stop_services(settings.home):
        say("Stopped the services. `intel up` starts them again.")
    before = schema.migrate(open_unchecked(settings))
    from intel_pipeline.orchestration.instance import open_instance
    from intel_pipeline.orchestration.launch import prepare_home

    db = open_database(settings)
    open_instance(db).upgrade()
    prepare_home(db)
    newest = schema.revisions()[-1]
    typer.echo(
        f"The database is at revision {newest}" + (f"; it was at {before}." if before and before != newest else ".")
    )


@app.command("erase")
def erase(
    terms: Annotated[
        list[str],
        typer.Argument(metavar="DETAIL...", help="Full names, e-mail addresses or phone numbers, each in quotes."),
    ],
) -> None:
    """Erase a person's details everywhere, raw bodies included, and from whatever is collected later."""
    from intel_pipeline.operations.erase import erase
    from intel_pipeline.orchestration.launch import categorize_waiting

    db = home_database()
    erased = erase(db, terms)
    categorize_waiting(db)
    typer.echo(
        f"Erased from {erased.rows:,} rows and {erased.bodies:,} raw bodies. Earlier backups and sent "
        f"messages still hold them."
    )


@app.command("prune")
def prune() -> None:
    """Delete expired raw bodies, fingerprints and caches now, as the 04:00 UTC schedule does."""
    from intel_pipeline.orchestration import launch, upkeep

    launch.run_job(home_database(), upkeep.prune_job.name)
    typer.echo("Pruned.")

"""`intel doctor`."""

import typer

from intel_pipeline.errors import UserError
from intel_pipeline.settings import Settings

app = typer.Typer()


@app.command("doctor")
def doctor() -> None:
    """Check the database, models, browser, keys and switches, and say how to mend each."""
    from intel_pipeline.operations.doctor import Check, run_checks

    try:
        checks = run_checks(Settings())
    except UserError as error:
        checks = iter([Check("problem", "settings", str(error))])
    problems = 0
    for check in checks:
        typer.echo(f"{check.state:<8} {check.name:<9} {check.detail}")
        problems += check.state == "problem"
    raise typer.Exit(1 if problems else 0)

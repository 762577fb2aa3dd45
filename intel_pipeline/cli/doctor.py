"""`intel doctor`."""

import typer

from intel_pipeline.logs import scrub

app = typer.Typer()


@app.command("doctor")
def doctor() -> None:
    """Check the database, models, browser, keys and switches, and say how to mend each."""
    from intel_pipeline.operations.doctor import run_checks

    problems = 0
    for check in run_checks():
        typer.echo(f"{check.state:<8} {check.name:<9} {scrub(check.detail)}")
        problems += check.state == "problem"
    raise typer.Exit(1 if problems else 0)

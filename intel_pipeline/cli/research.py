"""`intel research`."""

from typing import Annotated, Literal

import typer
from sqlalchemy import Engine, select

from intel_pipeline.cli.common import home_database, operator, say
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.research import research_requests

app = typer.Typer()


@app.command("research")
def research(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="A topic, a buyer or a place.")],
    wait: Annotated[bool, typer.Option(help="Run it here and print the brief, or leave it to the daemon.")] = True,
    priority: Annotated[Literal["low", "normal", "high"], typer.Option(case_sensitive=False)] = "normal",
) -> None:
    """Ask for a cited brief, such as: intel research "permitting software in Oregon"."""
    from intel_pipeline.research.queue import get_ticket, submit

    db = home_database()
    ticket = submit(db, " ".join(question), operator(), priority)
    if ticket.markdown:
        say(f"Request {ticket.id} is answered from the cache.")
    else:
        place = f"number {ticket.position} in the queue" if ticket.position else "in a run that is under way"
        lines = [f"Request {ticket.id} is {place}. Expected wait: about {ticket.expected_wait_seconds} seconds."]
        lines += [f"Related: {signal['title']} ({signal['buyer'] or 'buyer not named'})" for signal in ticket.related]
        if not wait:
            typer.echo(
                "\n".join([*lines, f"The brief will be at {settings_of(db).console_link(f'/research/{ticket.id}')}"])
            )
            return
        say("\n".join(lines))
        _run_here(db, ticket.id)
    with db.connect() as conn:
        typer.echo(get_ticket(conn, ticket.id).markdown, nl=False)


def _run_here(db: Engine, request_id: int) -> None:
    from intel_pipeline.orchestration import launch
    from intel_pipeline.orchestration.research import JOB_TAG, research_config, research_job

    with db.connect() as conn:
        job_id = conn.execute(
            select(research_requests.c.job_id).where(research_requests.c.id == request_id)
        ).scalar_one()
    launch.run_job(db, research_job.name, run_config=research_config(job_id), tags={JOB_TAG: str(job_id)})

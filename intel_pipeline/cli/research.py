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
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="A plain question, a topic or a buyer.")],
    wait: Annotated[bool, typer.Option(help="Collect what is missing here, or leave that to the daemon.")] = True,
    priority: Annotated[Literal["low", "normal", "high"], typer.Option(case_sensitive=False)] = "normal",
) -> None:
    """Get a cited answer, such as: intel research "Who holds permitting software in Oregon?"."""
    from intel_pipeline.research.queue import get_ticket, submit

    db = home_database()
    ticket = submit(db, " ".join(question), operator(), priority)
    if ticket.status == "done":
        say(f"Request {ticket.id} is answered from {'the cache' if ticket.from_cache else 'what is stored'}.")
    else:
        place = f"number {ticket.position} in the queue" if ticket.position else "in a run that is under way"
        queued = f"Request {ticket.id} is {place}. Expected wait: about {ticket.expected_wait_seconds} seconds."
        if not wait:
            link = settings_of(db).console_link(f"/research/{ticket.id}")
            typer.echo(f"{queued}\nThe brief will be at {link}\n\n{ticket.markdown}", nl=False)
            return
        say(f"From what is stored:\n\n{ticket.markdown}\n{queued}")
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

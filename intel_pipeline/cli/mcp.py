"""`intel mcp`."""

from typing import Annotated

import typer
from sqlalchemy import Engine

from intel_pipeline.errors import NotFound
from intel_pipeline.reads.reader import STAFF, Reader
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline.web.accounts import user_caller

app = typer.Typer()


@app.command("mcp")
def mcp(
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show only what this user may see. Default: everything.")
    ] = None,
) -> None:
    """Serve read-only tools to an AI assistant, by the Model Context Protocol on standard input and output.

    Over HTTP, the console serves the same tools at /mcp to the bearer of a token.
    """
    from intel_pipeline.tools import tool_server

    settings = Settings()

    def admit(_request: None) -> tuple[Engine, Reader]:
        db = open_database(settings)  # Not before the first call: a client gives up on a slow start.
        return db, _reader(db, user) if user is not None else STAFF

    tool_server(admit).run("stdio")


def _reader(db: Engine, user: str) -> Reader:
    with db.connect() as conn:
        if caller := user_caller(conn, user):
            return caller.reader
    raise NotFound(f"There is no user {user!r}. `intel users list` shows them.")

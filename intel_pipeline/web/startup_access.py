"""The startup that a page's address names, for a caller who may see it or change it."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, HTTPException

from intel_pipeline.vendors.startups import Startup, get_startup
from intel_pipeline.web.access import Db, User, require_startup


def path_of(startup_id: str) -> str:
    return f"/startups/{quote(startup_id, safe='')}"


def _seen(db: Db, user: User, startup_id: str) -> Startup:
    require_startup(user, startup_id)
    with db.connect() as conn:
        return get_startup(conn, startup_id)


def _managed(db: Db, user: User, startup_id: str) -> Startup:
    if user.role == "viewer":
        raise HTTPException(403, "Only an admin or the startup's founder may do this.")
    return _seen(db, user, startup_id)


Seen = Annotated[Startup, Depends(_seen)]
Managed = Annotated[Startup, Depends(_managed)]

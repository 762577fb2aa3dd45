"""The steps that set a home up. Each stays the place where its subject is changed later."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from intel_pipeline.errors import FieldError, UserError, about
from intel_pipeline.following.store import count_waiting
from intel_pipeline.following.territory import Territory, choose_territory, governments_in, read_territory
from intel_pipeline.governments.registry import registry_version
from intel_pipeline.governments.updating import is_update_due, why_no_update
from intel_pipeline.sources.catalogue import install_catalogue
from intel_pipeline.sources.connectors import is_fetched
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS, request_analysis
from intel_pipeline.text.wording import counted
from intel_pipeline.vendors.registry import install_vendors
from intel_pipeline.vendors.sheets import import_vendors
from intel_pipeline.vendors.startup_fields import read_startup
from intel_pipeline.vendors.startups import Startup, list_startups
from intel_pipeline.web import accounts, first_run
from intel_pipeline.web.access import Admin, Db, database
from intel_pipeline.web.first_run import StepName
from intel_pipeline.web.pages.startup_profile import Typed, save_typed
from intel_pipeline.web.paging import page_of
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import done, render

router = APIRouter()


def render_step(request: Request, user: accounts.Caller, step: StepName | None, **values: Any) -> Response:
    with database(request).connect() as conn:
        steps, is_guided = first_run.read_steps(conn, user.name), first_run.is_guided(conn)
    current = next((one for one in steps if one.name == step), None)
    return render(request, f"setup_{step or 'steps'}", steps=steps, step=current, is_guided=is_guided, **values)


@router.get("/setup")
def overview(request: Request, user: Admin) -> Response:
    return render_step(request, user, None)


@router.post("/setup/{step}/leave")
def go_on(db: Db, _: Admin, step: StepName) -> Response:
    """A step that is not done is skipped."""
    with db.begin() as conn:
        first_run.skip(conn, step)
        return RedirectResponse(first_run.path_after(conn, step), 303)


@router.post("/setup/finish")
def finish(request: Request, db: Db, _: Admin) -> Response:
    with db.begin() as conn:
        first_run.end_first_run(conn)
    return done(request, "/", "The guide is closed. Every step stays under Setup.")


@router.get("/setup/password")
def password(request: Request, db: Db, user: Admin) -> Response:
    with db.connect() as conn:
        after = first_run.path_after(conn, "password")
    return render_step(request, user, "password", shortest=accounts.SHORTEST_PASSWORD, after=after)


@router.get("/setup/portfolio")
def portfolio(request: Request, db: Db, user: Admin, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        startups = list_startups(conn)
    return render_step(request, user, "portfolio", listed=page_of(startups, page), problems=[])


@router.post("/setup/portfolio")
def add_startup(request: Request, db: Db, _: Admin, typed: Typed) -> Response:
    return done(request, "/setup/portfolio", save_typed(db, None, typed)[1])


@router.post("/setup/portfolio/sheet")
def upload_portfolio(request: Request, db: Db, user: Admin, sheet: UploadFile) -> Response:
    with db.begin() as conn:
        install_vendors(conn)
    with TemporaryDirectory() as folder:
        path = Path(folder, "sheet" + "".join(Path(sheet.filename or "").suffixes[-2:])[-20:])
        with path.open("wb") as file:
            shutil.copyfileobj(sheet.file, file)
        try:
            result = import_vendors(db, path)
        except UserError as error:
            message = str(error).replace(str(path), path.name).replace(path.name, sheet.filename or "The file")
            raise FieldError(sheet=message) from None
    said = f"Read {sheet.filename}: {result.added} added, {result.updated} already known, {result.skipped} skipped."
    if result.unused:
        said += f" Columns not used: {', '.join(result.unused)}."
    is_changed = result.added or result.updated
    with db.begin() as conn:
        if is_changed:
            request_analysis(conn, "an uploaded portfolio")
            said += f" {ANALYSIS_FOLLOWS}"
        startups = list_startups(conn)
    if is_changed and not result.problems:
        return done(request, "/setup/portfolio", said)
    request.state.change = said
    return render_step(request, user, "portfolio", listed=page_of(startups), problems=result.problems, failure=said)


@router.get("/setup/territory")
def territory(request: Request, db: Db, user: Admin) -> Response:
    with db.connect() as conn:
        chosen = read_territory(conn)
        standing = _standing(conn, chosen) if chosen else ""
    return render_step(request, user, "territory", territory=chosen, standing=standing)


@router.post("/setup/territory")
def follow_territory(
    request: Request,
    db: Db,
    user: Admin,
    states: Annotated[str, Form(max_length=2000)] = "",
    least_population: Annotated[str, Form(max_length=50)] = "",
) -> Response:
    if not states.strip(" ,;."):
        raise FieldError(states="Name the states, or write “all”.")
    with about("states"):
        codes = read_startup(Startup("", ""), {"territory": states}).territory
    with about("least_population"):
        least = read_startup(Startup("", ""), {"population_min": least_population}).population_min
    chosen = Territory(list(codes), least or 0, user.name)
    with db.begin() as conn:
        if registry_version(conn) and not governments_in(conn, chosen):
            field = "least_population" if least else "states"
            raise FieldError(**{field: "The registry holds no such government."})
        install_catalogue(conn)  # First, so that a search finds a bundled source to be collected already.
        choose_territory(conn, chosen)
        return done(
            request, first_run.path_after(conn, "territory"), f"The territory is saved. {_standing(conn, chosen)}"
        )


@router.post("/setup/territory/remove")
def remove_territory(request: Request, db: Db, _: Admin) -> Response:
    with db.begin() as conn:
        choose_territory(conn, None)
    return done(request, "/setup/territory", "No territory is followed. The sources that were found stay.")


@router.get("/setup/collect")
def collect(request: Request, db: Db, user: Admin) -> Response:
    with db.begin() as conn:
        install_catalogue(conn)
        install_vendors(conn)
        chosen = read_territory(conn)
        shown = {
            "active": sum(map(is_fetched, list_sources(conn, "active"))),
            "stopped": why_all_stopped(conn),
            "standing": _standing(conn, chosen) if chosen else "",
        }
    return render_step(request, user, "collect", **shown)


def _standing(conn: Connection, chosen: Territory) -> str:
    """What has come of the territory so far."""
    if registry_version(conn):
        held = f"It holds {counted(len(governments_in(conn, chosen)), 'government')}."
        if reason := why_all_stopped(conn):
            return f"{held} None is searched while {reason}."
        waiting = count_waiting(conn)
        return f"{held} {counted(waiting, 'search waits', 'searches wait')} in the background." if waiting else held
    if reason := why_no_update(conn):
        return f"It waits for the registry of governments, which is not downloaded: {reason}."
    if is_update_due(conn):
        return "It waits for the registry of governments. Its download starts within minutes, and the searches follow."
    return "It waits for the registry of governments. A download has begun; if that fails, it is tried again in a day."

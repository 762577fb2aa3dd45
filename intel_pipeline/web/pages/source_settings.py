"""Adding, changing and removing a source, and starting and stopping collection."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel
from sqlalchemy import Engine

from intel_pipeline.days import typed_zone
from intel_pipeline.errors import FieldError, about
from intel_pipeline.governments.places import country_code, state_code
from intel_pipeline.healing.removal import RECORDS_STAY, remove_source
from intel_pipeline.learning.new_sources import add_new_source
from intel_pipeline.sources import switch
from intel_pipeline.sources.describing import change_source, new_source, stated, with_options
from intel_pipeline.sources.requests import request_collection
from intel_pipeline.store.daemon import why_daemon_stopped
from intel_pipeline.text.wording import counted
from intel_pipeline.web.access import Admin, Db
from intel_pipeline.web.forms.refusals import page_of_form
from intel_pipeline.web.rendering import done, failed

router = APIRouter()


class SourceForm(BaseModel):
    url: str = ""
    name: str = ""
    buyer: str = ""
    state: str = ""
    country: str = ""
    timezone: str = ""
    frequency: str = ""
    options: str = ""


class NewSourceForm(SourceForm):
    slug: str
    connector: str


@router.post("/sources")
def add(request: Request, db: Db, user: Admin, form: Annotated[NewSourceForm, Form()]) -> Response:
    config = with_options({}, form.options.splitlines())
    source = new_source(form.slug, form.connector, form.url, config=config, **_described(form))
    with about("url"):
        note = add_new_source(db, source, user.name)
    return done(request, f"/sources/{source.slug}", f"Added {source.slug}. {note or ''}")


@router.post("/sources/{slug}/configure")
def configure(request: Request, db: Db, _: Admin, slug: str, form: Annotated[SourceForm, Form()]) -> Response:
    emptied = {"name": "", "buyer": None, "state": None, "country": None, "timezone": "UTC"}
    changes = emptied | _described(form) | {"url": form.url.strip()}
    with db.begin() as conn:
        change_source(conn, slug, form.options.splitlines(), all_options=True, **changes)
    return done(request, f"/sources/{slug}", "Saved.")


@router.post("/sources/{slug}/remove")
def remove(request: Request, db: Db, user: Admin, slug: str) -> Response:
    with db.begin() as conn:
        remove_source(conn, slug, user.name)
    return done(request, "/sources", f"Removed {slug}. {RECORDS_STAY}")


@router.post("/sources/{slug}/collect")
def collect_one(request: Request, db: Db, _: Admin, slug: str) -> Response:
    return _collect(request, db, slug, f"/sources/{slug}")


@router.post("/collection/now")
def collect_all(request: Request, db: Db, _: Admin) -> Response:
    return _collect(request, db, None, page_of_form(request, "/sources"))


@router.post("/collection/{action}")
def switch_all(request: Request, db: Db, user: Admin, action: Literal["pause", "resume"]) -> Response:
    with db.begin() as conn:
        if action == "pause":
            switch.pause_all(conn, f"paused by {user.name}")
        else:
            switch.resume_all(conn)
        if action == "resume" and (reason := switch.why_all_stopped(conn)):
            return failed(request, "/sources", f"Still no request leaves: {reason}.")
    return done(request, "/sources", f"Collection is {action}d.")


def _collect(request: Request, db: Engine, slug: str | None, back: str) -> Response:
    with db.begin() as conn:
        asked, stopped = counted(request_collection(conn, slug), "source"), why_daemon_stopped(conn)
    if stopped:
        return failed(request, back, f"The collection of {slug or asked} has to wait: {stopped}.")
    return done(request, back, f"The collection of {slug or asked} is queued. What it brings is then analysed.")


def _described(form: SourceForm) -> dict[str, Any]:
    """The fields that were filled in, beside the address and the options."""
    typed = stated(form.model_dump(include={"name", "buyer", "state", "country", "timezone", "frequency"}))
    if "timezone" in typed:
        with about("timezone"):
            typed["timezone"] = typed_zone(typed["timezone"])
    if "country" in typed:
        typed["country"] = country_code(form.country)
        if not typed["country"]:
            raise FieldError(country="Write a country's name or two letters, such as CA.")
    if "state" in typed and typed.get("country", "US") == "US":
        typed["state"] = state_code(form.state)
        if not typed["state"]:
            raise FieldError(state="This is no US state. For a place elsewhere, fill in its country.")
    return typed

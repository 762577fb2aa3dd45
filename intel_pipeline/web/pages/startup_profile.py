"""The form that adds, edits and removes a startup."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy import Connection, Engine

from intel_pipeline import clock
from intel_pipeline.errors import FieldError, UserError
from intel_pipeline.leads.finding import refresh_leads
from intel_pipeline.text.wording import counted
from intel_pipeline.vendors.registry import id_for, vendor_names
from intel_pipeline.vendors.startup_fields import SHOWN, as_typed, read_startup
from intel_pipeline.vendors.startups import Startup, check_profile, remove_startup, save_startup
from intel_pipeline.web.access import Admin, Db, User, open_to_founders
from intel_pipeline.web.rendering import done, render
from intel_pipeline.web.startup_access import Managed, Seen, path_of

Fields = dict[str, str]

router = APIRouter()


async def _typed(request: Request) -> Fields:
    form = await request.form()
    return {name: str(form.get(name, "")) for name in SHOWN}


Typed = Annotated[Fields, Depends(_typed)]


@router.get("/new-startup")
def new_startup(request: Request, _: Admin) -> Response:
    return _form(request, None, {})


@router.post("/new-startup")
def add_startup(request: Request, db: Db, _: Admin, typed: Typed) -> Response:
    return _save(request, db, None, typed)


@router.get("/startups/{startup_id}/profile")
@open_to_founders
def profile(request: Request, startup: Seen) -> Response:
    return _form(request, startup, as_typed(startup))


@router.post("/startups/{startup_id}/profile")
@open_to_founders
def edit_startup(request: Request, db: Db, user: User, startup: Managed, typed: Typed) -> Response:
    """A founder cannot rename it: a refused name would tell which others are in the portfolio."""
    return _save(request, db, startup, typed if user.is_admin else typed | {"name": startup.name})


@router.post("/startups/{startup_id}/remove")
def remove(request: Request, db: Db, _: Admin, startup: Seen) -> Response:
    with db.begin() as conn:
        remove_startup(conn, startup.id)
    return done(request, "/startups", f"{startup.name} is removed.")


def _form(request: Request, startup: Startup | None, typed: Fields) -> Response:
    return render(request, "startup_profile", startup=startup, typed=typed)


def _save(request: Request, db: Engine, before: Startup | None, typed: Fields) -> Response:
    startup, said = save_typed(db, before, typed)
    return done(request, path_of(startup.id), said)


def save_typed(db: Engine, before: Startup | None, typed: Fields) -> tuple[Startup, str]:
    """Stores the startup and finds its leads. Returns it, with the words that say so."""
    startup, errors = _read(before.id if before else "", typed)
    with db.begin() as conn:
        if not (before and before.name == startup.name):
            errors |= _name_errors(conn, startup)
        if errors:
            raise FieldError(**errors)
        startup = save_startup(conn, startup)
    found = counted(len(refresh_leads(db, startup, clock.today())), "lead")
    return startup, f"{startup.name} is saved, and has {found}."


def _read(startup_id: str, typed: Fields) -> tuple[Startup, Fields]:
    """Field by field, so that each fault stands beside its own."""
    startup, errors = Startup(startup_id, ""), {}
    for name, text in typed.items():
        try:
            if "\0" in text:
                raise UserError("This holds a character that cannot be stored.")
            check_profile(changed := read_startup(startup, {name: text}))
            startup = changed
        except UserError as error:
            errors[name] = str(error)
    if not startup.sells.strip():
        errors.setdefault("sells", "Say in a sentence what it sells.")
    return startup, errors


def _name_errors(conn: Connection, startup: Startup) -> Fields:
    """A known vendor may join the portfolio, but a new startup must not overwrite another."""
    if not id_for(startup.name):
        return {"name": "A name needs a letter or a digit."}
    known = vendor_names(conn).resolve(startup.name)
    if known and known.id != startup.id and (known.portfolio or startup.id):
        return {"name": f"That name is taken by the {'startup' if known.portfolio else 'vendor'} {known.name}."}
    return {}

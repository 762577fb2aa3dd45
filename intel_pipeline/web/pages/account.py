"""A user's own password, and signing out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from intel_pipeline.errors import FieldError, UserError, about
from intel_pipeline.web import accounts
from intel_pipeline.web.access import SESSION_COOKIE, Db, User, open_to_founders
from intel_pipeline.web.pages.sign_in import own_page
from intel_pipeline.web.rendering import done, render

router = APIRouter()


@router.get("/account")
@open_to_founders
def account(request: Request, db: Db, user: User) -> Response:
    with db.connect() as conn:
        has_password = accounts.has_password(conn, user.name)
    return render(request, "account", shortest=accounts.SHORTEST_PASSWORD, has_password=has_password)


@router.get("/welcome")
@open_to_founders
def welcome(request: Request, db: Db, user: User) -> Response:
    with db.connect() as conn:
        if accounts.has_password(conn, user.name):
            return RedirectResponse("/account", 303)
    return render(request, "welcome", shortest=accounts.SHORTEST_PASSWORD)


@router.post("/account/password")
@open_to_founders
def set_password(
    request: Request,
    db: Db,
    user: User,
    password: Annotated[str, Form()],
    current: Annotated[str, Form()] = "",
    again: Annotated[str | None, Form()] = None,
    next: Annotated[str, Form()] = "/account",
) -> Response:
    session = request.cookies.get(SESSION_COOKIE, "")
    with db.connect() as conn:
        if accounts.caller_for(conn, "session", session) != user:
            raise UserError("Sign in as a user to set a password. A token cannot.")
        is_change = accounts.has_password(conn, user.name)
    if is_change and not accounts.is_password(db, user.name, current, request.client.host if request.client else ""):
        raise FieldError(current="That is not your current password.")
    if again not in (None, password):
        raise FieldError(again="The two are not the same.")
    with db.begin() as conn, about("password"):
        accounts.set_password(conn, user.name, password, keep_session=session)
    said = "Your password is changed, and your other sessions have ended." if is_change else "Your password is set."
    return done(request, own_page(next), said)


@router.post("/sign-out")
@open_to_founders
def sign_out(request: Request, db: Db) -> Response:
    with db.begin() as conn:
        accounts.sign_out(conn, request.cookies.get(SESSION_COOKIE, ""))
    response = done(request, "/sign-in", "You are signed out.")
    response.delete_cookie(SESSION_COOKIE)
    return response

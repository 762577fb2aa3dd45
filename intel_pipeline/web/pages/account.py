"""A user's own password, and signing out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from intel_pipeline.errors import UserError
from intel_pipeline.web import accounts
from intel_pipeline.web.access import SESSION_COOKIE, Db, User, open_to_founders
from intel_pipeline.web.rendering import done, render

router = APIRouter()


@router.get("/account")
@open_to_founders
def account(request: Request) -> Response:
    return render(request, "account", shortest=accounts.SHORTEST_PASSWORD)


@router.post("/account/password")
@open_to_founders
def set_password(request: Request, db: Db, user: User, password: Annotated[str, Form()]) -> Response:
    session = request.cookies.get(SESSION_COOKIE, "")
    with db.begin() as conn:
        if accounts.caller_for(conn, "session", session) != user:
            raise UserError("Sign in as a user to set a password. A token cannot.")
        accounts.set_password(conn, user.name, password, keep_session=session)
    return done(request, "/account", "Your password is set.")


@router.post("/sign-out")
@open_to_founders
def sign_out(request: Request, db: Db) -> Response:
    with db.begin() as conn:
        accounts.sign_out(conn, request.cookies.get(SESSION_COOKIE, ""))
    response = done(request, "/sign-in", "You are signed out.")
    response.delete_cookie(SESSION_COOKIE)
    return response

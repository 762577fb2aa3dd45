"""Signing in, by password or by a one-time link."""

import re
import secrets
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Engine

from intel_pipeline.store.database import settings_of
from intel_pipeline.web import accounts, first_run
from intel_pipeline.web.access import SESSION_COOKIE, Db, csrf_token, database, require_csrf
from intel_pipeline.web.rendering import render

router = APIRouter()

_FORM_COOKIE = "intel_sign_in"


async def _from_our_form(request: Request) -> None:
    await require_csrf(request, _FORM_COOKIE)


@router.get("/sign-in")
def form(request: Request, next: str = "/") -> Response:
    return _form(request, next)


@router.post("/sign-in", dependencies=[Depends(_from_our_form)])
def with_password(
    request: Request,
    db: Db,
    name: Annotated[str, Form()],
    password: Annotated[str, Form()],
    next: Annotated[str, Form()] = "/",
) -> Response:
    session = accounts.sign_in(db, name, password, request.client.host if request.client else "")
    return _enter(request, session, next) if session else _form(request, next, "That name or password is wrong.")


@router.get("/sign-in/link")
def with_link(request: Request, db: Db, token: str = "") -> Response:
    with db.begin() as conn:
        session = accounts.use_link(conn, token)
    return (
        _enter(request, session, "/")
        if session
        else _form(request, "/", "That link was used, or has expired. Ask for a new one.")
    )


def _form(request: Request, next: str, problem: str = "") -> Response:
    secret = request.cookies.get(_FORM_COOKIE) or secrets.token_urlsafe()
    response = render(request, "sign_in", 401 if problem else 200, next=next, problem=problem, csrf=csrf_token(secret))
    response.set_cookie(_FORM_COOKIE, secret, httponly=True, samesite="lax")
    return response


def own_page(address: str) -> str:
    """A form may say where to go next, but never to another site."""
    return address if re.fullmatch(r"/(?![/\\])[!-~]*", address) else "/"


def _landing(db: Engine, session: str, wanted: str) -> str:
    """A password comes first. Then a new home's admin goes on with its setup, unless they asked for a page."""
    with db.connect() as conn:
        user = accounts.caller_for(conn, "session", session)
        is_guided = user and user.is_admin and first_run.is_guided(conn)
        if user and not accounts.has_password(conn, user.name):
            return "/setup/password" if is_guided else "/welcome"
    return "/setup" if is_guided and wanted == "/" else own_page(wanted)


def _enter(request: Request, session: str, next: str) -> Response:
    response = RedirectResponse(_landing(database(request), session, next), 303)
    secure = request.url.scheme == "https" or settings_of(database(request)).console_link().startswith("https:")
    response.set_cookie(
        SESSION_COOKIE,
        session,
        int(accounts.SESSION_LIFE.total_seconds()),
        secure=secure,
        httponly=True,
        samesite="lax",
    )
    return response

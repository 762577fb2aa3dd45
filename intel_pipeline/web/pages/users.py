"""Users and tokens: adding, changing and removing them."""

from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from sqlalchemy import Connection, Row

from intel_pipeline.errors import FieldError, UserError, about
from intel_pipeline.vendors.startups import get_startup, list_startups
from intel_pipeline.web import accounts
from intel_pipeline.web.access import SESSION_COOKIE, Admin, Db
from intel_pipeline.web.paging import page_of
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import done, render

Kind = Literal["user", "token"]
Typed = Annotated[str, Form(max_length=200)]
Role = Annotated[accounts.Role, Form()]


def _admin_in_person(request: Request, db: Db, admin: Admin) -> None:
    """A token that could make users or tokens would outlive its own revoking."""
    with db.connect() as conn:
        if accounts.caller_for(conn, "session", request.cookies.get(SESSION_COOKIE, "")) != admin:
            raise HTTPException(403, "Sign in as an admin to manage users and tokens. A token cannot.")


router = APIRouter(dependencies=[Depends(_admin_in_person)])


@router.get("/users")
def everyone(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(request, "users", listed=page_of(accounts.list_accounts(conn), page), **_facts(conn))


@router.post("/users/{kind}")
def add(request: Request, db: Db, kind: Kind, name: Typed, role: Role, startup: Typed = "") -> Response:
    with db.begin() as conn:
        startup_id = _startup_for(conn, role, startup)
        with about("name"):
            if kind == "user":
                secret = accounts.sign_in_link(conn, accounts.add_user(conn, name, role, startup_id))
            else:
                secret = accounts.create_token(conn, name, role, startup_id)
    name = name.strip().lower()
    return _show_once(request, kind, name, secret, f"The {kind} {name} is added, as {role}.")


@router.get("/users/{kind}/{name}")
def one(request: Request, db: Db, kind: Kind, name: str) -> Response:
    with db.connect() as conn:
        return render(request, "user", account=accounts.get_account(conn, kind, name), **_facts(conn))


@router.post("/users/{kind}/{name}/role")
def change_role(
    request: Request, db: Db, me: Admin, kind: Kind, name: str, role: Role, startup: Typed = ""
) -> Response:
    with db.begin() as conn:
        account = accounts.get_account(conn, kind, name)
        startup_id = _startup_for(conn, role, "" if account.role == "founder" != role else startup)
        with about("role"):
            accounts.change_role(conn, account, role, startup_id)
    is_shut_out = _is_me(account, me) and role != "admin"
    return done(request, "/account" if is_shut_out else _path(account), f"The role of {name} is now {role}.")


@router.post("/users/user/{name}/slack")
def link_slack(request: Request, db: Db, name: str, member: Typed = "") -> Response:
    with db.begin() as conn:
        account = accounts.get_account(conn, "user", name)
        with about("member"):
            accounts.link_slack(conn, name, member)
    return done(request, _path(account), f"{name} is linked to the Slack member {member.strip().upper()}.")


@router.post("/users/user/{name}/unlink-slack")
def unlink_slack(request: Request, db: Db, name: str) -> Response:
    with db.begin() as conn:
        account = accounts.get_account(conn, "user", name)
        accounts.link_slack(conn, name, None)
    return done(request, _path(account), f"{name} is linked to no Slack member.")


@router.post("/users/{kind}/{name}/renew")
def renew(request: Request, db: Db, me: Admin, kind: Kind, name: str) -> Response:
    """A new secret in place of a lost one."""
    with db.begin() as conn:
        account = accounts.get_account(conn, kind, name)
        if _is_me(account, me):
            raise UserError("Change your own password under Account, which asks for the current one.")
        if kind == "user":
            accounts.forget_password(conn, name)
            secret, said = accounts.sign_in_link(conn, name), f"The password and sessions of {name} have ended."
        else:
            accounts.revoke_token(conn, name)
            secret = accounts.create_token(conn, name, account.role, account.startup_id)
            said = f"The earlier secret of {name} no longer works."
    return _show_once(request, kind, name, secret, said)


@router.post("/users/{kind}/{name}/remove")
def remove(request: Request, db: Db, me: Admin, kind: Kind, name: str) -> Response:
    with db.begin() as conn:
        account = accounts.get_account(conn, kind, name)
        if kind == "token":
            accounts.revoke_token(conn, name)
            return done(request, "/users", f"The token {name} is revoked.")
        accounts.require_other_admin(conn, name)
        accounts.remove_user(conn, name)
        has_token = any(other.name == name for other in accounts.list_accounts(conn))
    said = f"{name} is removed, and signed out everywhere." + f" The token {name} still works." * has_token
    return done(request, "/sign-in" if _is_me(account, me) else "/users", said)


def _facts(conn: Connection) -> dict[str, object]:
    return {
        "startups": list_startups(conn),
        "signed_in": accounts.last_sign_ins(conn),
        "on_slack": accounts.linked_to_slack(conn),
    }


def _startup_for(conn: Connection, role: accounts.Role, startup: str) -> str | None:
    if role == "founder" and not startup:
        raise FieldError(startup="Choose the founder's startup.")
    if startup and role != "founder":
        raise FieldError(startup=f"Only a founder is tied to a startup: the role {role} sees them all.")
    with about("startup"):
        return get_startup(conn, startup).id if startup else None


def _show_once(request: Request, kind: Kind, name: str, secret: str, said: str) -> Response:
    """With no redirect, which would put the secret into a cookie or an address."""
    request.state.change = said
    return render(request, "secret", kind=kind, name=name, secret=secret, notice=said)


def _is_me(account: Row, me: accounts.Caller) -> bool:
    return (account.kind, account.name) == ("user", me.name)


def _path(account: Row) -> str:
    return f"/users/{account.kind}/{quote(account.name, safe='')}"

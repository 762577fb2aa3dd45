"""The gate in front of every route: who is calling, whether they may, and the record of what they changed."""

import hashlib
import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.routing import iter_route_contexts
from sqlalchemy import Engine
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException as StarletteHTTPException
from starlette.routing import Match

from intel_pipeline.errors import NotFound
from intel_pipeline.web.accounts import Caller, caller_for, log_change

SESSION_COOKIE = "intel_session"
MCP_PATH = "/mcp"  # It is posted to but only reads, and takes a token but no cookie.
SLACK_PATH = "/slack/events"  # It checks Slack's signature itself.
PUBLIC_PATHS = ("/sign-in", "/sign-in/link", "/openapi.json", "/healthz", "/robots.txt", SLACK_PATH)
CALENDAR_PREFIX = "/calendar/"
MAX_BODY_BYTES = 5_000_000
_READS = ("GET", "HEAD")
_OPEN_TO_FOUNDERS = "is_open_to_founders"
_HEADERS = {
    "X-Robots-Tag": "noindex, nofollow",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self' data:; form-action 'self'; "
    "frame-ancestors 'none'; base-uri 'none'",
}

Endpoint = TypeVar("Endpoint")


async def gate(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    """A new route is closed: to strangers until it is listed as public, to founders until it is opened to them."""
    path, db = request.scope["path"], database(request)
    is_public = path in PUBLIC_PATHS or path.startswith(("/static/", CALENDAR_PREFIX))
    request.state.caller = caller = None if is_public else await run_in_threadpool(_identify, request)
    if not (is_public or caller):
        response = _refusal(request)
    elif caller and not caller.sees_internal and not _is_open_to_founders(request):
        response = await run_in_threadpool(_founder_refusal, request)
    elif is_too_large(request):
        response = JSONResponse({"detail": f"Send a Content-Length of at most {MAX_BODY_BYTES:,} bytes."}, 413)
    else:
        response = await proceed(request)
    if caller and request.method not in _READS and path != MCP_PATH and response.status_code < 400:
        await run_in_threadpool(_record, db, caller, f"{request.method} {path} {getattr(request.state, 'change', '')}")
    response.headers.update(_HEADERS | ({} if path.startswith("/static/") else {"Cache-Control": "no-store"}))
    return response


def is_too_large(request: Request) -> bool:
    return "transfer-encoding" in request.headers or int(request.headers.get("content-length") or 0) > MAX_BODY_BYTES


def open_to_founders(endpoint: Endpoint) -> Endpoint:
    """Declares that a route's function, or a mounted app, shows a founder only public records and their own startup."""
    setattr(endpoint, _OPEN_TO_FOUNDERS, True)
    return endpoint


def require_startup(caller: Caller, startup_id: str) -> None:
    """Another's startup is refused like one that does not exist, which keeps the portfolio's names from a founder."""
    if not caller.sees_startup(startup_id):
        raise NotFound("There is no such startup.")


def database(request: Request) -> Engine:
    return request.app.state.db


def csrf_token(secret: str) -> str:
    return hmac.new(secret.encode(errors="replace"), b"csrf", hashlib.sha256).hexdigest()


async def require_csrf(request: Request, cookie: str = SESSION_COOKIE) -> None:
    sent = request.headers.get("x-csrf-token") or str((await request.form()).get("csrf", ""))
    secret = request.cookies.get(cookie)
    if not (secret and hmac.compare_digest(sent.encode(errors="replace"), csrf_token(secret).encode())):
        raise HTTPException(403, "This form has expired. Go back, reload the page and try again.")


async def signed_in(request: Request) -> Caller:
    """A browser sends its cookie unasked, so a change by cookie must also prove that it came from our page."""
    if request.method not in _READS and _bearer(request) is None:
        await require_csrf(request)
    return request.state.caller


async def admin(caller: Annotated[Caller, Depends(signed_in)]) -> Caller:
    if not caller.is_admin:
        raise HTTPException(403, "Only an admin may do this.")
    return caller


Db = Annotated[Engine, Depends(database)]
User = Annotated[Caller, Depends(signed_in)]
Admin = Annotated[Caller, Depends(admin)]


def _bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _identify(request: Request) -> Caller | None:
    token, session = _bearer(request), request.cookies.get(SESSION_COOKIE)
    with database(request).connect() as conn:
        if token is not None:
            return caller_for(conn, "token", token)
        return caller_for(conn, "session", session) if session and request.scope["path"] != MCP_PATH else None


def _refusal(request: Request) -> Response:
    path = request.scope["path"]
    if request.method in _READS and not path.startswith(("/api/", "/metrics", MCP_PATH)) and _bearer(request) is None:
        wanted = f"{quote(path)}?{request.url.query}".removesuffix("?")
        return RedirectResponse(f"/sign-in?next={quote(wanted, safe='/')}", 303)
    if "text/html" in request.headers.get("accept", "") and not path.startswith(("/api/", "/metrics", MCP_PATH)):
        return RedirectResponse("/sign-in", 303)  # A form of a session that has ended.
    return JSONResponse({"detail": "Sign in, or send a bearer token."}, 401, {"WWW-Authenticate": "Bearer"})


def _is_open_to_founders(request: Request) -> bool:
    for route in iter_route_contexts(request.app.routes):
        match, found = route.matches(dict(request.scope))
        if match == Match.FULL:
            return getattr(found.get("endpoint"), _OPEN_TO_FOUNDERS, False)
    return False


def _founder_refusal(request: Request) -> Response:
    """The app's own handler words it, as a page or as JSON."""
    refusal = HTTPException(403, "This is not open to founders.")
    return request.app.exception_handlers[StarletteHTTPException](request, refusal)


def _record(db: Engine, caller: Caller, action: str) -> None:
    with db.begin() as conn:
        log_change(conn, caller.name, action.strip())

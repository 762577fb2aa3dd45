"""Answers refused input with the page that it was typed on, in place of an error page."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl, unquote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from starlette.datastructures import Headers
from starlette.types import Message

from intel_pipeline.web.forms.filling import Refusal, Typed, with_refused_filter, with_refused_form

PAGE_FIELD = "_page"  # The address of the page that a form stands on.
_MOST_FILTERS = 20
_INNER = "intel.inner"


async def keep_form(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    """Middleware. The error handler leaves its refusal in the request's state; its own page is the last resort."""
    if request.method == "POST":
        body = await request.body()  # Kept, so that it can be read again after the route.
        sent = {**request.query_params, **dict(parse_qsl(body.decode(errors="replace")))}
        request.state.page = _ours(sent.get(PAGE_FIELD, ""))
    response = await proceed(request)
    refusal = getattr(request.state, "refusal", None)
    if refusal is None or _INNER in request.scope:
        return response
    page = await (_form_page if request.method == "POST" else _filter_page)(request, refusal)
    return HTMLResponse(page, response.status_code) if page else response


def page_of_form(request: Request, otherwise: str) -> str:
    """Where to go back to, for a form that stands on several pages."""
    return request.state.page or otherwise


def _ours(address: str) -> str:
    return address if re.fullmatch(r"/(?![/\\])[!-~]*", address) else ""


async def _form_page(request: Request, refusal: Refusal) -> str | None:
    typed = Typed([(name, value) for name, value in (await request.form()).multi_items() if isinstance(value, str)])
    address = page_of_form(request, _ours(typed.get(PAGE_FIELD, "")))
    path, _, query = address.partition("?")
    page = await _read(request, unquote(path), query) if address else None
    return page and with_refused_form(page, address, request.scope["path"], typed, refusal)


async def _filter_page(request: Request, refusal: Refusal) -> str | None:
    """Where the refusal names no filter, the one at fault is the one without which the page answers."""
    path, typed = request.scope["path"], Typed(request.query_params.multi_items())
    given = [name for name, value in typed.items() if value]
    if not typed or path.endswith((".csv", ".xlsx")):
        return None
    suspects = [refusal.fields] if refusal.fields else [{name: refusal.message} for name in given[:_MOST_FILTERS]]
    for at_fault in suspects:
        rest = urlencode([(name, value) for name, value in typed.multi_items() if name not in at_fault])
        if page := await _read(request, path, rest):
            return with_refused_filter(page, path, typed, Refusal(refusal.message, at_fault))
    page = await _read(request, path, "")
    return page and with_refused_filter(page, path, typed, refusal)


async def _read(request: Request, path: str, query: str) -> str | None:
    """A page of the app, through its gate, as this visitor sees it. None if it is refused or is not a page."""
    scope = {name: request.scope.get(name) for name in ("type", "asgi", "http_version", "scheme", "server", "client")}
    headers = [(name, value) for name, value in request.scope["headers"] if not name.startswith(b"content-")]
    scope |= {"method": "GET", "path": path, "query_string": query.encode(), "headers": headers, _INNER: True}
    incoming: asyncio.Queue[Message] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request"})
    sent: list[Message] = []

    async def send(message: Message) -> None:
        sent.append(message)

    await request.app(scope, incoming.get, send)
    start, *parts = sent
    if start["status"] != 200 or "text/html" not in Headers(raw=start["headers"]).get("content-type", ""):
        return None
    return b"".join(part.get("body", b"") for part in parts).decode()

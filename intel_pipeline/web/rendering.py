"""Templates, and the few helpers that they use."""

import secrets
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from intel_pipeline import clock
from intel_pipeline.categorize.taxonomy import file_taxonomy
from intel_pipeline.extraction.text import web_url
from intel_pipeline.notify.inbox import unread_count
from intel_pipeline.reports import wording
from intel_pipeline.review.queue import open_counts
from intel_pipeline.store.analysis_requests import waiting_requests
from intel_pipeline.store.database import settings_of
from intel_pipeline.text.wording import capitalised, counted, shortened
from intel_pipeline.web.access import SESSION_COOKIE, csrf_token, database
from intel_pipeline.web.forms.refusals import PAGE_FIELD
from intel_pipeline.web.forms.repeats import VIEW_FIELD
from intel_pipeline.web.own_links import on_this_host

_NOTICE_COOKIE = "intel_notice"
_FAILURE_COOKIE = "intel_failure"


def _day(value: date | str | None) -> str:
    day = date.fromisoformat(value[:10]) if isinstance(value, str) and value else value
    return f"{day.day} {day:%b %Y}" if isinstance(day, date) else "unknown"


def _moment(value: datetime | None) -> str:
    return f"{value.day} {value:%b %Y, %H:%M %Z}" if value else "never"


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
templates.filters.update(
    day=_day,
    moment=_moment,
    web_url=web_url,
    shortened=shortened,
    counted=counted,
    capitalised=capitalised,
    dollars=lambda amount, is_ceiling=False: wording.dollars(amount, is_ceiling) or "unknown",
    words=lambda slug: str(slug or "").replace("_", " ").replace("-", " "),
    stage=lambda stage: wording.STAGE_NAMES.get(stage, stage),
)


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    settings = settings_of(database(request))
    caller, counts = getattr(request.state, "caller", None), {"unread": 0, "review": 0}
    waiting: list[str] = []
    if caller and caller.sees_internal and status < 400:
        with database(request).connect() as conn:
            waiting = list(dict.fromkeys(one.reason for one in waiting_requests(conn)))
            counts = {
                "unread": unread_count(conn, caller.name, alerts=caller.is_admin),
                "review": sum(open_counts(conn).values()),
            }

    def here_with(**changes: Any) -> str:
        return "?" + urlencode(
            {name: value for name, value in (dict(request.query_params) | changes).items() if value not in (None, "")}
        )

    # Read once a page, and only by a page that names a category: the error page must work with a broken taxonomy.
    names = cache(lambda: {category.slug: category.name for category in file_taxonomy(settings)})

    def category_names(slugs: list[str]) -> str:
        return ", ".join(names().get(slug) or slug.replace("-", " ").capitalize() for slug in slugs)

    shared = {
        "visitor": caller,
        "counts": counts,
        "analysis_waits_for": waiting,
        "scheduling": settings.scheduling,
        "path": request.scope["path"],
        "query": request.query_params,
        "here_with": here_with,
        "category_names": category_names,
        "csrf": csrf_token(request.cookies.get(SESSION_COOKIE, "")),
        "form_marks": {VIEW_FIELD: secrets.token_urlsafe(12), PAGE_FIELD: _own_address(request)},
        "notice": _read_notice(request, _NOTICE_COOKIE),
        "failure": _read_notice(request, _FAILURE_COOKIE),
        "dagster": settings.dagster_link,
        "today": clock.today(),
    }
    html = templates.get_template(f"{template}.html").render(shared | values)
    response = HTMLResponse(on_this_host(html, settings), status)
    for cookie in {_NOTICE_COOKIE, _FAILURE_COOKIE} & request.cookies.keys():
        response.delete_cookie(cookie)
    return response


def done(request: Request, path: str, notice: str) -> Response:
    """After a change: go to a page, which says what happened. The change log gets the same words."""
    return _go(request, path, notice, _NOTICE_COOKIE)


def failed(request: Request, path: str, notice: str) -> Response:
    """Like `done`, for what was tried and went wrong, in whole or in part. Refused input raises `UserError` instead."""
    return _go(request, path, notice, _FAILURE_COOKIE)


def _go(request: Request, path: str, notice: str, cookie: str) -> Response:
    """The words travel in a cookie, so that no link can set them."""
    request.state.change = notice
    response = RedirectResponse(path, 303)
    response.set_cookie(cookie, notice[:400].encode().hex(), max_age=60, httponly=True, samesite="strict")
    return response


def _own_address(request: Request) -> str:
    if request.method == "POST":  # A page that answers a form stands in for the page that the form was on.
        return getattr(request.state, "page", "")
    return f"{quote(request.scope['path'])}?{request.query_params}".removesuffix("?")


def _read_notice(request: Request, cookie: str) -> str:
    try:
        return bytes.fromhex(request.cookies.get(cookie, "")).decode()
    except ValueError:
        return ""

"""Assembles the console and the API."""

import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy import Engine, text
from sqlalchemy.exc import DataError, OperationalError
from starlette.exceptions import HTTPException

from intel_pipeline import __version__, embedder
from intel_pipeline.errors import AlreadyDone, FieldError, NotFound, Unstorable, UserError
from intel_pipeline.operations.metrics import for_prometheus
from intel_pipeline.reports.render.html import STYLE
from intel_pipeline.store.database import settings_of
from intel_pipeline.web import api
from intel_pipeline.web.access import MCP_PATH, SLACK_PATH, Db, database, gate, signed_in
from intel_pipeline.web.accounts import TooManyAttempts
from intel_pipeline.web.forms.filling import Refusal
from intel_pipeline.web.forms.refusals import keep_form, page_of_form
from intel_pipeline.web.forms.repeats import AnswerOnce
from intel_pipeline.web.forms.wording import in_plain_words
from intel_pipeline.web.pages import (
    account,
    buyers,
    company_profile,
    connections,
    contracts,
    coverage,
    demand,
    exports,
    incidents,
    insights,
    market,
    operating,
    pursuits,
    research,
    review,
    search,
    setup,
    sign_in,
    signals,
    source_settings,
    sources,
    startup_profile,
    startups,
    today,
    users,
    vendor_profile,
)
from intel_pipeline.web.reads_api import tools_endpoint
from intel_pipeline.web.rendering import done, render
from intel_pipeline.web.slack import listening

log = logging.getLogger(__name__)


def create_app(db: Engine) -> FastAPI:
    # The interactive docs load scripts from elsewhere, so they are off.
    app = FastAPI(title="intel-pipeline", version=__version__, docs_url=None, redoc_url=None, lifespan=_running)
    app.state.db, app.state.tools = db, tools_endpoint()
    for middleware in (keep_form, gate, AnswerOnce()):  # The last is the outermost.
        app.middleware("http")(middleware)
    for kind in (UserError, HTTPException, RequestValidationError, DataError, OperationalError, Unstorable):
        app.add_exception_handler(kind, _explain)
    app.include_router(api.router, dependencies=[Depends(signed_in)])
    app.include_router(sign_in.router, include_in_schema=False)
    app.include_router(listening.router, include_in_schema=False)
    app.add_route(MCP_PATH, app.state.tools, include_in_schema=False)
    app.include_router(connections.feed_router, include_in_schema=False)
    for page in (
        exports,  # First, or /buyers/export.csv would name a buyer.
        today,
        startups,
        startup_profile,
        connections,
        insights,
        signals,
        pursuits,
        search,
        market,
        demand,
        contracts,
        buyers,
        coverage,
        review,
        source_settings,  # Before /sources/{slug}/{action}.
        sources,
        incidents,
        operating,
        research,
        account,
        users,
        vendor_profile,
        setup,
        company_profile,
    ):
        app.include_router(page.router, dependencies=[Depends(signed_in)], include_in_schema=False)

    @app.get("/healthz", include_in_schema=False)
    def health(db: Db) -> dict[str, str]:
        with db.connect() as conn:
            conn.execute(text("SELECT 1"))
        return {"status": "ok"}

    @app.get("/metrics", include_in_schema=False)
    def metrics(db: Db) -> Response:
        with db.begin() as conn:
            return PlainTextResponse(for_prometheus(conn), media_type="text/plain; version=0.0.4")

    @app.get("/robots.txt", include_in_schema=False)
    def robots() -> Response:
        return PlainTextResponse("User-agent: *\nDisallow: /\n")

    @app.get("/static/report.css", include_in_schema=False)
    def report_style() -> Response:
        return Response(STYLE, media_type="text/css")

    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app


def serve_console(db: Engine, host: str) -> None:
    threading.Thread(target=_load_model, args=[settings_of(db).embedding_model], daemon=True).start()
    # No access log: a sign-in link's token is in its address.
    uvicorn.run(create_app(db), host=host, port=settings_of(db).console_port, access_log=False, log_level="warning")


@asynccontextmanager
async def _running(app: FastAPI) -> AsyncIterator[None]:
    async with app.state.tools.session_manager.run():
        with listening.to_slack(app):
            yield


def _load_model(name: str) -> None:
    """So that the first search by meaning does not wait for it."""
    with suppress(UserError):
        embedder.embed(name, ["permit software"])


def _explain(request: Request, error: Exception) -> Response:
    status, message = _status_and_message(error)
    scrub = settings_of(database(request)).scrub
    message = scrub(message)
    if request.scope["path"].startswith(("/api/", "/healthz", "/metrics", SLACK_PATH)):
        return JSONResponse({"detail": message}, status)
    if isinstance(error, AlreadyDone):
        return done(request, page_of_form(request, "/"), message)
    if status in (400, 404, 422, 429) and not isinstance(error, HTTPException):
        request.state.refusal = Refusal(message, {name: scrub(text) for name, text in _by_field(error).items()})
    return render(request, "problem", status, message=message)


def _by_field(error: Exception) -> dict[str, str]:
    if isinstance(error, RequestValidationError):
        return {str(one["loc"][1]): in_plain_words(one) for one in error.errors() if len(one["loc"]) > 1}
    return error.fields if isinstance(error, FieldError) else {}


def _status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(
            f"{'.'.join(map(str, problem['loc'][1:]))}: {problem['msg']}" for problem in error.errors()[:10]
        )
    if isinstance(error, TooManyAttempts):
        return 429, str(error)
    if isinstance(error, UserError):
        return 404 if isinstance(error, NotFound) else 400, str(error)
    if isinstance(error, OperationalError):
        return 503, "The database cannot be reached. Try again in a moment."
    if isinstance(error, DataError | Unstorable):
        return 400, "A value is too large, or holds a character that cannot be stored."
    raise error

"""Sources: how they stand, testing, pausing and relearning them, and the watchlist."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import select

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.healing import queries as health
from intel_pipeline.healing.removal import RECORDS_STAY
from intel_pipeline.healing.requests import latest_request, request_relearn
from intel_pipeline.healing.response import resume_source
from intel_pipeline.healing.review import open_question
from intel_pipeline.healing.rollback import roll_back
from intel_pipeline.healing.versions import live_version
from intel_pipeline.learning import watchlist
from intel_pipeline.learning.suggestions import latest_suggestions
from intel_pipeline.signals.normalise import with_buyers_dates
from intel_pipeline.signals.readers import records_by_rules, records_set_aside
from intel_pipeline.sources import overview, registry, switch
from intel_pipeline.sources.connectors import connector_classes, declared_by
from intel_pipeline.sources.options import LEARNED, option_names
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.sources.requests import waiting_collections
from intel_pipeline.sources.trial import try_source
from intel_pipeline.store.daemon import why_daemon_stopped
from intel_pipeline.store.tables.sources import collections
from intel_pipeline.web.access import Admin, Db
from intel_pipeline.web.paging import page_of, query_page
from intel_pipeline.web.parameters import PageNumber, Text
from intel_pipeline.web.rendering import done, failed, render

router = APIRouter()

SHOWN_BYTES = 200_000


@router.get("/sources")
def list_sources(
    request: Request, db: Db, platform: Text = "", q: Text = "", removed: bool = False, page: PageNumber = 1
) -> Response:
    with db.connect() as conn:
        found, stopped = overview.standings(conn, removed), switch.why_all_stopped(conn)
        asked, removed_count = waiting_collections(conn), registry.count_removed(conn)
    shown = page_of(overview.narrowed(found, platform, q), page)
    values = {"platforms": overview.summarise(found), "listed": shown, "stopped": stopped}
    return render(
        request,
        "sources",
        connectors=connector_classes(),
        asked=asked,
        removed=removed,
        removed_count=removed_count,
        **values,
    )


@router.get("/sources/{slug}")
def read_source(request: Request, db: Db, slug: str, page: PageNumber = 1) -> Response:
    return _source_page(request, db, slug, page=page)


@router.post("/sources/{slug}/test")
def test(request: Request, db: Db, _: Admin, slug: str) -> Response:
    with db.connect() as conn:
        source = registry.get_source(conn, slug)
    try:
        tried = [with_buyers_dates(notice, source) for notice in try_source(db, source)]
        return _source_page(request, db, slug, tried=tried)
    except UserError as error:
        return _source_page(request, db, slug, problem=str(error))


@router.post("/sources/{slug}/rollback")
def rollback(
    request: Request, db: Db, user: Admin, slug: str, version: Annotated[int | None, Form()] = None
) -> Response:
    return done(request, f"/sources/{slug}", str(roll_back(db, slug, version, user.name)))


@router.get("/sources/{slug}/set-aside")
def read_set_aside(request: Request, db: Db, slug: str, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        source = registry.get_source(conn, slug)
        listed = query_page(conn, records_set_aside(slug), page)
    return render(request, "set_aside", source=source, listed=listed)


@router.post("/sources/{slug}/{action}")
def act(request: Request, db: Db, user: Admin, slug: str, action: Literal["pause", "resume", "relearn"]) -> Response:
    with db.begin() as conn:
        if action == "pause":
            registry.set_status(conn, slug, "paused", f"paused by {user.name}")
        elif action == "resume":
            resume_source(conn, slug)
        else:
            request_relearn(conn, slug, user.name)
            if stopped := switch.why_stopped(conn, registry.get_source(conn, slug)) or why_daemon_stopped(conn):
                return failed(request, f"/sources/{slug}", f"The relearn was asked for, but {stopped}.")
        status = registry.get_source(conn, slug).status
    told = {
        "pause": "Paused.",
        "resume": "Resumed." if status == "active" else f"It is back as it was: {status.replace('_', ' ')}.",
        "relearn": "A relearn starts within a minute.",
    }
    return done(request, f"/sources/{slug}", told[action])


@router.get("/fetches/{fetch_id}")
def saved_page(request: Request, db: Db, _: Admin, fetch_id: int) -> Response:
    """As text, never as a page. It is not redacted, so only admins see it."""
    with db.connect() as conn:
        reply = saved_reply(conn, fetch_id)
    if reply is None:
        raise NotFound("There is no such saved page. Raw bodies are kept for 90 days.")
    with reply.body:
        return render(request, "fetch", reply=reply, body=reply.stream().read(SHOWN_BYTES).decode(errors="replace"))


@router.get("/watchlist")
def read_watchlist(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        history = watchlist.history(conn)
        return render(
            request,
            "watchlist",
            watched=watchlist.watched(conn),
            suggestions=latest_suggestions(conn),
            changes=page_of(history, page, 30),
            undone_by={one.undoes: one.changed_by for one in history},
        )


@router.post("/watchlist/{action}")
def edit_watchlist(
    request: Request, db: Db, user: Admin, action: Literal["add", "remove"], keyword: Annotated[str, Form()]
) -> Response:
    with db.begin() as conn:
        change = (watchlist.add if action == "add" else watchlist.remove)(conn, keyword, watchlist.Cause(user.name))
    return done(
        request,
        "/watchlist",
        f"{'Added' if action == 'add' else 'Removed'} “{keyword}”." if change else "Nothing had to change.",
    )


@router.post("/watchlist/changes/{change_id}/undo")
def undo_change(request: Request, db: Db, user: Admin, change_id: int) -> Response:
    with db.begin() as conn:
        change = watchlist.undo(conn, change_id, user.name)
    return done(request, "/watchlist", f"The change to “{change.keyword}” is undone.")


def _source_page(
    request: Request, db: Db, slug: str, tried: object = None, problem: str = "", page: int = 1
) -> Response:
    with db.connect() as conn:
        source = registry.get_source(conn, slug)
        recent = select(collections).where(collections.c.source == slug).order_by(collections.c.day.desc())
        values = {
            "health": health.latest_health(conn, slug),
            "incidents": health.list_incidents(conn, slug),
            "versions": health.rule_versions(conn, slug),
            "live": live_version(conn, slug),
            "read": records_by_rules(conn, slug),
            "question": open_question(conn, slug),
            "relearn": latest_request(conn, slug),
            "collections": query_page(conn, recent, page, 14),
            "standing": overview.standing_of(conn, source),
            "asked_at": waiting_collections(conn).get(slug),
            "option_names": option_names(source),
            "records_stay": RECORDS_STAY,
            "is_imported": not declared_by(source).fetches,
        }
    shown = {name: value for name, value in source.config.items() if name not in LEARNED}
    options = "\n".join(
        f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in shown.items()
    )
    return render(request, "source", source=source, options=options, tried=tried, problem=problem, **values)

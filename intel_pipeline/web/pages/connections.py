"""A startup's calendar feed and webhook. A new secret is shown on the answering page, and so in no cookie or log."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import Engine

from intel_pipeline.leads.store import read_leads
from intel_pipeline.outlets import calendar, webhooks
from intel_pipeline.vendors.startups import Startup, get_startup
from intel_pipeline.web.access import CALENDAR_PREFIX, Db, User, open_to_founders
from intel_pipeline.web.rendering import done, render
from intel_pipeline.web.startup_access import Managed, Seen, path_of

router = APIRouter()
feed_router = APIRouter()  # A calendar program cannot sign in: the address is its key.


@feed_router.api_route(CALENDAR_PREFIX + "{secret}.ics", methods=["GET", "HEAD"])
def feed(db: Db, secret: str) -> Response:
    with db.connect() as conn:
        startup = get_startup(conn, calendar.feed_owner(conn, secret))
        return Response(calendar.to_calendar(startup.name, read_leads(conn, startup.id)), media_type="text/calendar")


@router.get("/startups/{startup_id}/connections")
@open_to_founders
def connections(request: Request, db: Db, startup: Seen) -> Response:
    return _page(request, db, startup)


@router.post("/startups/{startup_id}/calendar")
@open_to_founders
def open_feed(request: Request, db: Db, user: User, startup: Managed) -> Response:
    with db.begin() as conn:
        address = calendar.open_feed(conn, startup.id, user.name)
    return _page(request, db, startup, feed_address=address)


@router.post("/startups/{startup_id}/calendar/revoke")
@open_to_founders
def revoke_feed(request: Request, db: Db, startup: Managed) -> Response:
    with db.begin() as conn:
        calendar.revoke_feed(conn, startup.id)
    return done(request, f"{path_of(startup.id)}/connections", "The calendar's address is revoked.")


@router.post("/startups/{startup_id}/webhook")
@open_to_founders
def set_webhook(request: Request, db: Db, user: User, startup: Managed, url: Annotated[str, Form()] = "") -> Response:
    with db.begin() as conn:
        secret = webhooks.set_webhook(conn, startup.id, url, user.name)
    return _page(request, db, startup, signing_secret=secret)


@router.post("/startups/{startup_id}/webhook/remove")
@open_to_founders
def remove_webhook(request: Request, db: Db, startup: Managed) -> Response:
    with db.begin() as conn:
        webhooks.remove_webhook(conn, startup.id)
    return done(request, f"{path_of(startup.id)}/connections", "The webhook is removed.")


def _page(request: Request, db: Engine, startup: Startup, **shown: Any) -> Response:
    with db.connect() as conn:
        state = {
            "feed_opened_at": calendar.feed_opened_at(conn, startup.id),
            "webhook": webhooks.get_webhook(conn, startup.id),
            "delivery": webhooks.latest_delivery(conn, startup.id),
        }
    blank: dict[str, Any] = {"feed_address": None, "signing_secret": None, "typed": {}}
    return render(request, "connections", startup=startup, **state, **blank | shown)

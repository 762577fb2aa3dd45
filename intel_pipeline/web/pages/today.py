"""Today's digest, notifications and the report archive."""

from datetime import date

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from intel_pipeline import clock
from intel_pipeline.errors import NotFound
from intel_pipeline.insights.outcomes import open_follow_ups
from intel_pipeline.insights.queries import latest_day
from intel_pipeline.notify import inbox
from intel_pipeline.reports.model import Kind
from intel_pipeline.reports.standing import still_standing
from intel_pipeline.reports.store import list_reports, load_report
from intel_pipeline.web import lookups
from intel_pipeline.web.access import Db, User, open_to_founders
from intel_pipeline.web.own_links import report_for_console
from intel_pipeline.web.paging import PAGE_SIZE, Listed, fetch_page, page_of
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import done, render

router = APIRouter()


@router.get("/")
@open_to_founders
def today(request: Request, db: Db, user: User) -> Response:
    if not user.sees_internal:
        return RedirectResponse(f"/startups/{user.startup_id}", 303)
    with db.connect() as conn:
        newest = [entry for kind in ("daily", "weekly", "monthly") for entry in list_reports(conn, kind, 1)]
        digest = next((load_report(conn, "daily", entry.day) for entry in newest if entry.kind == "daily"), None)
        standing, left_out = still_standing(conn, digest) if digest else ("", 0)
        alerts = lookups.insights_page(conn, latest_day(conn), "alert", size=5)
        notifications = _notifications(conn, user, 1, 5)
        follow_ups = open_follow_ups(conn, clock.today())
    return render(
        request,
        "today",
        digest=digest,
        digest_html=digest and report_for_console(standing, digest.as_of),
        left_out=left_out,
        newest=newest,
        alerts=alerts,
        notifications=notifications,
        follow_ups=follow_ups,
    )


@router.get("/reports")
def archive(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(request, "reports", listed=page_of(list_reports(conn, None, None), page))


@router.get("/reports/{kind}/{day}")
def report(request: Request, db: Db, kind: Kind, day: date) -> Response:
    with db.connect() as conn:
        if stored := load_report(conn, kind, day):
            return render(request, "report", report=stored, html=report_for_console(stored.html, stored.as_of))
    raise NotFound(f"There is no {kind} report for {day}.")


@router.get("/notifications")
def notifications(request: Request, db: Db, user: User, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(request, "notifications", listed=_notifications(conn, user, page, PAGE_SIZE))


@router.post("/notifications/read")
def mark_read(request: Request, db: Db, user: User) -> Response:
    with db.begin() as conn:
        inbox.mark_read(conn, user.name)
    return done(request, "/notifications", "All are marked as read.")


def _notifications(conn: Connection, user: User, page: int, size: int) -> Listed:
    def fetch(limit: int, offset: int) -> list[inbox.Notification]:
        return inbox.list_notifications(conn, user.name, alerts=user.is_admin, limit=limit, offset=offset)

    return fetch_page(fetch, inbox.count_notifications(conn, user.name, alerts=user.is_admin), page, size)

"""Today's digest, notifications and the report archive."""

from dataclasses import asdict
from datetime import date

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from intel_pipeline import clock
from intel_pipeline.errors import NotFound
from intel_pipeline.insights.outcomes import open_follow_ups
from intel_pipeline.insights.queries import latest_day
from intel_pipeline.notify import inbox
from intel_pipeline.reports.model import Kind
from intel_pipeline.reports.store import list_reports, load_report
from intel_pipeline.web import lookups
from intel_pipeline.web.access import Db, User, open_to_founders
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import PAGE_SIZE, done, one_page, render

router = APIRouter()


@router.get("/")
@open_to_founders
def today(request: Request, db: Db, user: User) -> Response:
    if not user.sees_internal:
        return RedirectResponse(f"/startups/{user.startup_id}", 303)
    with db.connect() as conn:
        newest = [entry for kind in ("daily", "weekly", "monthly") for entry in list_reports(conn, kind, 1)]
        digest = next((load_report(conn, "daily", entry.day) for entry in newest if entry.kind == "daily"), None)
        alerts = lookups.insight_rows(conn, latest_day(conn), "alert", "", "", 5)
        notifications = inbox.list_notifications(conn, user.name, alerts=user.is_admin, limit=5)
        follow_ups = open_follow_ups(conn, clock.today())
    return render(
        request,
        "today",
        digest=digest,
        newest=newest,
        alerts=alerts,
        notifications=notifications,
        follow_ups=follow_ups,
    )


@router.get("/reports")
def archive(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        entries = list_reports(conn, None, page * PAGE_SIZE + 1)[(page - 1) * PAGE_SIZE :]
    return render(request, "reports", **one_page([asdict(entry) for entry in entries], page))


@router.get("/reports/{kind}/{day}")
def report(request: Request, db: Db, kind: Kind, day: date) -> Response:
    with db.connect() as conn:
        if stored := load_report(conn, kind, day):
            return render(request, "report", report=stored)
    raise NotFound(f"There is no {kind} report for {day}.")


@router.get("/notifications")
def notifications(request: Request, db: Db, user: User) -> Response:
    with db.connect() as conn:
        return render(
            request, "notifications", notifications=inbox.list_notifications(conn, user.name, alerts=user.is_admin)
        )


@router.post("/notifications/read")
def mark_read(request: Request, db: Db, user: User) -> Response:
    with db.begin() as conn:
        inbox.mark_read(conn, user.name)
    return done(request, "/notifications", "All are marked as read.")

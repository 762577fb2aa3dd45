"""Incidents: what broke, what was done, and the check of a repair's sample."""

from fastapi import APIRouter, Request, Response

from intel_pipeline.healing import history
from intel_pipeline.healing.events import mark_checked
from intel_pipeline.healing.queries import list_incidents
from intel_pipeline.web.access import Admin, Db, User
from intel_pipeline.web.paging import page_of
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import done, render

router = APIRouter()


@router.get("/incidents")
def list_all(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        unchecked = set(history.awaiting_check(conn))
        found = sorted(list_incidents(conn), key=lambda one: (one.closed_on is not None, one.id not in unchecked))
        listed = page_of(found, page)
        latest = history.latest_events(conn, listed.rows)
    return render(request, "incidents", listed=listed, latest=latest, unchecked=unchecked)


@router.get("/incidents/{incident_id}")
def read_incident(request: Request, db: Db, user: User, incident_id: int, page: PageNumber = 1) -> Response:
    """Saved pages are not redacted, so only admins see them."""
    with db.connect() as conn:
        found = history.read_history(conn, incident_id)
        pages = {"Before": found.before_id, "After": found.after_id} if user.is_admin else {}
        shown = {name: history.saved_text(conn, fetch_id) for name, fetch_id in pages.items()}
    sources = page_of(found.incident.sources, page, 15)
    return render(request, "incident", history=found, incident=found.incident, pages=shown, sources=sources)


@router.post("/incidents/{incident_id}/checked")
def check(request: Request, db: Db, user: Admin, incident_id: int) -> Response:
    with db.begin() as conn:
        history.read_history(conn, incident_id)
        mark_checked(conn, incident_id, user.name)
    return done(request, f"/incidents/{incident_id}", "The sample is marked as right.")

"""The startups, each with its leads, their marks and its briefs."""

from dataclasses import replace
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from intel_pipeline.errors import NotFound
from intel_pipeline.leads.model import KIND_NAMES, MARK_NAMES
from intel_pipeline.leads.store import get_lead, leads_day, mark_lead, read_leads, read_marks, unmark_lead, with_marks
from intel_pipeline.outlets import wording
from intel_pipeline.outlets.brief_store import draft_brief, list_briefs, load_brief
from intel_pipeline.outlets.crm import COLUMNS, Crm, crm_rows
from intel_pipeline.vendors.startups import list_startups
from intel_pipeline.web.access import Db, User, open_to_founders
from intel_pipeline.web.downloads import spreadsheet
from intel_pipeline.web.paging import page_of
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import done, render
from intel_pipeline.web.startup_access import Seen, path_of

LEADS_A_PAGE = 10
_WORDS = {"kinds": KIND_NAMES, "marks": MARK_NAMES, "words": wording}

router = APIRouter()


@router.get("/startups")
@open_to_founders
def startups(request: Request, db: Db, user: User, page: PageNumber = 1) -> Response:
    if user.startup_id:
        return RedirectResponse(path_of(user.startup_id), 303)
    with db.connect() as conn:
        listed = page_of(list_startups(conn), page)
        rows = [(one, read_leads(conn, one.id)) for one in listed.rows]
    return render(request, "startups", listed=replace(listed, rows=rows))


@router.get("/startups/{startup_id}")
@open_to_founders
def startup_page(request: Request, db: Db, startup: Seen, marked: bool = False, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        found_on, markings = leads_day(conn, startup.id), read_marks(conn, startup.id)
        open_leads = read_leads(conn, startup.id)
    leads = with_marks([one.lead for one in markings], markings) if marked else open_leads
    shown = {"listed": page_of(leads, page, LEADS_A_PAGE)}
    totals = {"open_total": len(open_leads), "marked_total": len(markings)}
    return render(request, "startup", startup=startup, marked=marked, found_on=found_on, **shown, **totals, **_WORDS)


@router.get("/startups/{startup_id}/leads/{lead_id}")
@open_to_founders
def lead_page(request: Request, db: Db, startup: Seen, lead_id: str) -> Response:
    with db.connect() as conn:
        lead = get_lead(conn, lead_id, startup.id)
        is_listed = any(one.id == lead.id for one in read_leads(conn, startup.id, closed=True))
    return render(request, "lead", startup=startup, lead=lead, is_listed=is_listed, **_WORDS)


@router.post("/startups/{startup_id}/leads/{lead_id}/mark")
@open_to_founders
def set_mark(
    request: Request,
    db: Db,
    user: User,
    startup: Seen,
    lead_id: str,
    mark: Annotated[str, Form(max_length=50)],
    page: Annotated[int, Form(ge=1)] = 1,
    marked: Annotated[bool, Form()] = False,
) -> Response:
    """The mark `none` takes the lead's mark back."""
    with db.begin() as conn:
        if mark == "none":
            lead = unmark_lead(conn, startup.id, lead_id, user.name)
        else:
            lead = mark_lead(conn, startup.id, lead_id, mark, user.name)
    said = f"is marked {MARK_NAMES[lead.mark].lower()}. Take that back under Marked" if lead.mark else "has no mark now"
    back = f"{path_of(startup.id)}?page={page}{'&marked=true' if marked else ''}"
    return done(request, back, f"{wording.buyer(lead)} {said}.")


@router.get("/startups/{startup_id}/leads.{crm}.csv")
@open_to_founders
def export_leads(db: Db, startup: Seen, crm: Crm) -> Response:
    with db.connect() as conn:
        return spreadsheet(f"leads-{crm}", "csv", COLUMNS[crm], crm_rows(crm, read_leads(conn, startup.id)))


@router.get("/startups/{startup_id}/briefs")
@open_to_founders
def newest_brief(request: Request, db: Db, startup: Seen) -> Response:
    """The one that was sent in the week of its newest leads, or else a draft as of their day."""
    with db.connect() as conn:
        day, briefs = leads_day(conn, startup.id), list_briefs(conn, startup.id)
        brief = load_brief(conn, startup.id, day) if day else None
        if day and not (brief and brief.sent_at):
            brief = draft_brief(conn, startup, day, to_send=True)
    return render(request, "startup_brief", startup=startup, brief=brief, briefs=briefs)


@router.get("/startups/{startup_id}/briefs/{day}")
@open_to_founders
def brief_page(request: Request, db: Db, startup: Seen, day: date) -> Response:
    with db.connect() as conn:
        brief, briefs = load_brief(conn, startup.id, day), list_briefs(conn, startup.id)
    if brief is None:
        raise NotFound(f"There is no brief for the week of {day}.")
    return render(request, "startup_brief", startup=startup, brief=brief, briefs=briefs)

"""Research on demand."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from intel_pipeline import clock
from intel_pipeline.questions.answer import answer
from intel_pipeline.questions.places import Namesakes
from intel_pipeline.questions.printing import printable
from intel_pipeline.reports.model import linked
from intel_pipeline.reports.render.html import to_html
from intel_pipeline.research import queue
from intel_pipeline.store.database import settings_of
from intel_pipeline.web.access import Db, User, open_to_founders
from intel_pipeline.web.paging import fetch_page
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import done, render

router = APIRouter()


@router.get("/research")
def list_requests(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        listed = fetch_page(partial(queue.list_requests, conn), queue.count_requests(conn), page)
    return render(request, "research", listed=listed)


@router.post("/research")
def ask(
    request: Request,
    db: Db,
    user: User,
    question: Annotated[str, Form()],
    priority: Annotated[Literal["low", "normal", "high"], Form()] = "normal",
    buyer_id: Annotated[str, Form()] = "",
) -> Response:
    try:
        ticket = queue.submit(db, question, user.name, priority, buyer_id or None)
    except Namesakes as several:
        asked = {"question": question, "priority": priority, "is_research": True}
        return render(request, "ask", namesake=f"Which {several.name}?", choices=several.choices, **asked)
    news = "Nothing has changed since this was last asked." if ticket.from_cache else "Answered from what is stored."
    return done(request, f"/research/{ticket.id}", news)


@router.get("/ask")
@open_to_founders
def ask_at_once(request: Request, db: Db, user: User, q: str = "", buyer_id: str = "") -> Response:
    """Stores and collects nothing, so a founder may use it."""
    if not q.strip():
        return render(request, "ask", question="")
    found = answer(
        db,
        q,
        day=clock.today(),
        sees_internal=user.sees_internal,
        startup_id=user.startup_id,
        buyer_id=buyer_id or None,
    )
    if found.choices:
        return render(request, "ask", question=q, namesake=found.text, choices=found.choices)
    return render(request, "ask", question=q, html=to_html(linked(printable(found, "Answer"), settings_of(db))))


@router.get("/research/{request_id}")
def read_request(request: Request, db: Db, request_id: int) -> Response:
    with db.connect() as conn:
        return render(request, "brief", ticket=queue.get_ticket(conn, request_id))

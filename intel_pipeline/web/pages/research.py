"""Research on demand."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from intel_pipeline.research import queue
from intel_pipeline.web.access import Db, User
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import PAGE_SIZE, done, one_page, render

router = APIRouter()


@router.get("/research")
def list_requests(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(
            request, "research", **one_page(queue.list_requests(conn, PAGE_SIZE + 1, (page - 1) * PAGE_SIZE), page)
        )


@router.post("/research")
def ask(
    request: Request,
    db: Db,
    user: User,
    question: Annotated[str, Form()],
    priority: Annotated[Literal["low", "normal", "high"], Form()] = "normal",
) -> Response:
    ticket = queue.submit(db, question, user.name, priority)
    return done(
        request,
        f"/research/{ticket.id}",
        "This was asked before, so here is that brief." if ticket.from_cache else "Your request is in.",
    )


@router.get("/research/{request_id}")
def read_request(request: Request, db: Db, request_id: int) -> Response:
    with db.connect() as conn:
        return render(request, "brief", ticket=queue.get_ticket(conn, request_id))

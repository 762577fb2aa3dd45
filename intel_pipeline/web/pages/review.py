"""The one queue of decisions."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from intel_pipeline.decisions import LASTING_APPROVALS, decide, take_back
from intel_pipeline.review.queue import Kind, decided_items, open_counts, open_items
from intel_pipeline.web.access import Admin, Db
from intel_pipeline.web.paging import fetch_page, query_page
from intel_pipeline.web.parameters import Blank, PageNumber
from intel_pipeline.web.rendering import done, render

router = APIRouter()


@router.get("/review")
def queue(request: Request, db: Db, kind: Annotated[Kind | None, Blank] = None, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        kinds = open_counts(conn)
        listed = fetch_page(partial(open_items, conn, kind), kinds.get(kind, 0) if kind else sum(kinds.values()), page)
    return render(request, "review", kinds=kinds, kind=kind, listed=listed)


@router.get("/review/decided")
def decided(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(request, "decided", listed=query_page(conn, decided_items(), page), lasting=LASTING_APPROVALS)


@router.post("/review/decided/{item_id}/reopen")
def reopen(request: Request, db: Db, user: Admin, item_id: int) -> Response:
    item = take_back(db, item_id, user.name)
    return done(request, f"/review?kind={item.kind}", f"Reopened: {item.title}")


@router.post("/review/{item_id}/{decision}")
def answer(
    request: Request,
    db: Db,
    user: Admin,
    item_id: int,
    decision: Literal["approve", "reject"],
    choice: Annotated[str, Form(max_length=300)] = "",
) -> Response:
    item = decide(db, item_id, decision == "approve", user.name, choice=choice)
    return done(request, f"/review?{request.url.query}".removesuffix("?"), f"{item.status.capitalize()}: {item.title}")

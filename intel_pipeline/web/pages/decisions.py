"""What people decided, and the routes that take it back."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, HTTPException, Request, Response

from intel_pipeline.decisions import LASTING_APPROVALS, take_back
from intel_pipeline.errors import about
from intel_pipeline.insights import outcomes
from intel_pipeline.learning.undoing import undo_signal_decision
from intel_pipeline.market.vendor_decisions import merge_vendors, unmerge_vendor
from intel_pipeline.review.queue import decided_items
from intel_pipeline.signals.history import NOTICES, get_decision
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS
from intel_pipeline.web.access import Admin, Db, User
from intel_pipeline.web.paging import page_of, query_page
from intel_pipeline.web.parameters import PageNumber
from intel_pipeline.web.rendering import done, render

router = APIRouter()


@router.get("/dismissed")
def dismissed(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(request, "dismissed", listed=page_of(outcomes.dismissals(conn), page))


@router.post("/insights/{insight_id}/restore")
def restore(request: Request, db: Db, user: User, insight_id: str) -> Response:
    outcome = outcomes.restore(db, insight_id, user.name)
    return done(request, f"/insights/{outcome.insight_id}", f"Restored: {outcome.title}")


@router.post("/signals/decisions/{decision_id}/undo")
def undo(request: Request, db: Db, user: User, decision_id: int) -> Response:
    with db.connect() as conn:
        decision = get_decision(conn, decision_id)
    if (decision.field == NOTICES or decision.review_item_id) and not user.is_admin:
        raise HTTPException(403, "Only an admin may undo an unmerge or an answer in the review queue.")
    return done(request, f"/signals/{undo_signal_decision(db, decision_id, user.name)}", f"Undone. {ANALYSIS_FOLLOWS}")


@router.get("/review/decided")
def decided(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(request, "decided", listed=query_page(conn, decided_items(), page), lasting=LASTING_APPROVALS)


@router.post("/review/decided/{item_id}/reopen")
def reopen(request: Request, db: Db, user: Admin, item_id: int) -> Response:
    item = take_back(db, item_id, user.name)
    return done(request, f"/review?kind={item.kind}", f"Reopened: {item.title}")


@router.post("/vendors/{vendor_id}/merge")
def merge(
    request: Request, db: Db, user: Admin, vendor_id: str, into: Annotated[str, Form(max_length=300)]
) -> Response:
    with about("into"):
        gone, kept = merge_vendors(db, vendor_id, into, user.name)
    return done(request, f"/vendors/{quote(kept.id)}", f"Merged {gone.name} into {kept.name}. {ANALYSIS_FOLLOWS}")


@router.post("/vendors/{vendor_id}/unmerge")
def unmerge(request: Request, db: Db, user: Admin, vendor_id: str) -> Response:
    vendor = unmerge_vendor(db, vendor_id)
    return done(
        request, f"/vendors/{quote(vendor.id)}", f"{vendor.name} is a vendor of its own again. {ANALYSIS_FOLLOWS}"
    )

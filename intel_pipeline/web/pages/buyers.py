"""The list of buyers, a page for each, and what admins decide there."""

from typing import Annotated, get_args
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from intel_pipeline.exports.contracts import ContractFilter
from intel_pipeline.exports.pursuits import PursuitFilter
from intel_pipeline.exports.search import Search
from intel_pipeline.exports.signals import SignalFilter
from intel_pipeline.following import store as following
from intel_pipeline.governments.aliases import resolve_buyer_id
from intel_pipeline.governments.model import Kind
from intel_pipeline.insights.queries import latest_day
from intel_pipeline.signals import buyer_decisions
from intel_pipeline.web import buyer_lookups, lookups
from intel_pipeline.web.access import Admin, Db, User, open_to_founders
from intel_pipeline.web.contract_lookups import first_contracts
from intel_pipeline.web.paging import page_of, query_page
from intel_pipeline.web.parameters import PageNumber, Text
from intel_pipeline.web.rendering import done, render

router = APIRouter()

Field = Annotated[str, Form(max_length=300)]


@router.get("/buyers")
@open_to_founders
def buyers(request: Request, db: Db, user: User, q: Text = "", page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        listed = query_page(conn, buyer_lookups.select_buyers(q, user.sees_internal), page)
    return render(request, "buyers", listed=listed)


@router.get("/buyers/{buyer_id}")
@open_to_founders
def buyer(
    request: Request, db: Db, user: User, buyer_id: str, page: PageNumber = 1, ends_page: PageNumber = 1
) -> Response:
    with db.connect() as conn:
        if (current := buyer_lookups.current_buyer_id(conn, buyer_id, user.sees_internal)) != buyer_id:
            return RedirectResponse(_page(current), 302)  # Not for good: a merge can be undone.
        its = SignalFilter(buyer_id=buyer_id, relevant=True, public_only=not user.sees_internal)
        values = buyer_lookups.profile(conn, buyer_id, user.sees_internal) | {
            "signals": lookups.matching_page(conn, Search(wanted=its), page, 25),
            "contracts": first_contracts(conn, ContractFilter(buyer_id=buyer_id)),
            "pursuits": lookups.pursuits_page(conn, PursuitFilter(buyer_id=buyer_id), size=10),
        }
        if not user.sees_internal:
            return render(request, "buyer", expiries=page_of([]), decisions=[], **values)
        values |= {
            "expiries": lookups.insights_page(
                conn, latest_day(conn), "expiry", buyer_id=buyer_id, page=ends_page, size=25
            ),
            "decisions": buyer_decisions.list_decisions(conn, buyer_id),
            "following": following.following_of(conn, buyer_id),
        }
    return render(request, "buyer", kinds=get_args(Kind), **values)


@router.post("/buyers/{buyer_id}/follow")
def follow(request: Request, db: Db, user: Admin, buyer_id: str, site: Field = "") -> Response:
    with db.begin() as conn:
        following.request(conn, buyer_decisions.find_buyer(conn, buyer_id), user.name, following.typed_website(site))
    return _done(request, db, buyer_id, "The search runs in the background. Its result will show on this page.")


@router.post("/buyers/{buyer_id}/merge")
def merge(request: Request, db: Db, user: Admin, buyer_id: str, into: Field) -> Response:
    return _done(request, db, buyer_id, buyer_decisions.merge_buyers(db, buyer_id, into, user.name))


@router.post("/buyers/{buyer_id}/part")
def part(request: Request, db: Db, user: Admin, buyer_id: str, written: Field, to: Field = "") -> Response:
    return _done(request, db, buyer_id, buyer_decisions.part_buyer(db, buyer_id, written, user.name, to=to))


@router.post("/buyers/{buyer_id}/correct")
def correct(
    request: Request,
    db: Db,
    user: Admin,
    buyer_id: str,
    name: Field = "",
    kind: Field = "",
    population: Field = "",
    website: Field = "",
) -> Response:
    values = {"name": name, "kind": kind, "population": population, "website": website}
    return _done(request, db, buyer_id, buyer_decisions.edit_buyer(db, buyer_id, values, user.name))


@router.post("/buyers/{buyer_id}/decisions/{decision_id}/undo")
def undo(request: Request, db: Db, user: Admin, buyer_id: str, decision_id: int) -> Response:
    return _done(request, db, buyer_id, buyer_decisions.undo_decision(db, decision_id, user.name))


def _done(request: Request, db: Db, buyer_id: str, notice: str) -> Response:
    with db.connect() as conn:
        return done(request, _page(resolve_buyer_id(conn, buyer_id)), notice)


def _page(buyer_id: str) -> str:
    return f"/buyers/{quote(buyer_id, safe='')}"

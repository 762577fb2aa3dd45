"""One search for buyers, vendors, needs, pursuits and signals."""

from functools import partial
from typing import Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from intel_pipeline.exports.pursuits import PursuitFilter, count_pursuits, pursuit_records
from intel_pipeline.exports.search import Search, count_signals, find_signals
from intel_pipeline.exports.signals import SignalFilter
from intel_pipeline.web.access import Db, User, open_to_founders
from intel_pipeline.web.buyer_lookups import select_buyers
from intel_pipeline.web.finding import find_needs, find_vendors, vendor_named
from intel_pipeline.web.paging import fetch_page, page_of, query_page
from intel_pipeline.web.parameters import PageNumber, Text
from intel_pipeline.web.rendering import render

router = APIRouter()

SHOWN = 5


@router.get("/search")
@open_to_founders
def search(request: Request, db: Db, user: User, q: Text = "") -> Response:
    if not (typed := q.strip()):
        return render(request, "search", typed="")
    pursuits = PursuitFilter(words=typed)
    signals = Search(typed, wanted=SignalFilter(relevant=True, public_only=not user.sees_internal))
    everything = Search(typed, wanted=SignalFilter(public_only=not user.sees_internal))
    first = partial(fetch_page, size=SHOWN)
    with db.connect() as conn:
        found = {
            "buyers": query_page(conn, select_buyers(typed, user.sees_internal), size=SHOWN),
            "vendors": page_of(find_vendors(conn, typed, user.sees_internal), size=SHOWN),
            "needs": page_of(find_needs(conn, typed), size=SHOWN),
            "pursuits": first(partial(pursuit_records, conn, pursuits), count_pursuits(conn, pursuits)),
            "signals": first(partial(find_signals, conn, signals), count_signals(conn, signals)),
        }
        with_irrelevant = count_signals(conn, everything)
    return render(request, "search", typed=typed, found=found, with_irrelevant=with_irrelevant)


@router.get("/search/{group}")
@open_to_founders
def search_group(
    request: Request, db: Db, user: User, group: Literal["vendors", "needs"], q: Text = "", page: PageNumber = 1
) -> Response:
    """The other groups have lists of their own that take the same words."""
    typed = q.strip()
    with db.connect() as conn:
        found = find_needs(conn, typed) if group == "needs" else find_vendors(conn, typed, user.sees_internal)
    return render(request, "search_group", typed=typed, group=group, listed=page_of(found, page))


@router.get("/vendor")
def vendor_by_name(db: Db, name: Text = "") -> Response:
    """A vendor that only a notice names has no page, so its name is searched for."""
    with db.connect() as conn:
        found = vendor_named(conn, name) if name.strip() else None
    return RedirectResponse(f"/vendors/{quote(found, safe='')}" if found else f"/search?{urlencode({'q': name})}", 302)

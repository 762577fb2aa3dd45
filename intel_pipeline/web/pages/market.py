"""The market, and a page for each buyer and vendor."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from intel_pipeline.errors import about
from intel_pipeline.exports.contracts import ContractFilter, need_names
from intel_pipeline.insights.queries import analysis_notes, latest_day, measures_on, overview_on
from intel_pipeline.market.vendor_decisions import merge_vendors, merged_into, merged_to, unmerge_vendor
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS
from intel_pipeline.vendors.registry import get_vendor, install_vendors, list_vendors
from intel_pipeline.web import lookups
from intel_pipeline.web.access import Admin, Db
from intel_pipeline.web.contract_lookups import first_contracts
from intel_pipeline.web.paging import page_of, query_page
from intel_pipeline.web.parameters import Day, PageNumber, Text
from intel_pipeline.web.rendering import done, render

router = APIRouter()

MEASURED_DAYS = 30
TOPICS_A_PAGE = 24
# Each state is one tile, roughly where it lies.
STATE_TILES = [
    row.split()
    for row in """AK . . . . . . . . . ME
    . . . . . WI . . . VT NH
    WA ID MT ND MN IL MI . NY MA .
    OR NV WY SD IA IN OH PA NJ CT RI
    CA UT CO NE MO KY WV VA MD DE .
    . AZ NM KS AR TN NC SC DC . .
    . . . OK LA MS AL GA . . .
    HI . . TX . . . . FL . PR""".splitlines()
]


@router.get("/market")
def market(
    request: Request,
    db: Db,
    day: Day = None,
    category_page: PageNumber = 1,
    need_page: PageNumber = 1,
    keyword_page: PageNumber = 1,
) -> Response:
    pages = {"category": category_page, "need": need_page, "keyword": keyword_page}
    with db.connect() as conn:
        analysed = latest_day(conn, day)
        listed = {kind: lookups.insights_page(conn, analysed, kind, size=8) for kind in ("trend", "expiry")}
        overview, notes = (overview_on(conn, analysed), analysis_notes(conn, analysed)) if analysed else ({}, [])
        needs = need_names(conn)
        measures = {
            kind: page_of(measures_on(conn, analysed, MEASURED_DAYS, kind) if analysed else [], page, TOPICS_A_PAGE)
            for kind, page in pages.items()
        }
    shown = {"overview": overview, "notes": notes, "tiles": STATE_TILES, "measures": measures, "days": MEASURED_DAYS}
    return render(request, "market", analysed=analysed, needs=needs, **shown, **listed)


@router.get("/vendors")
def vendors(request: Request, db: Db, q: Text = "", page: PageNumber = 1) -> Response:
    with db.begin() as conn:
        install_vendors(conn)
        return render(request, "vendors", listed=page_of(lookups.vendors_matching(conn, q), page))


@router.get("/vendors/{vendor_id}")
def vendor(request: Request, db: Db, vendor_id: str, page: PageNumber = 1, moves_page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        if kept_id := merged_to(conn, vendor_id):
            return RedirectResponse(f"/vendors/{kept_id}", 302)  # Not for good: a merge can be undone.
        contracts = first_contracts(conn, ContractFilter(vendor_id=vendor_id))
        if contracts.rows and vendor_id not in {one.id for one in list_vendors(conn)}:
            newest = contracts.rows[0]
            name = newest["vendor" if newest["vendor_id"] == vendor_id else "maker"]
            return render(request, "unlisted_vendor", name=name, vendor_id=vendor_id, contracts=contracts)
        values = {
            "contracts": contracts,
            "merged": merged_into(conn, vendor_id),
            "vendor": get_vendor(conn, vendor_id),
            "moves": query_page(conn, lookups.select_moves(vendor_id), moves_page, 25),
            "signals": lookups.signals_naming(conn, vendor_id, page, 25),
        }
    return render(request, "vendor", **values)


@router.post("/vendors/{vendor_id}/merge")
def merge(
    request: Request, db: Db, user: Admin, vendor_id: str, into: Annotated[str, Form(max_length=300)]
) -> Response:
    with about("into"):
        gone, kept = merge_vendors(db, vendor_id, into, user.name)
    return done(request, f"/vendors/{kept.id}", f"Merged {gone.name} into {kept.name}. {ANALYSIS_FOLLOWS}")


@router.post("/vendors/{vendor_id}/unmerge")
def unmerge(request: Request, db: Db, _: Admin, vendor_id: str) -> Response:
    parted = unmerge_vendor(db, vendor_id)
    return done(request, f"/vendors/{parted.id}", f"{parted.name} is a vendor of its own again. {ANALYSIS_FOLLOWS}")


@router.get("/moves")
def moves(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(request, "moves", listed=query_page(conn, lookups.select_moves(), page))

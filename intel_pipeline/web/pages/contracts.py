"""Contracts with their filters and export, and the market for each need."""

from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, Request, Response

from intel_pipeline import clock
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.errors import NotFound
from intel_pipeline.exports.contracts import CONTRACT_COLUMNS, contract_records, end_days, need_names
from intel_pipeline.exports.market import MARKET_COLUMNS, YEAR, contracts_by_need, market_records
from intel_pipeline.market.shares import ending, market_of
from intel_pipeline.web.access import Db, open_to_founders
from intel_pipeline.web.contract_lookups import first_contracts, scope_of
from intel_pipeline.web.downloads import spreadsheet
from intel_pipeline.web.paging import PAGE_SIZE, page_of
from intel_pipeline.web.parameters import PageNumber, WantedContracts
from intel_pipeline.web.pictures import PriceScale, by_month
from intel_pipeline.web.rendering import render

router = APIRouter()


@router.get("/contracts")
@open_to_founders
def contracts(request: Request, db: Db, wanted: WantedContracts, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        listed = first_contracts(conn, wanted, PAGE_SIZE, page)
        scope = scope_of(conn, wanted)
        taxonomy = load_taxonomy(conn)
        ends = end_days(conn, replace(wanted, ends_from=None, ends_to=None))
    today = clock.today()
    next_year = today.replace(year=today.year + 1, month=1, day=1)
    periods = {
        "Within 12 months": (today, today + YEAR),
        f"In {next_year.year}": (next_year, next_year.replace(month=12, day=31)),
    }
    shown = {"months": by_month(ends, today, today + YEAR), "slice": wanted.slice}
    return render(request, "contracts", **shown, contracts=listed, taxonomy=taxonomy, periods=periods, scope=scope)


@router.get("/contracts/export.{kind}")
@open_to_founders
def export_contracts(db: Db, wanted: WantedContracts, kind: Literal["csv", "xlsx"]) -> Response:
    with db.connect() as conn:
        return spreadsheet("contracts", kind, CONTRACT_COLUMNS, contract_records(conn, wanted))


@router.get("/needs")
@open_to_founders
def needs(request: Request, db: Db, wanted: WantedContracts) -> Response:
    with db.connect() as conn:
        rows, taxonomy = list(market_records(conn, wanted, clock.today())), load_taxonomy(conn)
    return render(request, "needs", rows=rows, taxonomy=taxonomy)


@router.get("/needs/export.{kind}")
@open_to_founders
def export_needs(db: Db, wanted: WantedContracts, kind: Literal["csv", "xlsx"]) -> Response:
    with db.connect() as conn:
        return spreadsheet("market", kind, MARKET_COLUMNS, market_records(conn, wanted, clock.today()))


@router.get("/needs/{slug}")
@open_to_founders
def need(request: Request, db: Db, wanted: WantedContracts, slug: str) -> Response:
    with db.connect() as conn:
        if not (name := need_names(conn).get(slug)):
            raise NotFound(f"There is no need {slug!r}.")
        its = contracts_by_need(conn, replace(wanted, need=slug)).get(slug, [])
    today = clock.today()
    soon = ending(its, today, today + YEAR)
    months = by_month((one.ends_on for one in soon), today, today + YEAR)
    shown = {"market": market_of(its, today), "ending": soon, "months": months, "newest": page_of(its, size=10)}
    return render(request, "need", slug=slug, name=name, price_scale=PriceScale, **shown)

"""Filtered lists as spreadsheets. Each takes the filter of its page, and is open to whom its page is."""

from dataclasses import asdict, fields
from typing import Annotated, Literal

from fastapi import APIRouter, Response

from intel_pipeline import clock
from intel_pipeline.coverage.reading import chosen_state, chosen_status, read_coverage
from intel_pipeline.exports.leads import LEAD_COLUMNS, lead_row
from intel_pipeline.exports.tables import BUYER_COLUMNS, INSIGHT_COLUMNS, SOURCE_COLUMNS, VENDOR_COLUMNS
from intel_pipeline.insights.queries import latest_day
from intel_pipeline.leads.store import read_leads, read_marks, with_marks
from intel_pipeline.llm import costs
from intel_pipeline.review.queue import Kind, open_items
from intel_pipeline.sources import overview
from intel_pipeline.web import buyer_lookups, lookups
from intel_pipeline.web.access import Db, User, open_to_founders
from intel_pipeline.web.downloads import spreadsheet
from intel_pipeline.web.parameters import Blank, Day, Text
from intel_pipeline.web.startup_access import Seen

router = APIRouter()

Format = Literal["csv", "xlsx"]
_COVERAGE_COLUMNS = ("id", "name", "state", "population", "status", "reason", "sources")
_REVIEW_COLUMNS = ("id", "kind", "title", "evidence", "created_at")


@router.get("/buyers/export.{format}")
@open_to_founders
def export_buyers(db: Db, user: User, format: Format, q: Text = "") -> Response:
    with db.connect() as conn:
        rows = conn.execute(buyer_lookups.select_buyers(q, user.sees_internal)).mappings()
        return spreadsheet("buyers", format, BUYER_COLUMNS, map(dict, rows))


@router.get("/startups/{startup_id}/export.{format}")
@open_to_founders
def export_leads(db: Db, startup: Seen, format: Format, marked: bool = False) -> Response:
    with db.connect() as conn:
        marks = read_marks(conn, startup.id)
        leads = with_marks([one.lead for one in marks], marks) if marked else read_leads(conn, startup.id)
    return spreadsheet("leads", format, LEAD_COLUMNS, map(lead_row, leads))


@router.get("/insights/export.{format}")
def export_insights(
    db: Db, format: Format, type: Text = "", category: Text = "", state: Text = "", day: Day = None
) -> Response:
    with db.connect() as conn:
        rows = lookups.insight_rows(conn, latest_day(conn, day), type, category, state, None)
    return spreadsheet("insights", format, INSIGHT_COLUMNS, rows)


@router.get("/vendors/export.{format}")
def export_vendors(db: Db, format: Format, q: Text = "") -> Response:
    with db.connect() as conn:
        return spreadsheet("vendors", format, VENDOR_COLUMNS, map(asdict, lookups.vendors_matching(conn, q)))


@router.get("/sources/export.{format}")
def export_sources(db: Db, format: Format, platform: Text = "", q: Text = "", removed: bool = False) -> Response:
    with db.connect() as conn:
        found = overview.narrowed(overview.standings(conn, removed), platform, q)
    rows = (asdict(one.source) | {"condition": one.condition, "reason": one.reason} for one in found)
    return spreadsheet("sources", format, (*SOURCE_COLUMNS, "condition", "reason"), rows)


@router.get("/coverage/export.{format}")
def export_coverage(db: Db, format: Format, state: Text = "", status: Text = "") -> Response:
    with db.connect() as conn:
        entries = read_coverage(conn).among(chosen_state(state), chosen_status(status))
    rows = (one.body._asdict() | one._asdict() for one in entries)
    return spreadsheet("coverage", format, _COVERAGE_COLUMNS, rows)


@router.get("/review/export.{format}")
def export_review(db: Db, format: Format, kind: Annotated[Kind | None, Blank] = None) -> Response:
    with db.connect() as conn:
        return spreadsheet("review", format, _REVIEW_COLUMNS, map(asdict, open_items(conn, kind)))


@router.get("/costs/export.{format}")
def export_costs(db: Db, format: Format, by: costs.Grouping = "day", since: Day = None, until: Day = None) -> Response:
    with db.connect() as conn:
        rows = costs.spend(conn, by, since or clock.today().replace(day=1), until)
    return spreadsheet("costs", format, [field.name for field in fields(costs.Spend)], map(asdict, rows))

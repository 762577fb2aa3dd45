"""The API, under /api/v1. Every list is paged by `limit` and `offset`."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from intel_pipeline import clock
from intel_pipeline.decisions import decide
from intel_pipeline.errors import NotFound
from intel_pipeline.exports import tables
from intel_pipeline.exports.market import market_records
from intel_pipeline.exports.pursuits import PursuitFilter, pursuit_record, pursuit_records
from intel_pipeline.exports.search import find_signals
from intel_pipeline.healing import queries as health
from intel_pipeline.healing.requests import request_relearn
from intel_pipeline.healing.response import resume_source
from intel_pipeline.insights.queries import get_insight, latest_day
from intel_pipeline.learning.corrections import correct
from intel_pipeline.learning.new_sources import add_new_source
from intel_pipeline.llm import costs
from intel_pipeline.notify import inbox
from intel_pipeline.records import Status
from intel_pipeline.reports.issues import decide_opportunity
from intel_pipeline.reports.model import Kind
from intel_pipeline.reports.store import list_reports, load_report
from intel_pipeline.research import queue as research
from intel_pipeline.review import queue as review
from intel_pipeline.signals.intake import InternalSignal, take_in
from intel_pipeline.sources import registry
from intel_pipeline.sources.describing import new_source
from intel_pipeline.store.database import settings_of
from intel_pipeline.vendors.listed import listed_names
from intel_pipeline.vendors.registry import get_vendor
from intel_pipeline.web import lookups
from intel_pipeline.web.access import Admin, Db, User, open_to_founders
from intel_pipeline.web.parameters import Day, SignalSearch, Text, WantedContracts
from intel_pipeline.web.reads_api import add_reads

# The gate checks the token. This only puts it in the description.
router = APIRouter(prefix="/api/v1", dependencies=[Depends(HTTPBearer(auto_error=False))])
add_reads(router)

Record = dict[str, Any]


class Page(BaseModel):
    items: list[Record]
    next: str | None = Field(description="The address of the next page, or null on the last.")


@dataclass
class Paging:
    request: Request
    limit: Annotated[int, Query(ge=1, le=500)] = 50
    offset: Annotated[int, Query(ge=0, le=100_000_000)] = 0

    def of(self, rows: list[Record]) -> Page:
        """`rows` start at the offset, and hold one more than the limit if there is a next page."""
        following = str(self.request.url.include_query_params(offset=self.offset + self.limit))
        return Page(items=rows[: self.limit], next=following if len(rows) > self.limit else None)

    def cut(self, rows: Iterable[Record]) -> Page:
        return self.of(list(rows)[self.offset :])


Paged = Annotated[Paging, Depends()]


class Correction(BaseModel):
    category: str | None = Field(description="A slug, or null for not relevant.")


class Outcome(BaseModel):
    status: Literal["reviewed", "acted_on", "deferred", "dismissed"]
    note: str | None = Field(None, max_length=2000)


class NewSource(BaseModel):
    slug: str
    connector: str
    url: str
    name: str | None = None
    buyer: str | None = None
    state: str | None = None
    timezone: str | None = None
    frequency: str | None = None
    config: Record = {}


class Question(BaseModel):
    question: str
    priority: Literal["low", "normal", "high"] = "normal"


@router.get("/signals")
@open_to_founders
def list_signals(db: Db, search: SignalSearch, paging: Paged) -> Page:
    with db.connect() as conn:
        return paging.of(find_signals(conn, search, paging.limit + 1, paging.offset))


@router.get("/signals/{signal_id}")
@open_to_founders
def read_signal(db: Db, user: User, signal_id: str) -> Record:
    """With its versions. An id from before a merge works too."""
    with db.connect() as conn:
        return lookups.signal_with_history(conn, signal_id, user.sees_internal)


@router.post("/signals/{signal_id}/correction")
def correct_signal(db: Db, user: User, signal_id: str, correction: Correction) -> Record:
    correct(db, signal_id, correction.category, user.name)
    return read_signal(db, user, signal_id)


@router.post("/internal-signals", status_code=201)
def add_internal_signals(
    db: Db,
    _: Admin,
    signals: Annotated[InternalSignal | Annotated[list[InternalSignal], Field(max_length=500)], Body()],
) -> Record:
    """One signal, or up to 500. They are redacted before they are stored."""
    result, ids = take_in(db, signals if isinstance(signals, list) else [signals], listed_names(settings_of(db)))
    return {
        "signal_ids": ids,
        "new": result.new,
        "amended": result.amended,
        "unchanged": result.unchanged,
        "set_aside": result.junk,
    }


@router.get("/insights")
def list_insights(
    db: Db, paging: Paged, day: Day = None, type: Text = "", category: Text = "", state: Text = ""
) -> Page:
    """Those of the last analysed day up to `day`."""
    with db.connect() as conn:
        return paging.of(
            lookups.insight_rows(conn, latest_day(conn, day), type, category, state, paging.limit + 1, paging.offset)
        )


@router.get("/insights/{insight_id}")
def read_insight(db: Db, insight_id: str, day: Day = None) -> Record:
    with db.connect() as conn:
        if insight := get_insight(conn, insight_id, day):
            return asdict(insight)
    raise NotFound(f"There is no insight {insight_id!r}.")


@router.post("/insights/{insight_id}/outcome")
def record_outcome(db: Db, user: User, insight_id: str, outcome: Outcome) -> Record:
    return asdict(decide_opportunity(db, insight_id, outcome.status, user.name, outcome.note)[0])


@router.get("/pursuits")
@open_to_founders
def list_pursuits(
    db: Db,
    paging: Paged,
    category: Text = "",
    need: Text = "",
    state: Text = "",
    buyer: Text = "",
    status: Status | None = None,
    incumbent: Text = "",
    decides_from: Day = None,
    decides_until: Day = None,
) -> Page:
    """The nearest decision first."""
    wanted = PursuitFilter(category, need, state, buyer, status, incumbent, decides_from, decides_until)
    with db.connect() as conn:
        return paging.of(list(pursuit_records(conn, wanted, paging.limit + 1, paging.offset)))


@router.get("/pursuits/{pursuit_id}")
@open_to_founders
def read_pursuit(db: Db, pursuit_id: str) -> Record:
    """An id from before a join works too."""
    with db.connect() as conn:
        return pursuit_record(conn, pursuit_id)


@router.get("/market")
@open_to_founders
def list_needs(db: Db, wanted: WantedContracts, paging: Paged) -> Page:
    """For each need: its holders, prices and routes, from the contracts that match."""
    with db.connect() as conn:
        return paging.cut(market_records(conn, wanted, clock.today()))


@router.get("/vendors")
def list_vendors(db: Db, paging: Paged) -> Page:
    with db.connect() as conn:
        return paging.cut(tables.vendor_records(conn))


@router.get("/vendors/{vendor_id}")
def read_vendor(db: Db, vendor_id: str) -> Record:
    with db.connect() as conn:
        return asdict(get_vendor(conn, vendor_id)) | {
            "changes": [row._asdict() for row in lookups.moves(conn, vendor_id, 100)]
        }


@router.get("/reports")
def list_stored_reports(db: Db, paging: Paged, kind: Kind | None = None) -> Page:
    with db.connect() as conn:
        return paging.cut(map(asdict, list_reports(conn, kind, paging.offset + paging.limit + 1)))


@router.get("/reports/{kind}/{day}")
def read_report(db: Db, kind: Kind, day: date) -> Record:
    with db.connect() as conn:
        if report := load_report(conn, kind, day):
            return {
                name: getattr(report, name) for name in ("kind", "day", "as_of", "title", "markdown", "html", "blocks")
            }
    raise NotFound(f"There is no {kind} report for {day}.")


@router.get("/sources")
def list_sources(db: Db, paging: Paged) -> Page:
    with db.connect() as conn:
        return paging.cut(tables.source_records(conn))


@router.post("/sources", status_code=201)
def add_source(db: Db, user: Admin, source: NewSource) -> Record:
    described = new_source(**source.model_dump())
    return {"note": add_new_source(db, described, user.name)} | read_source(db, described.slug)


@router.get("/sources/{slug}")
def read_source(db: Db, slug: str) -> Record:
    with db.connect() as conn:
        source, latest = registry.get_source(conn, slug), health.latest_health(conn, slug)
        incidents = [asdict(incident) for incident in health.list_incidents(conn, slug)]
    return asdict(source) | {"audit": latest and asdict(latest), "incidents": incidents}


@router.post("/sources/{slug}/pause")
def pause_source(db: Db, user: Admin, slug: str) -> Record:
    with db.begin() as conn:
        registry.set_status(conn, slug, "paused", f"paused by {user.name}")
    return read_source(db, slug)


@router.post("/sources/{slug}/resume")
def resume(db: Db, _: Admin, slug: str) -> Record:
    with db.begin() as conn:
        resume_source(conn, slug)
    return read_source(db, slug)


@router.post("/sources/{slug}/relearn", status_code=202)
def relearn_source(db: Db, user: Admin, slug: str) -> Record:
    """Queues a relearn that skips the cooldown."""
    with db.begin() as conn:
        return {"request_id": request_relearn(conn, slug, user.name), "status": "queued"}


@router.get("/review")
def list_review_items(db: Db, paging: Paged, kind: review.Kind | None = None) -> Page:
    with db.connect() as conn:
        items = review.open_items(conn, kind, paging.limit + 1, paging.offset)
    return paging.of(
        [{"id": item.id, "kind": item.kind, "title": item.title, "evidence": item.evidence} for item in items]
    )


@router.post("/review/{item_id}/{decision}")
def decide_review_item(
    db: Db, user: Admin, item_id: int, decision: Literal["approve", "reject"], choice: Text = ""
) -> Record:
    """`choice` is the id of the buyer that a doubtful name means."""
    item = decide(db, item_id, decision == "approve", user.name, choice=choice)
    return {"id": item.id, "status": item.status}


@router.get("/costs")
def list_costs(db: Db, paging: Paged, by: costs.Grouping = "module", since: Day = None, until: Day = None) -> Page:
    """LLM spend and savings. Default: this month."""
    with db.connect() as conn:
        return paging.cut(map(asdict, costs.spend(conn, by, since or clock.today().replace(day=1), until)))


@router.post("/research", status_code=202)
def ask_for_research(db: Db, user: User, asked: Question) -> research.Ticket:
    """Answers at once from what is stored. Where more can be collected, it adds a place in the queue and a wait."""
    return research.submit(db, asked.question, user.name, asked.priority)


@router.get("/research")
def list_research(db: Db, paging: Paged) -> Page:
    with db.connect() as conn:
        return paging.of(research.list_requests(conn, paging.limit + 1, paging.offset))


@router.get("/research/{request_id}")
def read_research(db: Db, request_id: int) -> research.Ticket:
    with db.connect() as conn:
        return research.get_ticket(conn, request_id)


@router.get("/notifications")
def list_notifications(db: Db, user: User, paging: Paged) -> Page:
    with db.connect() as conn:
        found = inbox.list_notifications(conn, user.name, alerts=user.is_admin, limit=paging.offset + paging.limit + 1)
    return paging.cut(map(asdict, found))

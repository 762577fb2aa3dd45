"""The list of pursuits, the timeline of each, and what admins decide there."""

from typing import Annotated, Any, Literal, get_args
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection, select

from intel_pipeline import clock
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.demand import load_signals
from intel_pipeline.exports.pursuits import (
    PURSUIT_COLUMNS,
    PursuitFilter,
    pursuit_record,
    pursuit_records,
)
from intel_pipeline.market import pursuit_decisions
from intel_pipeline.market.stored_pursuits import resolve_pursuit_id
from intel_pipeline.market.titles import topic_names
from intel_pipeline.records import Status
from intel_pipeline.store.tables.pursuits import pursuit_signals
from intel_pipeline.store.views import visible_signals
from intel_pipeline.web.access import Admin, Db, User, open_to_founders
from intel_pipeline.web.downloads import spreadsheet
from intel_pipeline.web.lookups import pursuits_page
from intel_pipeline.web.parameters import Day, PageNumber, Text
from intel_pipeline.web.rendering import done, render
from intel_pipeline.web.timeline import lay_out, step_of

router = APIRouter()


def _wanted(
    q: Text = "",
    category: Text = "",
    need: Text = "",
    state: Text = "",
    buyer: Text = "",
    status: Text = "",
    incumbent: Text = "",
    decides_from: Day = None,
    decides_until: Day = None,
    buyer_id: Text = "",
) -> PursuitFilter:
    return PursuitFilter(
        category,
        need,
        state.strip(),
        buyer.strip(),
        status,
        incumbent.strip(),
        decides_from,
        decides_until,
        buyer_id,
        words=q.strip(),
    )


Wanted = Annotated[PursuitFilter, Depends(_wanted)]


@router.get("/pursuits")
@open_to_founders
def pursuits(request: Request, db: Db, wanted: Wanted, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        listed, taxonomy = pursuits_page(conn, wanted, page), load_taxonomy(conn)
    return render(request, "pursuits", statuses=get_args(Status), listed=listed, taxonomy=taxonomy)


@router.get("/pursuits/export.{kind}")
@open_to_founders
def export_pursuits(db: Db, wanted: Wanted, kind: Literal["csv", "xlsx"]) -> Response:
    with db.connect() as conn:
        return spreadsheet("pursuits", kind, PURSUIT_COLUMNS, pursuit_records(conn, wanted))


@router.get("/pursuits/{pursuit_id}")
@open_to_founders
def pursuit(request: Request, db: Db, user: User, pursuit_id: str) -> Response:
    with db.connect() as conn:
        found = pursuit_record(conn, pursuit_id)
        if found["id"] != pursuit_id:
            return RedirectResponse(_page(found["id"]), 302)  # Not for good: a join can be undone.
        view = visible_signals(user.sees_internal)
        signals = load_signals(conn, view, view.c.id.in_(found["signal_ids"]), None, characters=0)
        signals.sort(key=lambda one: one.day)
        values = {
            "names": topic_names(load_taxonomy(conn)),
            "others": _joinable(conn, found) if user.is_admin else [],
            "decisions": _decisions(conn, set(found["signal_ids"])) if user.sees_internal else [],
        }
    timeline = lay_out(signals, signals[0].as_of if signals else clock.today(), found["next_decision_on"])
    return render(request, "pursuit", pursuit=found, signals=signals, timeline=timeline, step_of=step_of, **values)


@router.post("/pursuits/{pursuit_id}/join")
def join(
    request: Request, db: Db, user: Admin, pursuit_id: str, other: Annotated[str, Form(max_length=300)]
) -> Response:
    return _done(request, db, pursuit_id, pursuit_decisions.join_pursuits(db, pursuit_id, other, user.name))


@router.post("/pursuits/{pursuit_id}/part")
def part(
    request: Request, db: Db, user: Admin, pursuit_id: str, signal: Annotated[list[str] | None, Form()] = None
) -> Response:
    return _done(request, db, pursuit_id, pursuit_decisions.part_pursuit(db, pursuit_id, signal or [], user.name))


@router.post("/pursuits/{pursuit_id}/decisions/{number}/undo")
def undo(request: Request, db: Db, user: Admin, pursuit_id: str, number: int) -> Response:
    return _done(request, db, pursuit_id, pursuit_decisions.undo_decision(db, number, user.name))


def pursuit_of_signal(conn: Connection, signal_id: str) -> dict[str, Any] | None:
    pursuit_id = conn.scalar(select(pursuit_signals.c.pursuit_id).where(pursuit_signals.c.signal_id == signal_id))
    return pursuit_record(conn, pursuit_id) if pursuit_id else None


def _joinable(conn: Connection, found: dict[str, Any]) -> list[dict[str, Any]]:
    """The buyer's other pursuits, with those of the same category first."""
    its = pursuit_records(conn, PursuitFilter(buyer=found["buyer_id"]))
    others = (one for one in its if one["buyer_id"] == found["buyer_id"] and one["id"] != found["id"])
    return sorted(others, key=lambda one: (set(one["categories"]).isdisjoint(found["categories"]), one["title"]))


def _decisions(conn: Connection, signal_ids: set[str]) -> list[dict[str, Any]]:
    made = pursuit_decisions.list_decisions(conn)
    return [one for one in made if any(not signal_ids.isdisjoint(group) for group in one["groups"])]


def _done(request: Request, db: Db, pursuit_id: str, notice: str) -> Response:
    with db.connect() as conn:
        return done(request, _page(resolve_pursuit_id(conn, pursuit_id)), notice)


def _page(pursuit_id: str) -> str:
    return f"/pursuits/{quote(pursuit_id, safe='')}"

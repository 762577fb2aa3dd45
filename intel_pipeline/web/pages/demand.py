"""The buyers and signals behind a number of the market's page, or of a report's heat map."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from sqlalchemy import Connection

from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.clock import week_start
from intel_pipeline.errors import NotFound
from intel_pipeline.exports.signals import SIGNAL_COLUMNS
from intel_pipeline.insights.overview import Counted
from intel_pipeline.insights.queries import latest_day, overview_on
from intel_pipeline.market.titles import topic_names
from intel_pipeline.reports.counts import kept_count
from intel_pipeline.web import lookups
from intel_pipeline.web.access import Db
from intel_pipeline.web.downloads import spreadsheet
from intel_pipeline.web.parameters import Day, PageNumber, Text
from intel_pipeline.web.rendering import render

router = APIRouter()


@dataclass(frozen=True)
class Asked:
    day: Day = None
    topic: Text = ""
    state: Text = ""
    week: Day = None
    days: Annotated[int, Query(ge=1, le=90)] = 90
    count: Text = ""  # The mark of what a report counted.

    def among(self, conn: Connection, analysed: date | None) -> list[Counted] | None:
        """None if that analysis kept no list."""
        stored = overview_on(conn, analysed).get("counted") if analysed else None
        if analysed is None or stored is None:
            return None
        return [one for one in map(Counted._make, stored) if self._holds(one, analysed)]

    def _holds(self, one: Counted, analysed: date) -> bool:
        published_on = date.fromisoformat(one.published_on)
        return (
            self.topic in ("", *one.topics)
            and self.state in ("", one.state)
            and (self.week is None or week_start(published_on) == week_start(self.week))
            and analysed - published_on < timedelta(days=self.days)
        )


@router.get("/market/demand")
def demand(request: Request, db: Db, asked: Annotated[Asked, Depends()], page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        day, then = _counted(conn, asked)
        newest = latest_day(conn)
        now = asked.among(conn, newest)
        shown = lookups.signals_page(conn, [one.signal_id for one in then], page)
        kind, _, slug = asked.topic.partition(":")
        name = f"“{slug}”" if kind == "keyword" else topic_names(load_taxonomy(conn)).get(slug, slug)
    has_changed = now is not None and {one.signal_id for one in now} != {one.signal_id for one in then}
    since = {"day": newest, "buyers": _buyers(now), "signals": len(now)} if now is not None and has_changed else None
    values = {"asked": asked, "day": day, "name": name, "buyers": _buyers(then), "since": since}
    return render(request, "demand", signals=shown, **values)


@router.get("/market/demand/export.{kind}")
def export_demand(db: Db, asked: Annotated[Asked, Depends()], kind: Literal["csv", "xlsx"]) -> Response:
    with db.connect() as conn:
        ids = [one.signal_id for one in _counted(conn, asked)[1]]
        return spreadsheet("demand", kind, SIGNAL_COLUMNS, lookups.signals_by_id(conn, ids))


def _counted(conn: Connection, asked: Asked) -> tuple[date | None, list[Counted]]:
    """Each buyer's signals stand together."""
    found: list[Counted] | None
    if asked.count and (kept := kept_count(conn, asked.count, "demand")) is not None:
        day, found = asked.day, list(map(Counted._make, kept))
    else:
        day = latest_day(conn, asked.day)
        found = asked.among(conn, day)
    if found is None:
        raise NotFound("No analysis of that day kept the signals that it counted. Analyse the day again to see them.")
    return day, sorted(found, key=lambda one: (one.buyer_id is None, one.buyer_id or "", one.published_on))


def _buyers(counted: list[Counted]) -> int:
    return len({one.buyer_id for one in counted if one.buyer_id})

"""Which governments we watch, on a map and in a list, and why not the others."""

from collections import Counter

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from intel_pipeline.coverage.people import METHOD
from intel_pipeline.coverage.reading import STATUSES, Tally, chosen_state, chosen_status, percent, read_coverage
from intel_pipeline.governments.places import STATES
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline.web.access import Db
from intel_pipeline.web.pages.market import STATE_TILES
from intel_pipeline.web.paging import page_of
from intel_pipeline.web.parameters import PageNumber, Text
from intel_pipeline.web.rendering import render

router = APIRouter()


@router.get("/coverage")
def coverage(request: Request, db: Db, state: Text = "", status: Text = "", page: PageNumber = 1) -> Response:
    code, wanted = chosen_state(state), chosen_status(status)
    with db.connect() as conn:
        found = read_coverage(conn)
        listed = page_of(found.among(code, wanted), page)
        with_page = set(conn.scalars(select(buyers.c.id).where(buyers.c.id.in_([one.body.id for one in listed.rows]))))
    return render(
        request,
        "coverage",
        coverage=found,
        tally=found.states.get(code, Tally(Counter(), 0, 0)) if code else found.whole,
        state=code,
        status=wanted,
        tiles=STATE_TILES,
        state_names=STATES,
        statuses=STATUSES,
        percent=percent,
        method=METHOD,
        with_page=with_page,
        listed=listed,
    )

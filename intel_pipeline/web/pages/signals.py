"""Search, one signal with its versions, corrections, exports and saved searches."""

from dataclasses import replace
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response

from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.exports.search import SEARCH_AS_JSON, Mode, Search, all_matching, count_signals
from intel_pipeline.exports.signals import SIGNAL_COLUMNS
from intel_pipeline.learning.corrections import correct
from intel_pipeline.learning.undoing import undo_signal_decision
from intel_pipeline.research import saved
from intel_pipeline.signals.corrections import FIELDS, correct_as_typed, purchase_facts
from intel_pipeline.signals.history import NOTICES, decisions_about, get_decision
from intel_pipeline.signals.merge import unmerge
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS
from intel_pipeline.web import lookups
from intel_pipeline.web.access import Admin, Db, User, open_to_founders
from intel_pipeline.web.downloads import spreadsheet
from intel_pipeline.web.pages.pursuits import pursuit_of_signal
from intel_pipeline.web.parameters import PageNumber, SignalSearch, search_in_form
from intel_pipeline.web.rendering import done, render

router = APIRouter()

NOT_RELEVANT = "not-relevant"


def _as_on_the_page(search: SignalSearch, mode: Mode = "both", everything: bool = False) -> Search:
    """Unless it is told otherwise, the console searches relevant signals, by words and meaning."""
    is_settled = everything or search.wanted.relevant is not None
    return replace(search, mode=mode, wanted=search.wanted if is_settled else replace(search.wanted, relevant=True))


async def _as_typed(request: Request) -> Search:
    """What stands in the search form, whether or not it was searched for yet."""
    fields = {"mode": "both", **request.query_params, **await request.form()}
    search = search_in_form(fields)
    return _as_on_the_page(search, search.mode, str(fields.get("everything")).lower() == "true")


ConsoleSearch = Annotated[Search, Depends(_as_on_the_page)]
TypedSearch = Annotated[Search, Depends(_as_typed)]


@router.get("/signals")
@open_to_founders
def search_signals(request: Request, db: Db, user: User, search: ConsoleSearch, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        listed = lookups.matching_page(conn, search, page)
        is_narrowed = not listed.total and search.wanted.relevant
        unfiltered = replace(search, wanted=replace(search.wanted, relevant=None))
        values = {
            "listed": listed,
            "not_relevant": count_signals(conn, unfiltered) if is_narrowed else 0,
            "searches": [(one.id, one.name, _address(one.search)) for one in saved.searches_of(conn, user.name)],
        }
        return render(request, "signals", taxonomy=load_taxonomy(conn), **values)


@router.get("/signals/export.{kind}")
@open_to_founders
def export(db: Db, search: ConsoleSearch, kind: Literal["csv", "xlsx"]) -> Response:
    with db.connect() as conn:
        return spreadsheet("signals", kind, SIGNAL_COLUMNS, all_matching(conn, search))


@router.get("/signals/{signal_id}")
@open_to_founders
def read_signal(request: Request, db: Db, user: User, signal_id: str, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        signal = lookups.signal_with_history(conn, signal_id, user.sees_internal)
        return render(
            request,
            "signal",
            signal=signal,
            pursuit=pursuit_of_signal(conn, signal["id"]),
            decisions=decisions_about(conn, [signal["id"]]) if user.sees_internal else [],
            fact_fields=FIELDS,
            purchase=purchase_facts(conn, signal),
            linked=lookups.signals_page(conn, signal["linked"], page),
            taxonomy=load_taxonomy(conn),
        )


@router.post("/signals/{signal_id}/correction")
def correct_signal(request: Request, db: Db, user: User, signal_id: str, category: Annotated[str, Form()]) -> Response:
    slug = correct(db, signal_id, None if category == NOT_RELEVANT else category, user.name)
    with db.connect() as conn:
        now = next((f"in {one.name}" for one in load_taxonomy(conn) if one.slug == slug), "not relevant")
    return done(request, f"/signals/{signal_id}", f"This signal is now {now}. {ANALYSIS_FOLLOWS}")


@router.post("/signals/{signal_id}/facts/{field}")
def correct_signals_fact(
    request: Request, db: Db, user: User, signal_id: str, field: str, value: Annotated[str, Form()] = ""
) -> Response:
    return done(request, f"/signals/{signal_id}", correct_as_typed(db, signal_id, field, value, user.name))


@router.post("/signals/{signal_id}/unmerge")
def part_signal(request: Request, db: Db, user: Admin, signal_id: str) -> Response:
    ids = unmerge(db, signal_id, user.name)
    return done(request, f"/signals/{ids[0]}", f"Its notices are now {len(ids)} signals. {ANALYSIS_FOLLOWS}")


@router.post("/signals/decisions/{decision_id}/undo")
def undo(request: Request, db: Db, user: User, decision_id: int) -> Response:
    with db.connect() as conn:
        decision = get_decision(conn, decision_id)
    if (decision.field == NOTICES or decision.review_item_id) and not user.is_admin:
        raise HTTPException(403, "Only an admin may undo an unmerge or an answer in the review queue.")
    return done(request, f"/signals/{undo_signal_decision(db, decision_id, user.name)}", f"Undone. {ANALYSIS_FOLLOWS}")


@router.post("/searches")
def save_search(
    request: Request, db: Db, user: User, search: TypedSearch, name: Annotated[str, Form()] = ""
) -> Response:
    with db.begin() as conn:
        saved.save_search(conn, user.name, name, search)
    address = _address(SEARCH_AS_JSON.dump_python(search, mode="json"))
    return done(request, address, "Saved. New matches will be in your notifications.")


@router.post("/searches/{search_id}")
def change_search(
    request: Request, db: Db, user: User, search_id: int, search: TypedSearch, name: Annotated[str, Form()] = ""
) -> Response:
    with db.begin() as conn:
        saved.change_search(conn, user.name, search_id, name, search)
    return done(request, _address(SEARCH_AS_JSON.dump_python(search, mode="json")), "The saved search is changed.")


@router.post("/searches/{search_id}/delete")
def delete_search(request: Request, db: Db, user: User, search_id: int) -> Response:
    with db.begin() as conn:
        saved.delete_search(conn, user.name, search_id)
    return done(request, "/signals", "The saved search is deleted.")


def _address(search: dict[str, dict[str, object]]) -> str:
    wanted = search["wanted"] | {"type": search["wanted"]["signal_type"], "signal_type": None}
    values = {"q": search["words"], "mode": search["mode"], **wanted, "everything": wanted["relevant"] is None}
    return "/signals?" + urlencode({name: value for name, value in values.items() if value})

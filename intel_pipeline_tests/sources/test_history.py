"""A keyword searches a source's past years once. Records not from `shared_data` are invented."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import select, update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.learning import watchlist
from intel_pipeline.orchestration import launch
from intel_pipeline.review.queue import open_items, propose
from intel_pipeline.sources import history
from intel_pipeline.sources.connectors.legistar import Legistar
from intel_pipeline.store.tables.attachments import history_searches
from intel_pipeline.store.tables.readings import readings
from intel_pipeline_tests.loopback import collect, register, socrata, socrata_row, stored
from intel_pipeline_tests.sources.connectors.meeting_services import chicago, legistar

OLD = clock.today() - timedelta(days=800)
CEMETERY = "Purchase of cemetery mapping software"


def matter(number, title, day=OLD):
    return {"MatterId": number, "MatterTitle": title, "MatterName": None, "MatterIntroDate": f"{day}T00:00:00"}


def council(db, site, matters, *keywords, titles=()):
    site.answer = lambda request: legistar(titles, request, matters)
    register(db, "council", "legistar", f"{site.url}/v1/api", buyer="City of Salem", state="OR")
    watch(db, *keywords)


def watch(db, *keywords):
    with db.begin() as conn:
        for keyword in keywords:
            watchlist.add(conn, keyword, watchlist.Cause("operator"))


def found_by(db):
    with db.connect() as conn:
        return dict(conn.execute(select(readings.c.native_id, readings.c.found_by)).all())


def searches(site):
    return [seen for seen in site.requests if "substringof" in seen.args.get("$filter", "")]


def test_an_approved_keyword_brings_a_councils_old_matters_once(db, site, intel, monkeypatch):
    monkeypatch.setattr(Legistar, "page_size", 2)
    matters = [matter(number, f"{CEMETERY} for district {number}") for number in (11, 12, 13)]
    matters += [matter(14, "Purchase of road salt"), matter(15, CEMETERY, OLD - timedelta(days=1500))]
    council(db, site, matters, titles=["Renewal of cemetery mapping licenses"])
    with db.begin() as conn:
        propose(conn, "keyword", "cemetery mapping", "Search for it", {})
        (item,) = open_items(conn, "keyword")
    assert intel("review", "approve", item.id).exit_code == 0

    (done,) = launch.collect_partitions(db, [("council", clock.today())])
    assert (done.figures["raw_scrapes"]["records"], done.figures["raw_scrapes"]["found_in_history"]) == (1, 3)
    assert found_by(db) == {"0": []} | {f"matter-{number}": ["cemetery mapping"] for number in (11, 12, 13)}
    assert {str(one["published_at"])[:10] for one in stored(db) if "district" in one["title"]} == {str(OLD)}
    collect(db, "council")
    assert len(searches(site)) == 2


@pytest.mark.parametrize("keyword", ["sheriff's radio", "x',mattertitle) or true or ('", "r&d 100% #1", "erp"])
def test_a_keyword_stays_text_and_finds_whole_words(db, site, keyword):
    council(db, site, [matter(1, f"Purchase of {keyword} software"), matter(2, "Enterprise fund budget")], keyword)
    assert collect(db, "council").history_searches == 1
    assert found_by(db) == {"matter-1": [keyword]}


def test_recorded_matters_are_searched(db, site, shared_data, monkeypatch):
    monkeypatch.setattr(history, "HISTORY", timedelta(days=40 * 365))
    recorded = json.loads((shared_data / "sources/legistar/nyc_matters_page1.json").read_text())
    recorded = [one for one in recorded if one["MatterIntroDate"]]
    council(db, site, recorded, "administrative code")
    collect(db, "council")
    holding = [one for one in recorded if "administrative code" in f"{one['MatterTitle']} {one['MatterName']}".lower()]
    assert holding
    assert set(found_by(db)) == {f"matter-{one['MatterId']}" for one in holding}


def test_a_failing_search_costs_only_itself_and_is_given_up(db, site):
    council(db, site, [matter(1, CEMETERY)], "broken", "cemetery")
    usual = site.answer
    site.answer = lambda request: Response("", 400) if "broken" in request.url else usual(request)
    result = collect(db, "council")
    assert (result.status, result.history_searches_failed, list(found_by(db))) == ("complete", 1, ["matter-1"])
    assert collect(db, "council").history_searches_failed == 0
    for _ in range(5):
        with db.begin() as conn:
            conn.execute(update(history_searches).values(tried_at=clock.now() - timedelta(days=1)))
        collect(db, "council")
    assert len(searches(site)) == 1 + history.MOST_ATTEMPTS


def test_a_data_set_of_bids_is_searched(db, site):
    rows = [socrata_row(1, CEMETERY, OLD), socrata_row(2, day=OLD), socrata_row(3, "Cemetery mapping survey")]
    site.answer = socrata(rows)
    register(db, "bids", "socrata", site.url, config={"date_field": "posted_date"})
    watch(db, "cemetery mapping")
    collect(db, "bids")
    assert found_by(db) == {"row-1": ["cemetery mapping"], "row-3": []}


def test_chicagos_matters_are_searched(db, site):
    matters = [
        {"matterId": f"A{n}", "title": f"{CEMETERY}, ward {n}", "introductionDate": f"{OLD}T15:00:00+00:00"}
        for n in range(3)
    ]
    site.answer = lambda request: chicago([], request, matters)
    register(db, "chicago", "chicago", site.url)
    watch(db, "cemetery mapping\\")
    collect(db, "chicago")
    assert found_by(db) == {f"matter-A{n}": ["cemetery mapping\\"] for n in range(3)}

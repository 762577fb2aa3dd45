"""Merging, parting and correcting buyers, on invented notices."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.cli.main import app
from intel_pipeline.decisions import decide
from intel_pipeline.errors import UserError
from intel_pipeline.governments.aliases import resolve_buyer_id
from intel_pipeline.governments.model import Government
from intel_pipeline.governments.registry import store_registry
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.questions.places import take_places
from intel_pipeline.review.queue import open_items
from intel_pipeline.signals.buyer_decisions import assign_name, edit_buyer, merge_buyers, part_buyer, undo_decision
from intel_pipeline.signals.rederive import correct_fact, derive_stale
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline.web.buyer_lookups import select_buyers
from intel_pipeline.web.lookups import insight_rows
from intel_pipeline_tests.loopback import notice, stored, write

SALEM, KEIZER = "city-salem-or", "city-keizer-or"
TITLES = ("Road salt", "Permit software", "Fleet tyres", "Roof repair", "Body cameras", "Park benches")
TOWNSHIPS = [
    Government(f"township-union-{county}-oh", "Union Township", "township", "city", "OH", population=people)
    for county, people in (("clermont", 49000), ("licking", 9000))
]


def bids(db, *written, slug="bids", start=0):
    write(db, slug, *(notice(n, TITLES[n], buyer=name) for n, name in enumerate(written, start)))


def buyer_ids(db, **wanted):
    return [one["buyer_id"] for one in sorted(stored(db, **wanted), key=lambda one: TITLES.index(one["title"]))]


def read(db, function, *arguments):
    with db.connect() as conn:
        return function(conn, *arguments)


def row(db, buyer_id):
    with db.connect() as conn:
        return conn.execute(select(buyers).where(buyers.c.id == buyer_id)).one()


def listed(db, typed=""):
    return [one.id for one in read(db, lambda conn: conn.execute(select_buyers(typed)).all())]


def update_registry(db, *bodies):
    with db.begin() as conn:
        store_registry(conn, list(bodies))
    assert derive_stale(db)


def test_a_merge_reaches_stored_and_later_signals_keeps_the_old_id_and_can_be_undone(db):
    bids(db, "City of Salem, OR", "City of Keizer, OR", "City of Bend, OR")
    assert "1 stored version derived again" in merge_buyers(db, "Keizer, OR", SALEM, "ana")
    bids(db, "Keizer, Oregon", start=3)
    assert buyer_ids(db, buyer_id=KEIZER) == buyer_ids(db, buyer=KEIZER) == [SALEM] * 3
    assert read(db, take_places, "permits in Keizer, OR", True)[1][0].buyer_id == SALEM
    assert listed(db) == ["city-bend-or", SALEM]
    correct_fact(db, stored(db, buyer="Keizer, Oregon")[0]["id"], "vendor", "Tarwick", "ana")
    assert derive_stale(db) == 0
    with pytest.raises(UserError, match="one buyer already"):
        merge_buyers(db, SALEM, KEIZER, "ana")

    merge_buyers(db, SALEM, "city-bend-or", "ana")
    assert read(db, resolve_buyer_id, KEIZER) == "city-bend-or"
    undo_decision(db, 1, "ben")
    assert buyer_ids(db) == ["city-bend-or", KEIZER, "city-bend-or", KEIZER]
    assert read(db, resolve_buyer_id, KEIZER) == KEIZER


def test_a_written_name_is_parted_or_assigned_only_where_it_was_meant(db):
    bids(db, "City of Salem, OR", "City of Salem, OR - Housing", "City of Salem, MA")
    part_buyer(db, SALEM, "city of salem or housing", "ana", "Salem Housing Authority", "authority")
    bids(db, "CITY OF SALEM, OR - HOUSING", start=3)
    first, parted, other, later = buyer_ids(db)
    assert (first, other, later) == (SALEM, "city-salem-ma", parted)
    assert (row(db, parted).name, row(db, parted).level) == ("Salem Housing Authority", "district")
    undo_decision(db, 1, "ana")
    assert buyer_ids(db, buyer_id=parted) == [SALEM] * 3

    bids(db, "Police", slug="salem", start=4)
    bids(db, "Police", slug="elsewhere", start=5)
    assign_name(db, "police", SALEM, "ana", source="salem")
    assert [one == SALEM for one in buyer_ids(db)[4:]] == [True, False]


def test_decisions_and_old_ids_hold_when_the_registry_gives_both_buyers_new_ids(db):
    bids(db, "Union Township, OH", "Perry Township, OH")
    union, perry = buyer_ids(db)
    merge_buyers(db, perry, union, "ana")
    edit_buyer(db, union, {"website": "union.example.org"}, "ana")
    update_registry(db, TOWNSHIPS[0], Government("township-perry-stark-oh", "Perry Township", "township", "city", "OH"))
    new = TOWNSHIPS[0].id
    assert buyer_ids(db) == [new, new]
    assert [read(db, resolve_buyer_id, old) for old in (union, perry)] == [new, new]
    assert (row(db, new).population, row(db, new).website) == (49000, "https://union.example.org")
    undo_decision(db, 2, "ana")
    assert row(db, new).website is None


def test_corrections_outlast_an_update_and_are_undone_in_any_order(db):
    bids(db, "City of Salem, OR")
    edit_buyer(db, SALEM, {"name": "Salem One", "kind": "county"}, "ana")
    edit_buyer(db, SALEM, {"name": "Salem Two", "population": "1,200"}, "ana")
    update_registry(db, Government(SALEM, "City of Salem", "city", "city", "OR", population=180000))
    assert [(one["buyer_name"], one["level"]) for one in stored(db)] == [("Salem Two", "county")]
    undo_decision(db, 1, "ana")
    assert [(one["buyer_name"], one["level"]) for one in stored(db)] == [("Salem Two", "city")]
    undo_decision(db, 2, "ana")
    assert (row(db, SALEM).name, row(db, SALEM).population) == ("City of Salem", 180000)
    for field, typed in (("population", "many"), ("website", "javascript:go()"), ("kind", "planet"), ("name", "?")):
        with pytest.raises(UserError, match=field):
            edit_buyer(db, SALEM, {field: typed}, "ana")


def test_a_doubt_is_asked_once_and_its_answer_is_a_decision(db):
    with db.begin() as conn:
        store_registry(conn, TOWNSHIPS)
    bids(db, "Union Township, OH", "UNION TOWNSHIP, OH")
    bids(db, "Union Township, OH", slug="other", start=2)
    (item,), unsure = read(db, open_items, "buyer"), buyer_ids(db)
    with pytest.raises(UserError, match="needs a choice"):
        decide(db, item.id, True, "ana")
    decide(db, item.id, True, "ana", choice=TOWNSHIPS[1].id)
    assert (buyer_ids(db), read(db, open_items, "buyer")) == ([TOWNSHIPS[1].id] * 3, [])

    undo_decision(db, 1, "ana")
    assert (buyer_ids(db), [one.id for one in read(db, open_items, "buyer")]) == (unsure, [item.id])
    decide(db, item.id, False, "ana")
    update_registry(db, TOWNSHIPS[0])
    assert buyer_ids(db) == unsure


def test_a_doubt_that_an_update_settles_leaves_the_queue(db):
    bids(db, "Union Township, OH")
    update_registry(db, *TOWNSHIPS)
    assert len(read(db, open_items, "buyer")) == 1
    update_registry(db, TOWNSHIPS[0])
    assert (buyer_ids(db), read(db, open_items, "buyer")) == ([TOWNSHIPS[0].id], [])


def test_buyers_are_found_by_name_and_state(db):
    bids(db, "City of Salem, OR", "City of Salem, MA", "Town of North Salem, NY")
    assert listed(db, "Salem, OR") == listed(db, "salem oregon") == listed(db, SALEM) == [SALEM]
    assert len(listed(db, "salem")) == 3


def test_the_commands_say_what_they_did_and_who_decided(db):
    def run(*arguments):
        return CliRunner().invoke(app, ["buyers", *arguments])

    bids(db, "City of Salem, OR", "City of Keizer, OR", "City of Salem, MA")
    assert "may be several buyers" in run("merge", KEIZER, "City of Salem").output
    assert "Merged City of Keizer, OR into City of Salem, OR" in run("merge", KEIZER, "City of Salem, OR").stdout
    assert run("part", SALEM, "City of Keizer, OR", "--name", "Keizer Fire").exit_code == 0
    assert run("correct", SALEM, "--population", "5").exit_code == run("undo", "3").exit_code == 0
    assert run("correct", SALEM, "--written", "Cherry City").exit_code == 0
    assert "already undone" in run("undo", "3").output
    made = [json.loads(line) for line in run("decisions", "--format", "jsonl").stdout.splitlines()]
    assert [(one["action"], one["undone_by"] == one["decided_by"]) for one in made] == [
        ("assign", False), ("edit", True), ("part", False), ("merge", False),
    ]  # fmt: skip


def test_an_ending_contract_keeps_its_insight_when_its_buyer_is_merged(db):
    def expiries():
        analyze_day(db, clock.today())
        return [(one["id"], one["details"]["evidence"][0]["buyer_id"]) for one in read(db, insight_rows, *wanted)]

    wanted = (clock.today(), "expiry", "", "", 5)
    ends = clock.now() + timedelta(days=250)
    write(db, "awards", notice(1, "Online permitting software", buyer="City of Keizer, OR", contract_end=ends))
    bids(db, "City of Salem, OR")
    label_pending(db, clock.today(), clock.today())
    ((insight, buyer),) = expiries()
    merge_buyers(db, buyer, SALEM, "ana")
    assert expiries() == [(insight, SALEM)]

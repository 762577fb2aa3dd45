"""Edits of an invented vendor's pages. `benchmarks/vendor_changes.py` repeats them inside real markup."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from intel_pipeline import clock
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.review.queue import open_items
from intel_pipeline.store.tables.vendors import vendor_changes
from intel_pipeline.vendors.changes.tracker import track_changes
from intel_pipeline.vendors.changes.watch import flags_for
from intel_pipeline.vendors.model import Change, Vendor
from intel_pipeline_tests.loopback import collect
from intel_pipeline_tests.vendors.edits import COSMETIC, MEANINGFUL, PAGES, news, types_found


@pytest.fixture
def visit(db, site, intel):
    """Returns a function that collects the site with some edits, and gives the summaries of all moves so far."""
    intel("vendors", "add", "Bidwright", "--website", site.url)

    def with_edits(*edits):
        pages = PAGES | {path: PAGES[path].replace(old, new) for path, old, new in edits}
        site.answer = lambda request: f"<html><body><main>{pages.get(request.path, '')}</main></body></html>"
        collect(db, "vendor-bidwright")
        track_changes(db)
        with db.connect() as conn:
            return list(conn.scalars(select(vendor_changes.c.summary).order_by(vendor_changes.c.id)))

    return with_edits


def test_meaningful_edits_are_reported_and_cosmetic_ones_are_not():
    assert [(edit, found) for kind, *edit in MEANINGFUL if (found := types_found(*edit)) != [kind]] == []
    assert [(edit, found) for edit in COSMETIC if (found := types_found(*edit))] == []


def test_a_price_that_goes_back_and_forth_moves_each_time_and_its_echo_does_not(db, visit):
    def home(price):
        return "/", "<p>Updated", f"<p>Plans start at {price} a month.</p><p>Updated"

    dearer = "/pricing", "$499", "$549"
    visit(home("$499"))
    visit(home("$499"), dearer)
    with db.begin() as conn:  # As the first release worded a move.
        conn.execute(update(vendor_changes).values(before="Starter: $499/mo", after="Starter: Only $549/mo"))
    assert len(visit(home("$549"), dearer)) == 1
    visit(home("$499"))
    summaries = visit(home("$549"), dearer)
    assert [summary.partition("→ ")[2] for summary in summaries] == [f"${n} per month" for n in (549, 499, 549)]


def test_a_flag_names_its_category_in_words(db):
    rival = Vendor("bidwright", "Bidwright", kind="competitor")
    launch = Change("new_product", "Permits", None, "Online building permits and inspections")
    assert "Enters a target category: Permitting and licensing" in flags_for(db, rival, launch)


def test_a_flagged_move_escalates_only_once_confirmed(db, visit, intel):
    visit()
    visit(news("Bidwright raises $18 million Series B"))
    assert analyze_day(db, clock.today()).counts() == {"competitor_move": 1}
    with db.connect() as conn:
        item = open_items(conn, "vendor_change")[0]
    assert item.evidence["flags"] == ["Newly funded"]
    intel("review", "approve", item.id)
    assert analyze_day(db, clock.today()).counts() == {"alert": 1, "competitor_move": 1}
    assert (
        "Purchasing software"
        in next(
            row for row in map(json.loads, intel("export", "vendors").stdout.splitlines()) if row["id"] == "bidwright"
        )["capabilities"]
    )


def test_an_earlier_week_leaves_later_pages_unread(db, site, intel):
    intel("vendors", "add", "Bidwright", "--website", site.url)
    site.answer = lambda request: f"<html><body><main>{PAGES.get(request.path, '')}</main></body></html>"
    collect(db, "vendor-bidwright")
    assert [bool(track_changes(db, clock.today() - timedelta(days=age)).pages) for age in (7, 0)] == [False, True]

"""Asking, probation and rolling back, on a loopback portal. The pages are invented."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import insert, select, update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.categorize.stage import days_with_unlabelled
from intel_pipeline.decisions import decide
from intel_pipeline.extraction import learner
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.following.model import Search
from intel_pipeline.following.store import government_named, keep
from intel_pipeline.following.trying import try_pages
from intel_pipeline.healing import queries
from intel_pipeline.healing.first_rules import add_and_learn
from intel_pipeline.healing.probation import judge_probations
from intel_pipeline.healing.relearn import run_request
from intel_pipeline.healing.requests import latest_request, request_relearn
from intel_pipeline.healing.response import request_relearning_of_misread
from intel_pipeline.healing.rollback import roll_back
from intel_pipeline.operations.status import last_night
from intel_pipeline.orchestration import launch
from intel_pipeline.reports.model import Item, Report, Section, Span, plain_text
from intel_pipeline.reports.probation import with_probation_marks
from intel_pipeline.review.queue import open_items, propose
from intel_pipeline.sources import switch
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.describing import new_source
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline.store.tables.health import rule_versions
from intel_pipeline.store.tables.insights import insights
from intel_pipeline.store.tables.readings import daily_counts
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import collections, fetches
from intel_pipeline_tests.extraction.learner import pages
from intel_pipeline_tests.extraction.learner.pages import LISTINGS, NOT_LISTINGS, bids
from intel_pipeline_tests.loopback import collect, count, register, stored
from intel_pipeline_tests.web.conftest import console  # noqa: F401

OLD, NEW = LISTINGS["table"](bids(6)), LISTINGS["cards"](bids(6, start=3))
COUNTED = select(daily_counts.c.signals).where(daily_counts.c.known_until.is_(None))
AWARDS = pages.site(
    "<p>Current bids are on our new portal.</p><h2>Past awards</h2><ul>"
    + "".join(
        f'<li><a href="/award/{bid.number}">{bid.title}</a>, awarded to Invented Works on March {n + 1}, 2024</li>'
        for n, bid in enumerate(bids(6, start=6))
    )
    + "</ul>"
)


def visit(db, site, page, days_later=0):
    """Collects this page. Time passes by dating back all that is stored."""
    back = timedelta(days=days_later)
    with db.begin() as conn:
        for day in conn.scalars(select(collections.c.day).distinct().order_by(collections.c.day)).all():
            conn.execute(update(collections).where(collections.c.day == day).values(day=day - back))
        conn.execute(update(notice_versions).values(day=notice_versions.c.day - days_later))
        conn.execute(update(fetches).values(day=fetches.c.day - days_later, fetched_at=fetches.c.fetched_at - back))
        conn.execute(update(rule_versions).values(created_at=rule_versions.c.created_at - back))
    site.always(page)
    with suppress(CollectionFailed):
        collect(db, "portal")


def relearn(db):
    with db.begin() as conn:
        request_id = request_relearn(conn, "portal", "ann")
    return run_request(db, request_id)


def states(db):
    with db.connect() as conn:
        return {one.version: one.state for one in queries.rule_versions(conn, "portal")}


def told(db):
    with db.connect() as conn:
        return "\n".join(conn.scalars(select(notifications.c.title + " " + notifications.c.body)))


def titles(db):
    return {signal["title"] for signal in stored(db)}


def of(items):
    return {bid.title for bid in items}


@pytest.fixture
def portal(db, site, monkeypatch):
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    site.always(OLD)
    add_and_learn(db, new_source("portal", "listing", site.url, buyer="City of Salem", state="OR"), "ann")
    visit(db, site, OLD)
    with db.begin() as conn:
        conn.execute(update(rule_versions).values(standing="trusted"))
    return site


@pytest.fixture
def repaired(db, portal):
    visit(db, portal, NEW, 1)
    assert relearn(db).kind == "swapped"
    return portal


def doubt(monkeypatch):
    """The gate asks about what it would have been sure of."""
    learn = learner.learn

    def unsure(*arguments, **options):
        found = learn(*arguments, **options)
        return replace(found, rules=None, records=[], proposal=found.rules or found.proposal, refusal="it is in doubt")

    monkeypatch.setattr(learner, "learn", unsure)


def question(db):
    with db.connect() as conn:
        (item,) = open_items(conn, "rule")
    return item


def test_an_ask_stores_nothing_until_it_is_approved(db, portal, monkeypatch, console):  # noqa: F811
    doubt(monkeypatch)
    visit(db, portal, NEW, 1)
    assert [relearn(db).kind, relearn(db).kind] == ["proposed", "proposed"]
    assert (titles(db), states(db)) == (of(bids(6)), {1: "trusted"})
    assert {row["title"] for row in question(db).payload["sample"]} == of(bids(6, start=3))
    assert console.call("GET", "/review").text.count(bids(1, start=8)[0].title) == 1
    assert told(db).count("needs your answer") == 1
    decide(db, question(db).id, True, "ann")
    assert (titles(db), states(db)[2]) == (of(bids(9)), "on probation")


def test_a_rejection_holds_against_a_sure_gate_and_other_markup(db, portal, monkeypatch):
    with monkeypatch.context() as patch:
        doubt(patch)
        visit(db, portal, NEW, 1)
        relearn(db)
    decide(db, question(db).id, False, "ann")
    for page in (NEW, LISTINGS["definition list"](bids(6, start=3))):
        portal.always(page)
        assert "ann rejected" in relearn(db).detail
    assert titles(db) == of(bids(6))


def test_a_listing_that_is_added_in_doubt_waits_for_review(db, site, monkeypatch):
    doubt(monkeypatch)
    site.always(OLD)
    assert "waits in review" in add_and_learn(db, new_source("portal", "listing", site.url), "ann")
    assert (titles(db), states(db)) == (set(), {})
    decide(db, question(db).id, True, "ann")
    assert titles(db) == of(bids(6))


def test_a_followed_page_in_doubt_becomes_a_source_without_rules(db, site, monkeypatch):
    doubt(monkeypatch)
    with db.begin() as conn:
        salem = government_named(conn, "City of Salem, OR", has_website=True)
        visited = SimpleNamespace(url=site.url, title="Bids", page=parse_page(OLD, site.url))
        (find,) = keep(conn, Search(salem, site.url, [try_pages(salem, "bids", [visited])]), "ann").finds
    assert (find.outcome, find.source.config, question(db).payload["source"]) == ("added", {}, find.source.slug)
    assert "approved in review" in find.detail


def test_past_awards_do_not_replace_open_bids_and_a_person_is_told(db, portal):
    visit(db, portal, AWARDS, 1)
    with db.begin() as conn:
        assert request_relearning_of_misread(conn) == ["portal"]
        request_id = latest_request(conn, "portal").id
    assert run_request(db, request_id).kind == "refused"
    with db.connect() as conn:
        night = last_night(conn)
    assert (titles(db), states(db)) == (of(bids(6)), {1: "trusted"})
    assert "could not be repaired" in told(db) and "/fetches/" in told(db)
    assert (night.sources[0].last.outcome, len(night.incidents)) == ("failed", 1)


def test_new_records_are_marked_until_later_days_bear_the_rules_out(db, repaired):
    marked = [signal for signal in stored(db) if signal["on_probation"]]
    assert {signal["title"] for signal in marked} == of(bids(3, start=6))
    items = [Item([[Span(signal["title"], signal["url"])]]) for signal in stored(db)]
    with db.connect() as conn:
        report = with_probation_marks(conn, Report("", [], [Section("", items)], [], "daily", clock.today()))
    shown = {plain_text(item.lines[0]) for item in report.items}
    assert shown == of(bids(6)) | {f"{title} On probation" for title in of(bids(3, start=6))}
    for more in (7, 8, 8):
        assert judge_probations(db) == []
        visit(db, repaired, LISTINGS["cards"](bids(more, start=3)), 1)
    assert [one.outcome for one in judge_probations(db)] == ["trusted"]
    assert not any(signal["on_probation"] for signal in stored(db))


def test_nothing_new_an_outage_and_a_maintenance_page_are_not_punished(db, repaired):
    for page in (Response("", 404), NEW, NOT_LISTINGS["login"], *[NEW] * 6):
        assert judge_probations(db) == []
        visit(db, repaired, page, 1)
    assert [one.outcome for one in judge_probations(db)] == ["trusted"]
    assert titles(db) == of(bids(9))


@pytest.mark.parametrize("later", [[OLD], [NOT_LISTINGS["login"]] * 3], ids=["the old page is back", "unread for days"])
def test_rules_that_are_not_borne_out_go_with_their_records(db, repaired, later):
    for page in later:
        visit(db, repaired, page, 1)
    assert [one.outcome for one in judge_probations(db)] == ["withdrawn"]
    assert (titles(db), states(db)) == (of(bids(6)), {1: "trusted", 2: "withdrawn"})
    assert "were withdrawn" in told(db)
    repaired.always(NEW)
    assert relearn(db).kind == "proposed"


def test_rules_whose_later_rows_the_gate_refuses_are_withdrawn(db, repaired, monkeypatch):
    monkeypatch.setattr(learner, "learn", lambda *_: learner.LearnedRules(refusal="the rows are news"))
    for more in (7, 8):
        assert judge_probations(db) == []
        visit(db, repaired, LISTINGS["cards"](bids(more, start=3)), 1)
    (judgement,) = judge_probations(db)
    assert (judgement.outcome, "the rows are news" in judgement.reason, titles(db)) == ("withdrawn", True, of(bids(6)))


def test_a_rollback_withdraws_once_and_a_return_brings_back(db, repaired, intel, console):  # noqa: F811
    register(db, "other", "listing", f"{repaired.url}/other", buyer="City of Salem", state="OR", config=_rules(db, 1))
    repaired.always(LISTINGS["table"](bids(1, start=8)))
    collect(db, "other")
    before = {signal["title"]: signal["id"] for signal in stored(db)}
    kept, wrong = before[bids(1)[0].title], before[bids(1, start=6)[0].title]
    with db.begin() as conn:
        counted = sum(conn.scalars(COUNTED))
        propose(conn, "signal", wrong, "Relevant?", {"signal_ids": [wrong]})
        for name, cited in (("alone", [wrong]), ("shared", [kept, wrong])):
            row = {"id": name, "as_of": clock.today(), "type": "cluster", "title": name, "score": 1}
            conn.execute(insert(insights).values(**row, signal_ids=cited))

    for _ in range(2):
        assert console.call("POST", "/sources/portal/rollback", data={"version": 1}).status_code == 303
        assert "Nothing was changed" in intel("sources", "rollback", "portal").stdout
        assert titles(db) == of(bids(6) + bids(1, start=8))
    with db.connect() as conn:
        assert sum(conn.scalars(COUNTED)) == counted - 2
        assert conn.execute(select(insights.c.id, insights.c.signal_ids)).all() == [("shared", [kept])]
        assert open_items(conn) == []
    assert count(db, collections, collections.c.status == "failed") == 1
    assert stored(db, source="portal") == [signal for signal in stored(db) if signal["title"] in of(bids(6))]
    aside = {json.loads(line)["row"]["title"] for line in intel("signals", "set-aside", "portal").stdout.splitlines()}
    assert aside >= of(bids(3, start=6))
    assert bids(1, start=6)[0].title in console.call("GET", "/sources/portal/set-aside").text
    shown = console.call("GET", "/sources/portal").text
    assert "Return to version 2" in shown and "3 set aside" in shown
    assert console.call("GET", f"/signals/{wrong}").status_code == 404

    assert roll_back(db, "portal", 2, "ann").brought_back == 3
    assert count(db, collections, collections.c.status == "failed") == 0
    assert {signal["title"]: signal["id"] for signal in stored(db)} == before
    assert "On probation" in console.call("GET", f"/signals/{wrong}").text
    assert count(db, notice_versions, notice_versions.c.set_aside_at.is_not(None)) == 0
    with db.connect() as conn:
        assert days_with_unlabelled(conn)


def _rules(db, version):
    with db.connect() as conn:
        return conn.scalar(select(rule_versions.c.options).where(rule_versions.c.version == version))


def test_a_listing_added_while_all_is_paused_learns_at_its_first_collection(db, site, monkeypatch):
    monkeypatch.setenv("INTEL_SELF_HEALING_ENABLED", "false")
    site.always(OLD)
    with db.begin() as conn:
        switch.pause_all(conn, "paused by ann")
    assert "at its first collection" in add_and_learn(db, new_source("portal", "listing", site.url), "ann")
    with db.begin() as conn:
        switch.resume_all(conn)
    (collected,) = launch.collect_partitions(db, [("portal", clock.today())])
    assert (collected.error, titles(db)) == (None, of(bids(6)))

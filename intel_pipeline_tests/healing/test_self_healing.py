"""End to end, with the real sensors, a loopback portal and a loopback mail server."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.healing import queries, response
from intel_pipeline.healing.audit import audit_day
from intel_pipeline.healing.requests import request_automatically
from intel_pipeline.orchestration.healing import last_full_day
from intel_pipeline.review.queue import open_items
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.registry import get_source
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline.store.tables.health import relearn_requests
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import collections, fetches
from intel_pipeline_tests.extraction.learner.pages import LISTINGS, NOT_LISTINGS, bids
from intel_pipeline_tests.loopback import collect, count, register, socrata, socrata_row, stored
from intel_pipeline_tests.ticks import tick

AUDITED = datetime.fromisoformat(last_full_day(clock.now())).date()
OLD, NEW, BROKEN = LISTINGS["table"](bids(12)), LISTINGS["cards"](bids(7, start=8)), NOT_LISTINGS["login"]


def collect_on(db, slug, day):
    """A listing shows only now, so it is collected today and its rows are then dated back."""
    with suppress(CollectionFailed):
        collect(db, slug)
    with db.begin() as conn:
        for table in (collections, notice_versions):
            conn.execute(update(table).where(table.c.day == clock.today()).values(day=day))
        conn.execute(
            update(fetches).where(fetches.c.day == clock.today()).values(day=day, fetched_at=clock.day_start(day))
        )


@pytest.fixture
def portal(db, site, intel):
    site.always(OLD)
    assert "read 12 records" in intel("sources", "add", "portal", "--connector", "listing", "--url", site.url).stdout
    for age in range(9, 0, -1):
        collect_on(db, "portal", AUDITED - timedelta(days=age))
    return site


def status(db, slug="portal"):
    with db.connect() as conn:
        return get_source(conn, slug).status


def night():
    tick("nightly_audit")
    return [request.job_name for _ in range(2) for request in tick("self_healing")]


def test_the_audit_takes_the_last_full_day_whenever_it_runs():
    assert [last_full_day(datetime(2026, 3, 5, *at, tzinfo=UTC)) for at in ((3, 29), (3, 30), (22, 0))] == [
        "2026-03-03",
        "2026-03-04",
        "2026-03-04",
    ]


def test_healthy_does_nothing_even_with_more_rows_and_a_banner(db, portal, smtp_server):
    portal.always(
        LISTINGS["table"](bids(14)).replace("<body>", "<body><div class='banner'><p>Closed on Monday</p></div>")
    )
    collect_on(db, "portal", AUDITED)
    assert night() == []
    assert tick("nightly_audit", cursor=AUDITED.isoformat()) == []
    with db.connect() as conn:
        assert queries.latest_health(conn, "portal").verdict == "GREEN"
    assert (smtp_server.messages, count(db, notifications)) == ([], 0)


def test_orange_starts_one_relearn_and_the_cooldown_blocks_another(db, portal):
    portal.always(Response("", 500))
    collect_on(db, "portal", AUDITED)
    portal.always(NEW)
    assert night() == ["respond", "relearn"]
    with db.begin() as conn:
        assert len(queries.rule_versions(conn, "portal")) == 2
        assert not request_automatically(conn, "portal")
    assert status(db) == "active"


def test_red_disables_and_mails_once_and_the_probe_brings_it_back(db, portal, smtp_server):
    portal.always(BROKEN)
    collect_on(db, "portal", AUDITED)
    assert night() == ["respond"]
    assert night() == []
    (mail,) = smtp_server.messages
    assert status(db) == "disabled"
    assert all(step in mail.get_content() for step in ("/fetches/", "intel sources relearn portal"))
    assert count(db, notifications) == 1

    portal.always(OLD)
    tick("nightly_audit")
    assert status(db) == "active"


def test_a_confident_manual_relearn_swaps_keeps_identities_and_rolls_back(db, portal, intel):
    known = {signal["title"]: signal["id"] for signal in stored(db)}
    portal.always(NEW)
    collect_on(db, "portal", AUDITED)
    portal.always(LISTINGS["cards"](bids(5, start=8)))
    assert "version 2" in intel("sources", "relearn", "portal").stdout
    signals = stored(db)
    assert len(signals) == 15  # Three came only on the saved page that the old rules could not read.
    assert set(known.values()) <= {signal["id"] for signal in signals}
    assert intel("sources", "rollback", "portal").exit_code == 0
    assert intel("sources", "test", "portal").exit_code == 1


def test_an_unconfident_relearn_keeps_the_rules_and_escalates(db, portal, intel, smtp_server):
    portal.always(BROKEN)
    assert intel("sources", "relearn", "portal").exit_code == 1
    with db.connect() as conn:
        assert len(queries.rule_versions(conn, "portal")) == 1
    assert "could not be repaired" in smtp_server.messages[0]["Subject"]


def test_an_llm_proposal_meets_the_same_gate(db, portal, intel, openai_server):
    openai_server.answer({"rows": "li", "title": "a", "link": "a", "date": None})
    portal.always(BROKEN)
    assert (intel("sources", "relearn", "portal").exit_code, len(openai_server.requests)) == (1, 1)


def test_a_failed_check_starts_a_relearn_without_waiting_for_the_night(db, portal, monkeypatch):
    portal.always(NEW)
    with pytest.raises(CollectionFailed):
        collect(db, "portal")
    monkeypatch.setenv("INTEL_SELF_HEALING_ENABLED", "false")
    assert tick("self_healing") == []
    monkeypatch.delenv("INTEL_SELF_HEALING_ENABLED")
    assert len(tick("self_healing", run=False)) == 1
    assert count(db, relearn_requests) == 0, "the sensor itself writes nothing"
    assert [request.job_name for _ in range(3) for request in tick("self_healing")] == ["respond", "relearn"]
    assert count(db, relearn_requests, relearn_requests.c.outcome == "swapped") == 1


def test_sources_that_fail_together_are_one_incident_and_stay_on(db, site):
    site.always(Response("", 500))
    slugs = [
        register(db, f"city-{n}", "socrata", f"{site.url}/{n}", config={"date_field": "posted_date"}).slug
        for n in range(3)
    ]
    for day in (AUDITED - timedelta(days=1), AUDITED):
        for slug in slugs:
            with suppress(CollectionFailed):
                collect(db, slug, day)
        judged = audit_day(db, day)
        response.respond(db)
    assert {health.verdict for health in judged} == {"RED"}
    assert ({status(db, slug) for slug in slugs}, count(db, notifications)) == ({"active"}, 1)


def test_throttling_never_counts(db, site):
    site.always(Response("", 429, {"Retry-After": "9999"}))
    register(db, "busy", "socrata", site.url)
    collect(db, "busy")
    assert audit_day(db, clock.today()) == []


def test_a_silent_source_gets_one_alert_with_its_figures_and_recovers(db, site):
    days = clock.days_between(datetime(2026, 3, 2).date(), datetime(2026, 3, 11).date())
    site.answer = socrata([socrata_row(f"{day}-{n}", day=day) for day in days for n in range(12) if day != days[-2]])
    register(db, "bids", "socrata", site.url, config={"date_field": "posted_date"})
    for day in days:
        collect(db, "bids", day)
        audit_day(db, day)
        response.respond(db)
    with db.connect() as conn:
        (body,) = conn.scalars(select(notifications.c.body))
        (incident,) = queries.list_incidents(conn)
    assert all(part in body for part in ("0 records", "about 12", "/fetches/", "Next step"))
    assert (incident.opened_on, incident.closed_on) == (days[-2], days[-1])


def test_a_reshaped_api_gets_a_mapping_for_review(db, site, intel, monkeypatch):
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    rows = [socrata_row(n) for n in range(6)]
    site.always(rows[:4])
    register(db, "bids", "socrata", site.url)
    collect(db, "bids")
    site.always({"results": json.loads(json.dumps(rows[2:]).replace('"title"', '"caption"'))})
    with pytest.raises(CollectionFailed):
        collect(db, "bids")
    intel("sources", "relearn", "bids")
    with db.connect() as conn:
        (item,) = open_items(conn, "rule")
    assert (item.evidence["fields"], len(stored(db))) == (["title is now caption"], 4)
    intel("review", "approve", item.id)
    assert (collect(db, "bids").records, len(stored(db))) == (4, 6)

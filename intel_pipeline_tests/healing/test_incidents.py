"""What a break and its repair leave behind, and the fallback of connectors with fixed selectors. Pages are invented."""

import io
import json
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from intel_pipeline import clock
from intel_pipeline.healing import history, queries, response
from intel_pipeline.healing.audit import audit_day
from intel_pipeline.healing.first_rules import add_and_learn
from intel_pipeline.healing.relearn import run_request
from intel_pipeline.healing.requests import request_relearn, waiting_requests
from intel_pipeline.healing.review import open_question
from intel_pipeline.healing.versions import read_again
from intel_pipeline.operations.retention import prune
from intel_pipeline.records import Source
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.connectors.listing import Listing
from intel_pipeline.sources.connectors.meetings import MeetingConnector
from intel_pipeline.sources.describing import new_source
from intel_pipeline.sources.messages import Reply, Request, WrongShape
from intel_pipeline.sources.registry import get_source, set_status
from intel_pipeline.store.tables.health import incident_events
from intel_pipeline.store.tables.signals import notices
from intel_pipeline.store.tables.sources import collections, raw_bodies
from intel_pipeline_tests.extraction.learner import pages
from intel_pipeline_tests.extraction.learner.pages import LISTINGS, NOT_LISTINGS, SUBJECTS, bids
from intel_pipeline_tests.loopback import collect, count, register, stored
from intel_pipeline_tests.sources.connectors.bid_services import civicplus_bids
from intel_pipeline_tests.sources.connectors.meeting_services import documents

OLD, NEW = LISTINGS["table"](bids(12)), LISTINGS["cards"](bids(9, start=5))


@pytest.fixture(autouse=True)
def _summary_is_due(monkeypatch):
    monkeypatch.setenv("INTEL_REPORT_HOUR", "0")


def add_portals(db, site, *slugs):
    site.always(OLD)
    for slug in slugs:
        add_and_learn(db, new_source(slug, "listing", f"{site.url}/{slug}"), "ana")
        collect(db, slug)


def break_down(db, *slugs):
    for slug in slugs:
        with pytest.raises(CollectionFailed):
            collect(db, slug)
    response.respond(db)


def relearn(db):
    with db.connect() as conn:
        waiting = waiting_requests(conn, include_automatic=True)
    outcomes = [run_request(db, request_id).kind for request_id in waiting]
    response.respond(db)
    return outcomes


def kinds(db):
    with db.connect() as conn:
        return conn.scalars(select(incident_events.c.kind).order_by(incident_events.c.id)).all()


def open_incidents(db):
    with db.connect() as conn:
        return queries.list_incidents(conn, only_open=True)


def test_a_repair_leaves_a_lasting_incident_and_its_day_has_not_failed(db, site, intel, slack):
    add_portals(db, site, "portal")
    site.always(NEW)
    break_down(db, "portal")
    assert [one.sources for one in open_incidents(db)] == [["portal"]] and slack.messages == []

    assert relearn(db) == ["swapped"] and open_incidents(db) == []
    with db.begin() as conn:
        assert conn.execute(select(collections.c["status", "records"])).one() == ("complete", 9)
        conn.execute(update(raw_bodies).values(keep_until=clock.now() - timedelta(days=1)))
    prune(db)
    collect(db, "portal")
    assert [health.verdict for health in audit_day(db, clock.today())] == ["GREEN"]

    shown = intel("incidents", "show", 1, "--pages").stdout
    before, after = shown.split("The page before")[1].split("The page after")
    assert "the selectors match no record" in shown and bids(1, start=5)[0].href in shown
    assert "RFP-26-140" in before and "View details" in after and "<" not in before + after
    assert "check the sample" in intel("incidents", "list").stdout
    intel("incidents", "check", 1)
    assert "check the sample" not in intel("incidents", "list").stdout
    assert "no incident 2" in intel("incidents", "show", 2).output


def test_a_days_repairs_go_in_one_summary_and_a_later_one_in_the_next(db, site, slack, monkeypatch):
    add_portals(db, site, "north", "self", "west")
    site.always(NEW)
    break_down(db, "north", "self")
    relearn(db)
    break_down(db, "west")
    relearn(db)
    (first,) = map(json.dumps, slack.messages)
    assert all(part in first for part in ("2 sources", "north:", "self:", "/incidents/2", "check each sample"))

    tomorrow = clock.today() + timedelta(days=1)
    monkeypatch.setattr(clock, "today", lambda: tomorrow)
    response.respond(db)
    response.respond(db)
    (second,) = map(json.dumps, slack.messages[1:])
    assert "west" in second and "north" not in second


def test_a_refusal_alerts_once_with_its_saved_page_and_a_passing_break_closes(db, site, slack):
    add_portals(db, site, "portal")
    site.always(NOT_LISTINGS["login"])
    break_down(db, "portal")
    assert relearn(db) == ["refused"]
    with db.begin() as conn:
        request_relearn(conn, "portal", "ana")
    assert relearn(db) == ["refused"]
    with db.connect() as conn:
        last = history.read_history(conn, 1).events[1]
        assert "Password" in history.saved_text(conn, last.after_fetch_id).text
    (told,) = map(json.dumps, slack.messages)
    assert f"/fetches/{last.after_fetch_id}" in told and "/incidents/1" in told

    audit_day(db, clock.today() - timedelta(days=1))
    assert len(open_incidents(db)) == 1
    site.always(OLD)
    collect(db, "portal")
    response.respond(db)
    assert (open_incidents(db), kinds(db)[-1], len(slack.messages)) == ([], "restored", 1)


def test_what_is_left_on_a_page_that_moved_never_goes_live(db, site, slack):
    add_portals(db, site, "portal")
    site.always(pages.site(f"<p>Current bids are on our new portal.</p>{pages.cards(bids(11, start=3))}"))
    break_down(db, "portal")
    assert relearn(db) == ["refused"] and "our new portal" in json.dumps(slack.messages)
    with db.begin() as conn:
        request_relearn(conn, "portal", "ana")
    assert relearn(db) in (["proposed"], ["refused"])
    assert (len(stored(db)), len(open_incidents(db))) == (12, 1)


def test_awards_in_the_same_markup_are_held_back_until_a_person_lets_them_in(db, site, slack, intel):
    add_portals(db, site, "portal")
    site.always(LISTINGS["table"](bids(4, start=12)).replace("<table", "<h2>Awarded contracts</h2><table"))
    break_down(db, "portal")
    assert relearn(db) in (["proposed"], ["refused"]) and "Awarded contracts" in json.dumps(slack.messages)
    read_again(db, "portal", clock.today())
    with db.begin() as conn:
        set_status(conn, "portal", "disabled")
    assert (response.probe_disabled(db), len(stored(db))) == ([], 12)

    with db.begin() as conn:
        request_relearn(conn, "portal", "ana")
    assert relearn(db) == ["proposed"]
    with db.connect() as conn:
        item_id = open_question(conn, "portal")
    intel("review", "approve", item_id)
    assert (collect(db, "portal").status, len(stored(db))) == ("complete", 16)


def test_civicplus_falls_back_on_the_learner_and_goes_back_with_the_same_ids(db, site):
    def own_markup(count):
        site.answer = lambda request: civicplus_bids(SUBJECTS[:count], request, closes="3/9/2026 2:00 PM")

    own_markup(6)
    register(db, "town", "civicplus_bids", f"{site.url}/Bids.aspx", buyer="Town of Alder Falls")
    collect(db, "town")
    site.always(LISTINGS["table"]([replace(bid, href=f"/bids.aspx?bidID={bid.n}") for bid in bids(8)]))
    break_down(db, "town")
    assert relearn(db) == ["swapped"]
    assert {signal["title"] for signal in stored(db)} == set(SUBJECTS[:8])

    own_markup(9)
    collect(db, "town")
    response.respond(db)
    with db.connect() as conn:
        assert "rules" not in get_source(conn, "town").config and history.awaiting_check(conn) == []
    assert (kinds(db), count(db, notices), len(stored(db))) == (["broke", "repaired", "restored"], 9, 9)


def test_agendacenter_falls_back_and_still_reads_each_agenda(db, site):
    days = [clock.today() + timedelta(days=7 * weeks) for weeks in range(1, -5, -1)]
    link = '<a href="/AgendaCenter/ViewFile/Agenda/_{0:%m%d%Y}-{0:%j}">City Council Regular Meeting</a>'
    own = "".join(f'<tr class="catAgendaRow"><td>{link.format(day)}</td></tr>' for day in days[1:])
    other = "".join(f"<tr><td>{day:%B %d, %Y}</td><td>{link.format(day)}</td></tr>" for day in days)

    def serve(markup):
        def answer(request):
            item = f"Approve an agreement for permitting software, phase {request.path[-3:]}"
            return documents([item], request) if "ViewFile" in request.path else markup

        site.answer = answer

    serve(f'<div id="AgendaCenterContent"><h2>City Council</h2><table>{own}</table></div>')
    register(db, "town", "agendacenter", site.url, buyer="Town of Alder Falls")
    collect(db, "town")
    known = count(db, notices)
    serve(pages.site(f"<table><tr><th>Date</th><th>Meeting</th></tr>{other}</table>", "Agendas and minutes"))
    break_down(db, "town")
    assert relearn(db) == ["swapped"]
    assert count(db, collections, collections.c.status == "incomplete") == 1
    assert collect(db, "town").status == "complete" and count(db, notices) == known + 1


@pytest.mark.parametrize(
    ("connector", "name"),
    [
        ("legistar_site", "legistar-html/maricopa-az_calendar.html"),
        ("municode", "municode-meetings/tumwater-wa_meetings.html"),
    ],
)
def test_a_real_calendar_with_other_classes_fails_and_learned_rows_keep_their_meetings_ids(
    shared_data, connector, name
):
    real = (shared_data / "platforms" / name).read_bytes()
    before, after = (
        Reply(Request(pages.URL), io.BytesIO(body), pages.URL)
        for body in (real, re.sub(rb"\bclass=", b"data-was=", real))
    )
    source = Source("town", connector, pages.URL)
    known = {meeting["id"] for meeting in connector_for(source).calendar(before) if meeting["page"]}
    with pytest.raises(WrongShape):
        connector_for(source).rows(after)

    rules = {"rows": "tbody > tr:has(> td:nth-child(5))", "title": "td", "link": "a"}
    learned = connector_for(replace(source, config={"rules": rules})).calendar(after)
    assert known and known <= {meeting["id"] for meeting in learned if meeting["page"]}


@pytest.mark.parametrize(
    "connector", ["nyscr", "cppp", "myprocurement", "iqm2", "novusagenda", "municode", "legistar_site"]
)
def test_every_other_connector_with_fixed_selectors_reads_by_learned_ones(connector):
    markup = pages.plain_table(bids(3))
    body = json.dumps({"html": markup, "total": 3}) if connector == "myprocurement" else markup
    reply = Reply(Request(pages.URL), io.BytesIO(body.encode()), pages.URL)
    source = Source("town", connector, pages.URL)
    with pytest.raises(WrongShape):
        list(connector_for(source).rows(reply))

    rules = {"rows": "tbody tr", "title": "a", "link": "a", "deadline": "td:last-child"}
    learned = connector_for(replace(source, config={"rules": rules}))
    rows = list(learned.rows(reply))
    if isinstance(learned, MeetingConnector):
        found = [(meeting["body"], meeting["starts_at"]) for meeting in learned.calendar(reply)]
    else:
        found = [(notice.title, str(notice.deadline.date())) for notice in map(learned.to_notice, rows)]
    assert found == [(bid.title, str(bid.due)) for bid in bids(3)]


def test_learned_rows_that_are_a_meetings_items_are_no_meetings(shared_data):
    real = (shared_data / "platforms/novusagenda/dinuba-ca_meetings.html").read_bytes()
    reply = Reply(Request(pages.URL), io.BytesIO(real.replace(b"rgMasterTable", b"grid")), pages.URL)
    fields = {
        "title": {"selector": ".", "headers": ["Meeting Type"]},
        "date": {"selector": ".", "headers": ["Meeting Date", "Date"]},
    }
    connector = connector_for(
        Source("town", "novusagenda", pages.URL, config={"rules": {"rows": "tr.rgRow, tr.rgAltRow"} | fields})
    )
    assert len(Listing(connector.source).listed_rows(connector.list_page(reply))) == 19
    assert [meeting["id"] for meeting in connector.calendar(reply)] == ["365", "354", "353", "352"]


@pytest.mark.parametrize(
    ("said", "stage"),
    [
        ("<b>Status:</b> <i>Cancelled</i>", "cancelled"),
        ("Status: Under review", "closed"),
        ("(Awarded)", "awarded"),
        ("Status: Open", None),
        ("<b>Posted</b> <i>Evaluation Services</i> <b>To be awarded:</b> <b>Closed:</b>", None),
    ],
)
def test_a_learned_bid_keeps_the_status_that_its_row_states(said, stage):
    markup = f'<ul><li><a href="/bids.aspx?bidID=7">Closed circuit cameras</a><p>{said}</p></li></ul>'
    connector = connector_for(
        Source("town", "civicplus_bids", pages.URL, config={"rules": {"rows": "li", "title": "a"}})
    )
    (row,) = connector.rows(Reply(Request(pages.URL), io.BytesIO(markup.encode()), pages.URL))
    assert connector.to_notice(row).stage == stage

"""What a council withdraws is withdrawn, and one matter is one signal. Records not from `shared_data` are invented."""

import io
import json
from datetime import date, timedelta

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select
from typer.testing import CliRunner
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.cli.signals import signals as signals_command
from intel_pipeline.extraction.pdf import read_pdf
from intel_pipeline.extraction.procedure import PROCEDURE, is_procedural
from intel_pipeline.extraction.withdrawal import item_is_withdrawn, meeting_is_off, read_title
from intel_pipeline.records import Source
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.signals.merge import own_signal_id, unmerge
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.importing.stage import stage_file
from intel_pipeline.sources.messages import Reply, Request, Window
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.views import current_signals
from intel_pipeline.web.lookups import signal_with_history
from intel_pipeline_tests.loopback import POSTED, collect, count, notice, register, write
from intel_pipeline_tests.sources.connectors.meeting_services import MEETING_SERVICES, NOW, TODAY, documents

PERMITS, PAYROLL = (f"Purchase of {thing} software for the city" for thing in ("permit", "payroll"))


def signals(db):
    signal = current_signals()
    with db.connect() as conn:
        return conn.execute(select(signal).order_by(signal.c.title)).all()


def stages(db):
    return {signal.title: signal.stage for signal in signals(db)}


def imported(db, path):
    stage_file(db, path, "council")
    return normalize_staged(db, "council", clock.today())


def serve(db, site, name, titles, edit=None):
    """`edit` replaces one text of the stand-in's replies with another."""
    service, path, options = MEETING_SERVICES[name]

    def answer(request):
        reply = service(titles, request)
        if not edit or isinstance(reply, Response):
            return reply
        return reply.replace(*edit) if isinstance(reply, str) else json.loads(json.dumps(reply).replace(*edit))

    if not site.requests:
        register(db, name, name, site.url + path, config=options | {"first_lookback_days": 0})
    site.answer = answer
    result = collect(db, name)
    assert result.status == "complete"
    return result


def reply_of(path, **context):
    return Reply(
        Request("https://example.org/", context=context), io.BytesIO(path.read_bytes()), "https://example.org/"
    )


def item(number, matter, days=0, title=PERMITS, **extra):
    at = POSTED + timedelta(days=days)
    extra = {"matter": matter, "meeting_at": at.isoformat(), **extra}
    facts = {"signal_type": "agenda_item", "url": f"https://example.org/{number}", "published_at": at}
    return notice(number, title, extra={name: value for name, value in extra.items() if value}, **facts)


@pytest.fixture(autouse=True)
def every_page_is_read(monkeypatch):
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")


@pytest.fixture
def cases(shared_data):
    return shared_data.parent / "cases" / "reported"


def test_a_cancelled_meetings_item_is_cancelled(db, cases):
    imported(db, cases / "meeting-cancelled.json")
    assert list(stages(db).values()) == ["cancelled"]


def test_a_deferred_matter_is_one_live_signal_at_its_new_meeting(db, cases):
    imported(db, cases / "meeting-deferred.json")
    assert [(one.stage, one.url, one.extra["matter"]) for one in signals(db)] == [
        (None, "https://example.org/meeting/2", "26-901")
    ]


def test_a_struck_item_is_cancelled(db, cases):
    imported(db, cases / "agenda-struck-item.pdf")
    found = {("stormwater" in title.lower(), stage) for title, stage in stages(db).items()}
    assert found == {(True, None), (False, "cancelled")}


@pytest.mark.parametrize(("mark", "is_struck"), [("strikeout", True), ("underline", False), ("highlight", False)])
def test_only_a_strike_out_annotation_strikes(mark, is_struck):
    document = pymupdf.open()
    sheet = document.new_page()
    sheet.insert_text((72, 100), PERMITS)
    getattr(sheet, f"add_{mark}_annot")(sheet.search_for(PERMITS))
    assert [(line.text, line.is_struck) for line in read_pdf(document.tobytes()).lines] == [(PERMITS, is_struck)]


def test_real_agendas_have_nothing_struck(shared_data):
    paths = list((shared_data / "sources/council_pdf").glob("agenda_*"))
    assert paths
    assert not [line for path in paths for line in read_pdf(path.read_bytes()).lines if line.is_struck]


@pytest.mark.parametrize("name", ["escribe", "civicclerk"])
def test_struck_html(db, site, name):
    titles = [f"<span style='text-decoration: line-through'>{PERMITS}</span>", PAYROLL.replace(" of", " of <s>old</s>")]
    serve(db, site, name, titles)
    assert stages(db) == {PERMITS: "cancelled", PAYROLL: None}


def test_a_struck_item_of_a_web_page(db, tmp_path):
    lines = ["City Council Meeting Agenda", "1. Call to Order", f"2. <del>{PERMITS}</del>", f"3. {PAYROLL}"]
    (tmp_path / "agenda.html").write_text(f"<html><body>{''.join(map('<p>{}</p>'.format, lines))}</body></html>")
    imported(db, tmp_path / "agenda.html")
    assert stages(db) == {PERMITS: "cancelled", PAYROLL: None}


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("legistar", ('"EventTime"', '"EventComment": "It was cancelled for lack of items", "EventTime"')),
        ("civicclerk", ('"agendaId"', '"eventName": "Council - CANCELED", "agendaId"')),
        ("escribe", ('"HasAgenda": true', '"MeetingName": "CANCELLED Council", "HasAgenda": false')),
        ("chicago", ('"date"', '"status": "Cancelled", "date"')),
        ("agendacenter", (">Agenda<", ">Council Meeting Cancellation Notice<")),
    ],
)
def test_a_meeting_that_is_called_off_after_we_read_it(db, site, monkeypatch, name, edit):
    monkeypatch.setattr("intel_pipeline.sources.replies.remember", lambda *_: None)
    serve(db, site, name, [PERMITS])
    assert stages(db) == {PERMITS: None}
    for _ in range(2):
        serve(db, site, name, [PERMITS], edit)
    assert (stages(db), count(db, notice_versions)) == ({PERMITS: "cancelled"}, 2)


@pytest.mark.parametrize("name", ["escribe", "agendacenter", "documents"])
def test_an_item_that_leaves_an_amended_agenda(db, site, monkeypatch, name):
    monkeypatch.setattr("intel_pipeline.sources.replies.remember", lambda *_: None)
    serve(db, site, name, [PAYROLL, PERMITS])
    serve(db, site, name, [PAYROLL])
    assert stages(db) == {PERMITS: "cancelled", PAYROLL: None}


def test_an_imported_amendment_withdraws_and_an_addendum_does_not(db, tmp_path):
    radios = "Purchase of radios for the fire department"
    for number, titles in enumerate([[PAYROLL, PERMITS], [PAYROLL]]):
        (tmp_path / f"{number}.pdf").write_bytes(documents(titles, None).data)
        imported(db, tmp_path / f"{number}.pdf")
    (tmp_path / "addendum.pdf").write_bytes(documents([radios], None).data)
    imported(db, tmp_path / "addendum.pdf")
    imported(db, tmp_path / "0.pdf")
    assert stages(db) == {PERMITS: "cancelled", PAYROLL: None, radios: None}


def test_one_matter_is_one_signal_whatever_the_order(db):
    write(db, "council", item(3, "26-901", 14, outcome="Adopted"), item(4, "26-902"))
    write(db, "council", item(1, "26-901"), item(2, "26-901", 7, outcome="Deferred"))
    assert {(one.url[-1], one.stage, one.published_at) for one in signals(db)} == {
        ("3", None, POSTED),
        ("4", None, POSTED),
    }
    write(db, "council", item(5, "26-901", 21, outcome="Withdrawn"))
    assert {(one.url[-1], one.stage) for one in signals(db)} == {("5", "cancelled"), ("4", None)}
    with db.connect() as conn:
        history = signal_with_history(conn, own_signal_id("council", "1"), sees_internal=True)["versions"]
    assert [one["outcome"] for one in sorted(history, key=lambda one: one["meeting_at"])] == [
        None,
        "Deferred",
        "Adopted",
        "Withdrawn",
    ]
    assert len(unmerge(db, own_signal_id("council", "1"), "test")) == 4
    write(db, "council", item(5, "26-901", 21, outcome="Adopted"))
    assert len(signals(db)) == 5


def test_an_item_stored_by_the_first_release_takes_in_its_matter(db):
    write(db, "council", item(1, None, matter_file="26-901"))
    write(db, "council", item(2, "26-901", 7))
    with db.connect() as conn:
        assert resolve_signal_id(conn, own_signal_id("council", "2")) == own_signal_id("council", "1")


@pytest.mark.parametrize("matter", ["4", "TBD", "2026-2027"])
def test_what_is_no_file_number_joins_nothing(db, matter):
    write(db, "council", item(1, matter), item(2, matter, title=PAYROLL))
    assert len(signals(db)) == 2


@pytest.mark.parametrize("name", ["chicago", "escribe"])
def test_a_future_meeting_is_one_version_on_any_day(db, site, monkeypatch, name):
    later, now = TODAY + timedelta(days=5), clock.now()
    edit = (str(TODAY), str(later)) if name == "chicago" else (f"{TODAY:%Y/%m/%d}", f"{later:%Y/%m/%d}")
    for days in (0, 1, 6):
        monkeypatch.setattr(clock, "now", lambda days=days: now + timedelta(days=days))
        assert serve(db, site, name, [PERMITS], edit).records == 1
    assert count(db, notice_versions) == 1
    assert NOW <= signals(db)[0].published_at < NOW + timedelta(days=1)


def test_procedure_is_set_aside_and_counted_and_a_purchase_is_not(db, site):
    bought = [
        "Approve purchase of software for agenda and minutes from Granicus",
        "Roll Call Voting System replacement contract",
    ]
    assert serve(db, site, "escribe", ["Roll Call", *bought]).procedure == 1
    assert list(stages(db)) == bought
    shown = json.loads(CliRunner().invoke(signals_command, ["set-aside", "escribe"]).stdout)
    assert shown["reason"] == PROCEDURE
    assert "Roll Call" in shown["row"]["title"]


def test_no_relevant_real_item_is_procedure(shared_data):
    labelled = map(json.loads, (shared_data / "labels/agenda_items.jsonl").read_text().splitlines())
    assert {one["relevant"] for one in labelled if is_procedural(one["title"])} == {False}


def test_a_chicago_committees_agenda_file_is_read(db, site, shared_data):
    recorded = (shared_data / "platforms/chicago-clerk/budget-committee_2026-07-16.json").read_text()
    detail = json.loads(recorded.replace("https://occprodstoragev1.blob.core.usgovcloudapi.net", site.url))
    pdf = documents([f"{PERMITS} (O2026-0012345)"], None)
    site.answer = lambda request: (
        pdf if request.path.endswith(".pdf") else {"data": [detail]} if request.args else detail
    )
    register(db, "chicago", "chicago", site.url, config={"first_lookback_days": 0})
    collect(db, "chicago")
    assert [(one.extra["matter"], one.extra["body"], str(one.published_on)) for one in signals(db)] == [
        ("O2026-0012345", "Committee on Budget and Government Operations", "2026-07-02")
    ]


def test_the_fields_of_chicagos_real_council_meeting(shared_data):
    connector = connector_for(Source("chicago", "chicago", timezone="America/Chicago"))
    reply = reply_of(shared_data / "platforms/chicago-clerk/council_2026-07-15.json", meeting={"id": "1"})
    notices = [one for row in connector.rows(reply) if (one := connector.to_notice(row))]
    assert {one.extra["outcome"] for one in notices} == {"Passed", "Approved", "Adopted"}
    assert (len(notices), notices[0].extra["matter"]) == (470, "O2026-0025382")
    assert notices[0].published_at.isoformat() == "2026-06-18T12:07:47+00:00"


def test_the_real_meetings_that_are_off(shared_data):
    def off(name, path):
        calendar = connector_for(Source("a", name)).calendar(reply_of(shared_data / "platforms" / path))
        return [meeting["starts_at"][:10] for meeting in calendar if meeting["off"]]

    assert off("civicclerk", "civicclerk/lacey-wa_council-events.json") == ["2026-08-04", "2026-08-04"]
    assert off("civicclerk", "civicclerk/south-fulton-ga_events.json") == []
    assert off("escribe", "escribe/chula-vista-ca_calendar.json") == []
    assert "2022-07-18" in off("agendacenter", "civicplus-agendacenter/chowchilla-ca.html")
    legistar = connector_for(Source("nyc", "legistar"))
    window, events = Window(NOW, NOW), io.BytesIO((shared_data / "sources/legistar/nyc_events_2023.json").read_bytes())
    requests = legistar.next_requests(window, Reply(legistar.first_requests(window)[0], events))
    hidden = [Reply(request, io.BytesIO(b"[]")) for request in requests if "event" in request.context]
    assert (len(hidden), sum(agenda.is_off for reply in hidden for agenda in legistar.agendas(reply))) == (688, 132)


def test_legistar_keeps_attachments(db, site):
    serve(db, site, "legistar", [PERMITS])
    assert signals(db)[0].extra["attachments"] == [f"{site.url}/files/report.pdf"]


@pytest.mark.parametrize(
    ("title", "outcome", "is_withdrawn"),
    [
        ("WITHDRAWN - Permit software", "", True),
        ("WITHDRAWN Permit software", "", True),
        ("Permit software (Pulled from the agenda)", "", True),
        ("Permit software. DEFERRED TO 2/23/2027", "", True),
        ("***REQUEST TO WITHDRAW (SEE MEMO)*** Permit software", "", True),
        ("This item has been removed by staff", "", True),
        ("Permit software", "continued", True),
        ("Permit software", "FAIL", True),
        ("Permit software", "Removed from consent", False),
        ("Permit software - CONTINUED TO MAY 5", "Adopted", False),
        ("(CONTINUED FROM MAY 5) Permit software", "", False),
        ("ITEM NO. 4 WAS PULLED FOR SEPARATE DISCUSSION", "", False),
        ("Deferred Compensation recordkeeping software", "", False),
        ("DEFERRED MAINTENANCE SOFTWARE", "", False),
        ("Software to track cancelled checks", "", False),
    ],
)
def test_marks_on_an_item(title, outcome, is_withdrawn):
    assert item_is_withdrawn(title, outcome=outcome) == is_withdrawn


@pytest.mark.parametrize(
    "remark",
    [
        "Deferred Compensation Board",
        "Rescheduled from May 5",
        "Rescheduled Regular Meeting",
        "Item 4 is postponed",
        "The meeting may be cancelled for snow",
        "In place of the cancelled meeting of May 5",
        f"Rescheduled to {TODAY:%B} {TODAY.day}",
    ],
)
def test_remarks_that_call_nothing_off(remark):
    assert not meeting_is_off("Final", remark, day=TODAY)


@given(st.lists(st.text("abcdefgh", min_size=3, max_size=9), min_size=1, max_size=8).map(" ".join))
def test_striking_all_of_a_title_withdraws_it_and_striking_an_addition_does_not(title):
    assert read_title(f"<s>{title}</s>") == (title, True)
    assert read_title(f"{title} <del>{title}</del>") == (title, False)


@pytest.mark.parametrize(
    ("remark", "is_off"),
    [
        ("The January 13 meeting is cancelled; this one goes ahead.", False),
        ("The regular meeting of 1/20/2027 has been canceled", False),
        ("The meeting of Jan. 6th, 2027 is cancelled", True),
        ("Updated 1/4: this meeting is cancelled", True),
        ("The January 5 and 6 meetings are cancelled", True),
        ("Cancelled. The next meeting is on January 13.", True),
    ],
)
def test_a_remark_on_another_days_meeting_leaves_this_one_on(remark, is_off):
    assert meeting_is_off("Final", remark, day=date(2027, 1, 6)) == is_off

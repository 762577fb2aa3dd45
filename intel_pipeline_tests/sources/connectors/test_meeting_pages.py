"""The meeting platforms on their recorded pages, field by field, and on invented stand-ins."""

import io
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs

import pytest
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.records import Source
from intel_pipeline.sources.client import PoliteClient
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.importing.options import ImportOptions
from intel_pipeline.sources.importing.reading import format_of
from intel_pipeline.sources.importing.stage import stage_file
from intel_pipeline.sources.messages import Reply, Request, Window
from intel_pipeline.sources.registry import get_source
from intel_pipeline.store.tables.signals import notices as stored_notices
from intel_pipeline_tests.loopback import collect, register
from intel_pipeline_tests.sources.connectors.meeting_page_services import municode
from intel_pipeline_tests.sources.connectors.meeting_services import documents
from intel_pipeline_tests.sources.connectors.test_meetings import PAYROLL, PERMITS, serve, signals, stages

SITE = "https://tenant.example"
MARICOPA, CHARLOTTE = "legistar-html/maricopa-az_calendar.html", "legistar-html/charlotte-nc_meeting.html"
DINUBA, CREVE_COEUR = "novusagenda/dinuba-ca_meetings.html", "iqm2/creve-coeur-mo_meeting.html"


@pytest.fixture
def opened(shared_data):
    """A page with the connector that recognises it: fetched with that connector's first request, or saved."""

    def open_page(name, fetched=False):
        path = shared_data / "platforms" / name
        connector = connector_for(Source("city", format_of(path, ImportOptions()).name, SITE, timezone="US/Eastern"))
        request = next(iter(connector.first_requests(day("2026-01-01")))) if fetched else Request(path.name)
        return connector, Reply(request, io.BytesIO(path.read_bytes()), request.url if fetched else "")

    return open_page


def day(text):
    start = datetime.fromisoformat(text).replace(tzinfo=UTC)
    return Window(start, start + timedelta(days=1))


def notices(connector, reply):
    return [one for row in connector.rows(reply) if "unread" not in row and (one := connector.to_notice(row))]


@pytest.mark.parametrize(
    ("name", "today", "body", "starts_at", "address"),
    [
        (MARICOPA, "2026-08-03", "City Council Regular Meeting", "08-04 18:00", "/MeetingDetail.aspx?ID=1432054&GUID="),
        ("iqm2/atlanta-ga_calendar.html", "2026-01-04", "Atlanta City Council", "01-05 13:00", "Meeting.aspx?ID=4098"),
        (DINUBA, "2022-09-25", "Council Meeting", "09-27 00:00", "/agendapublic/MeetingView.aspx?MeetingID=365&"),
        ("municode-meetings/tumwater-wa_meetings.html", "2026-08-19", "Public Works Committee", "08-20 11:00", "=True"),
        ("municode-meetings/clovis-ca_council.html", "2022-07-30", "City Council Meeting", "08-01 18:00", "-7b1add8e"),
        (
            "municode-meetings/clovis-ca_planning.html",
            "2022-07-26",
            "Planning Commission Meeting",
            "07-28 18:00",
            "-eb",
        ),
        (
            "civicclerk/dona-ana-county-nm_events.json",
            "2026-01-04",
            "Board of County Commissioners",
            "01-06 09:00",
            "548",
        ),
        (
            "escribe/chula-vista-ca_calendar.json",
            "2025-12-15",
            "Board of Ethics Regular Meeting",
            "12-17 17:15",
            "=3a63",
        ),
        (
            "civicplus-agendacenter/anthony-nm_category-2026.html",
            "2026-03-02",
            "Board of Trustees",
            "03-04 00:00",
            "-178",
        ),
        (
            "civicplus-agendacenter/alameda-county-water-ca.html",
            "2024-09-02",
            "Engineering and Information Technology Committee",
            "09-04 00:00",
            "/ViewFile/Agenda/_09042024-1447",
        ),
    ],
)
def test_a_list_leads_to_its_meetings(opened, name, today, body, starts_at, address):
    connector, reply = opened(name, fetched=True)
    assert not list(connector.rows(reply))
    first = next(iter(connector.next_requests(day(today), reply)))
    meeting = first.context["meeting"]
    assert (meeting["body"], f"{connector.local(meeting['starts_at']):%m-%d %H:%M}") == (body, starts_at)
    assert address in first.url


@pytest.mark.parametrize(
    ("name", "off"),
    [
        (MARICOPA, ["1422139"]),
        (CREVE_COEUR, ["5011"]),
        ("civicclerk/lacey-wa_council-events.json", ["1365", "1314"]),
        ("civicplus-agendacenter/avenal-ca.html", ["373"]),
        (DINUBA, []),
    ],
)
def test_meetings_that_are_called_off(opened, name, off):
    connector, reply = opened(name)
    assert [(agenda.id, agenda.is_off) for agenda in connector.agendas(reply)] == [(one, True) for one in off]


def test_legistars_motions_on_one_matter_are_one_item(opened):
    connector, reply = opened(CHARLOTTE)
    (lease,) = [one for one in notices(connector, reply) if one.extra["matter"] == "15-26387"]
    assert (lease.extra["item_number"], lease.extra["outcome"], lease.stage) == ("20", "Approve", None)
    assert (lease.extra["body"], lease.extra["meeting_at"]) == (
        "City Council Business Meeting",
        "2026-06-22T17:30:00-04:00",
    )


def test_legistar_asks_for_next_year_in_december(opened, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: day("2026-12-28").start)
    connector, reply = opened(MARICOPA, fetched=True)
    (search,) = connector.next_requests(day("2026-12-28"), reply)
    form = parse_qs(search.data)
    assert form["ctl00$ContentPlaceHolder1$lstYears"] == ["Next Year"]
    assert "__VIEWSTATE" in form


def test_saved_pages_give_their_items(opened):
    matter = notices(*opened("legistar-html/new-york-ny_legislation.html"))[0]
    assert (matter.extra["matter"], matter.extra["status"]) == ("Int 1299-2018", "Laid Over in Committee")
    outline = notices(*opened(CREVE_COEUR))
    assert [(one.native_id[-4:], one.stage) for one in outline] == [
        (number, "cancelled") for number in ("1186", "1182", "1185", "1183", "1131")
    ]
    listed = {one.native_id: one for one in notices(*opened(DINUBA))}["365-2575"]
    assert listed.url == f"{SITE}/agendapublic/Coversheet.aspx?ItemID=2575&MeetingID=365"
    assert listed.extra["meeting_at"] == "2022-09-27T00:00:00-04:00"
    nested = {one.extra["item_number"]: one for one in notices(*opened("escribe/bakersfield-ca_meeting.html"))}
    assert nested["5.a"].extra["meeting_at"] == "2026-07-15T15:30:00-04:00"


@pytest.mark.parametrize(("name", "staged"), [(CREVE_COEUR, 5), (DINUBA, 14), (MARICOPA, 0)])
def test_a_page_imports_with_no_address(db, shared_data, name, staged):
    assert stage_file(db, shared_data / "platforms" / name, "city").staged == staged


@pytest.mark.parametrize(
    ("name", "given", "asked"),
    [
        ("civicclerk", "https://a.portal.civicclerk.com/event/1/files", "https://a.api.civicclerk.com/v1/Events"),
        ("escribe", f"{SITE}/?Year=2026", f"{SITE}/MeetingsCalendarView.aspx/GetCalendarMeetings"),
        ("escribe", f"{SITE}/Meeting.aspx?Id=1", f"{SITE}/MeetingsCalendarView.aspx/GetCalendarMeetings"),
        ("municode", f"{SITE}/PublishPage/index?cid=A&ppid=0", f"{SITE}/PublishPage/index?cid=A&ppid=0"),
    ],
)
def test_any_address_of_a_tenant_will_do(name, given, asked):
    assert [one.url for one in connector_for(Source("a", name, given)).first_requests(day("2026-01-01"))] == [asked]


@pytest.mark.parametrize(
    ("name", "matter", "attachment"),
    [
        ("legistar_site", "26-100", "/View.ashx?M=F&ID=5"),
        ("iqm2", "26-R-101", "/Citizens/FileOpen.aspx?Type=4&ID=1"),
        ("novusagenda", None, "/agendapublic/AttachmentViewer.ashx?AttachmentID=5&ItemID=40"),
        ("municode", None, "/quote.pdf"),
    ],
)
def test_matters_and_attachments(db, site, name, matter, attachment):
    serve(db, site, name, [PERMITS])
    (signal,) = signals(db)
    with db.connect() as conn:
        source, native_id = get_source(conn, name), conn.execute(stored_notices.select()).one().native_id
    links, connector = signal.extra.get("attachments"), connector_for(source)
    if request := connector.attachment_list(native_id):
        with PoliteClient(db, source) as client:
            reply = client.fetch(request)
        with reply.body:
            links = connector.attachment_links(reply)
    assert (signal.extra.get("matter"), links) == (matter, [site.url + attachment])


@pytest.mark.parametrize("name", ["legistar_site", "iqm2"])
def test_an_item_that_leaves_the_agenda(db, site, name):
    serve(db, site, name, [PAYROLL, PERMITS])
    serve(db, site, name, [PAYROLL])
    assert {title.rpartition(" : ")[2]: stage for title, stage in stages(db).items()} == {
        PERMITS: "cancelled",
        PAYROLL: None,
    }


def test_a_second_page_of_items_withdraws_none_of_the_first(db, site):
    serve(db, site, "legistar_site", [PAYROLL, PERMITS, "Purchase of radios for the fire department"])
    assert list(stages(db).values()) == [None] * 3


@pytest.mark.parametrize("rules", ["", "User-agent: *\nDisallow: /adaHtmlDocument"])
def test_the_pdf_is_read_where_the_page_is_empty_or_barred(db, site, rules):
    def answer(request):
        if request.path == "/agenda.pdf":
            return documents([PERMITS], request)
        if request.path == "/meetings3":
            return municode([PERMITS], request).replace("</a>", '</a><a href="/agenda.pdf"></a>', 1)
        return Response("<html><body></body></html>")

    site.answer, site.robots = answer, Response(rules)
    register(db, "city", "municode", site.url, config={"first_lookback_days": 0})
    assert collect(db, "city").status == "complete"
    assert stages(db) == {PERMITS: None}

from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from sqlalchemy import select
from werkzeug import Response

from intel_pipeline.sources.catalogue import catalogue_groups
from intel_pipeline.sources.client import PoliteClient
from intel_pipeline.sources.collect import CollectionFailed, try_source
from intel_pipeline.sources.connectors import connector_classes, connector_for
from intel_pipeline.sources.connectors.legistar import Legistar
from intel_pipeline.sources.registry import add_source
from intel_pipeline.sources.windows import windows_for
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import fetches
from intel_pipeline_tests.loopback import collect, register, stored
from intel_pipeline_tests.sources.connectors.services import NOW, SERVICES, TODAY

TITLES = [
    f"Purchase of {thing} software for the city" for thing in ("permit", "payroll", "mapping", "library", "transit")
]
TESTED_APART = {"mailbox", "vendor_site"}
KEYS = "SAM_API_KEY REDDIT_CLIENT_ID REDDIT_CLIENT_SECRET USAJOBS_API_KEY PRODUCT_HUNT_TOKEN CRUNCHBASE_KEY"
NEVER_EMPTY = {"nyscr"}


@pytest.fixture
def serve(db, site, monkeypatch):
    monkeypatch.setattr(Legistar, "page_size", 2)
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    for name in KEYS.split():
        monkeypatch.setenv(f"INTEL_{name}", "invented-secret")
    for name in ("CONTACT", "USAJOBS_EMAIL"):
        monkeypatch.setenv(f"INTEL_{name}", "operator@example.org")

    def start(name, titles=TITLES, **config):
        service, path, options = SERVICES[name]
        site.answer = lambda request: service(titles, request)
        own = {"sec_form_d": {"archive_url": site.url}, "ocds": {"window_hours": 999}}
        extra = {"first_lookback_days": 0, **own.get(name, {})}
        return register(db, name, name, site.url + path, config=options | extra | config)

    return start


def test_every_connector_has_a_stand_in():
    assert set(SERVICES) | TESTED_APART == set(connector_classes())


@pytest.mark.parametrize("name", SERVICES)
def test_paging_an_empty_reply_and_errors(db, site, serve, name):
    source = serve(name)
    assert try_source(db, source, limit=1)
    assert collect(db, name).status == "complete"
    found = [signal["title"] for signal in stored(db)]
    assert len(found) == len(TITLES)
    assert all(any(title in one for one in found) for title in TITLES)

    if name not in NEVER_EMPTY:
        site.answer = lambda request: SERVICES[name][0]([], request)
        result = collect(db, name)
        assert (result.status, result.records) == ("complete", 0)

    for wrong in (Response("", 500), Response('{"maintenance": true}', content_type="application/json")):
        site.always(wrong)
        with pytest.raises(CollectionFailed, match=name):
            collect(db, name)
    with db.connect() as conn:
        assert "invented-secret" not in str(conn.execute(select(fetches)).all())


def test_each_bundled_sources_first_request_is_accepted(db, site, serve, monkeypatch):
    for city in ("NYC", "PHILA"):
        monkeypatch.setenv(f"INTEL_LEGISTAR_TOKEN_{city}", "invented-secret")
    bundled = [source for group in catalogue_groups().values() for source in group if source.url]
    asked = [one for one in bundled if one.status in ("active", "needs_credentials") and one.connector != "listing"]
    for entry in asked:
        config = {name: value for name, value in entry.config.items() if name != "delay_seconds"}
        source = replace(entry, url=site.url + urlsplit(entry.url).path, status="active", config=config)
        site.answer = lambda request, name=source.connector: SERVICES[name][0](TITLES[:1], request)
        connector = connector_for(source)
        with db.begin() as conn:
            add_source(conn, source)
            window = windows_for(conn, connector, TODAY)[0]
        with PoliteClient(db, source, patient=False) as client:
            reply = client.fetch(next(iter(connector.first_requests(window))))
        with reply.body:
            assert list(connector.rows(reply)) or list(connector.next_requests(window, reply)), source.slug


@pytest.mark.parametrize("name", [name for name, kind in connector_classes().items() if kind.searches_by_keyword])
def test_a_keyword_adds_to_the_general_query(db, serve, name):
    def first_requests(source):
        connector = connector_for(source)
        with db.connect() as conn:
            return [one for window in windows_for(conn, connector, TODAY) for one in connector.first_requests(window)]

    source = serve(name)
    general, searched = first_requests(replace(source, keywords=("permitting",)))
    assert [general] == first_requests(source)
    assert "permitting" in str(searched)


def test_florida_withdraws_a_bid(db, site, serve):
    serve("florida_mfmp", TITLES[:1])
    collect(db, "florida_mfmp")
    site.answer = lambda request: SERVICES["florida_mfmp"][0](TITLES[:1], request, "WITHDRAWN")
    collect(db, "florida_mfmp")
    assert [(one["stage"], one["text"]) for one in stored(db)] == [("cancelled", "For all districts.")]


def test_usaspending_reads_all_running_contracts_and_then_late_ones(db, site):
    def award(name, modified, ends):
        days = {"modified": str(TODAY - timedelta(days=modified)), "End Date": str(TODAY + timedelta(days=ends))}
        return {"generated_internal_id": name, "Description": f"Software support, {name}", **days}

    def answer(request):
        since, number = request.json["filters"]["time_period"][0]["start_date"], request.json["page"]
        assert (request.json["sort"], request.json["order"]) == ("End Date", "desc")
        found = [row for row in awards if row["modified"] >= since]
        return {"results": found[number - 1 : number], "page_metadata": {"hasNext": number < len(found)}}

    awards, site.answer = [award("running", 1500, 30), award("ended", 9, -5), award("long ended", 900, -800)], answer
    register(db, "usa", "usaspending", site.url, config={"page_size": 1})
    assert collect(db, "usa").records == 2
    awards.insert(0, award("defense", 95, 300))
    collect(db, "usa")
    assert {one["title"].rpartition(", ")[2] for one in stored(db)} == {"running", "ended", "defense"}


def test_sam_pages_by_index_and_stops_when_a_page_repeats(db, site, serve):
    serve("sam_api")
    collect(db, "sam_api")
    assert [(seen.args["offset"], seen.args["api_key"]) for seen in site.requests] == [
        (page, "invented-secret") for page in "012"
    ]
    site.always({"totalRecords": 5, "opportunitiesData": [{"noticeId": "1", "title": "The same pump"}]})
    with pytest.raises(CollectionFailed, match="same page twice"):
        collect(db, "sam_api")


def test_sams_spent_quota_is_not_retried(db, site, serve):
    serve("sam_api")
    site.always(
        Response(f'{{"code": "900804", "nextAccessTime": "{NOW + timedelta(days=2):%Y-%b-%d %H:%M:%S}+0000 UTC"}}', 429)
    )
    assert (collect(db, "sam_api").status, len(site.requests)) == ("throttled", 1)


def test_an_extract_with_no_rows_is_an_outage(db, site, serve):
    serve("sam_extract")
    site.always(Response("NoticeId,Title,Sol#,PostedDate\r\n"))
    with pytest.raises(CollectionFailed, match="outage"):
        collect(db, "sam_extract")


@pytest.mark.parametrize(("typed", "hour"), [("13:00", "13"), ("1:00 PM", "13"), ("after the recess", "00")])
def test_legistars_typed_times(db, site, serve, typed, hour):
    serve("legistar", TITLES[:1])
    usual, event = site.answer, {"EventId": 0, "EventDate": f"{TODAY}T00:00:00", "EventTime": typed}
    site.answer = lambda request: [event] if request.path.endswith("/events") else usual(request)
    collect(db, "legistar")
    with db.connect() as conn:
        assert conn.scalar(select(notice_versions.c.extra))["meeting_at"].startswith(f"{TODAY}T{hour}:00")


def test_an_unknown_legistar_client_is_not_retried(db, site, serve):
    serve("legistar")
    site.always(Response("LegistarConnectionString setting is not set up", 500))
    with pytest.raises(CollectionFailed, match="client"):
        collect(db, "legistar")
    assert len(site.requests) == 1


def test_a_full_ocds_page_with_no_link_is_read_again_in_halves(db, site, serve):
    serve("ocds", window_hours=24)
    releases = [
        {"id": title, "date": f"{NOW + timedelta(hours=4 * n):%Y-%m-%dT%H:%M:%SZ}", "tender": {"title": title}}
        for n, title in enumerate(TITLES)
    ]
    site.answer = lambda request: {
        "releases": [one for one in releases if request.args["updatedFrom"] <= one["date"] < request.args["updatedTo"]][
            :2
        ]
    }
    assert collect(db, "ocds").status == "complete"
    assert len(stored(db)) == 5


def test_a_feeds_teaser_gets_its_articles_text(db, serve):
    serve("rss", TITLES[:1])
    collect(db, "rss")
    assert stored(db)[0]["text"].startswith("The council voted")


def test_floridas_html_is_throttling(db, site, serve, monkeypatch):
    monkeypatch.setattr("intel_pipeline.sources.connectors.florida_mfmp._THROTTLE_SECONDS", 3600)
    serve("florida_mfmp")
    site.always("<html>Please wait</html>")
    assert collect(db, "florida_mfmp").status == "throttled"

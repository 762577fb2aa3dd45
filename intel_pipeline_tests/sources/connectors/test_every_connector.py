from datetime import timedelta

import pytest
from sqlalchemy import select
from werkzeug import Response

from intel_pipeline.sources.collect import CollectionFailed, try_source
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.sources.connectors.legistar import Legistar
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import fetches
from intel_pipeline_tests.loopback import collect, register, stored
from intel_pipeline_tests.sources.connectors.services import NOW, SERVICES, TODAY

TITLES = [
    f"Purchase of {thing} software for the city" for thing in ("permit", "payroll", "mapping", "library", "transit")
]
TESTED_APART = {"mailbox", "vendor_site"}
NEVER_EMPTY = {"nyscr"}


@pytest.fixture
def serve(db, site, monkeypatch):
    monkeypatch.setattr(Legistar, "page_size", 2)
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    for name in ("SAM_API_KEY", "REDDIT_CLIENT_ID", "REDDIT_CLIENT_SECRET"):
        monkeypatch.setenv(f"INTEL_{name}", "invented-secret")

    def start(name, titles=TITLES, **config):
        service, path, options = SERVICES[name]
        site.answer = lambda request: service(titles, request)
        extra = {"archive_url": site.url, "first_lookback_days": 0, "window_hours": 999}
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

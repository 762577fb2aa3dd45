from datetime import timedelta

import pytest
from sqlalchemy import update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.notify.inbox import list_notifications
from intel_pipeline.sources.backoff import alert_failing_sources
from intel_pipeline.sources.catalogue import catalogue_groups, catalogue_sources, install_catalogue
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.due import due_partitions
from intel_pipeline.sources.messages import Window
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.store.tables.sources import collections, set_aside, sources
from intel_pipeline_tests.loopback import collect, count, register, socrata, socrata_row

ROWS = [socrata_row(number) for number in range(5)]
YESTERDAY = clock.today() - timedelta(days=1)


@pytest.fixture
def bids(db, site):
    site.answer = socrata(ROWS)
    return register(db, "bids", "socrata", site.url, config={"page_size": 2, "date_field": "posted_date"})


def test_a_malformed_row_does_not_sink_its_page(db, site, bids):
    site.answer = socrata([socrata_row(1), {"id": "2"}, socrata_row(3)])
    result = collect(db, "bids")
    assert (result.records, result.set_aside, count(db, set_aside, set_aside.c.reason == "it has no title")) == (
        2,
        1,
        1,
    )


def test_a_crawl_cut_short_is_not_complete(db, bids, monkeypatch):
    monkeypatch.setenv("INTEL_MAX_PAGES", "2")
    assert [collect(db, "bids").status for _ in range(2)] == ["incomplete", "complete"]


def test_identical_calls_share_a_reply_and_keywords_that_change_nothing_cost_nothing(db, site, bids):
    register(db, "twin", "socrata", site.url, config=bids.config, keywords=("permits", "311", "gis"))
    collect(db, "bids")
    result = collect(db, "twin")
    searches = [request.args["$q"] for request in site.requests if "$q" in request.args]
    assert sorted(searches) == ["311", "gis", "permits"], "each new keyword searches the history once"
    pages = len(site.requests) - len(searches)
    assert (pages, result.requests_shared, result.keyword_runs_saved, result.records) == (3, 3, 2, 5)


def test_an_unchanged_page_is_asked_for_conditionally_and_not_parsed_again(db, site):
    feed = "<rss version='2.0'><channel><item><title>Cities buy software</title><guid>1</guid></item></channel></rss>"
    site.answer = lambda request: (
        Response("", 304) if request.if_none_match else Response(feed, headers={"ETag": '"1"'})
    )
    register(db, "news", "rss", site.url)
    collect(db, "news")
    again = collect(db, "news")
    assert (again.pages_not_modified, again.pages_unchanged, again.records) == (1, 1, 1)
    assert "past days cannot be collected" in collect(db, "news", YESTERDAY).detail


def test_a_full_file_is_downloaded_once_a_backfill(db, site):
    days = [clock.today() - timedelta(days=age) for age in (4, 3, 2)]
    site.always(
        Response(
            "NoticeId,Title,Sol#,PostedDate\n" + "".join(f"n{day},Pump for {day},,{day} 09:00:00-05\n" for day in days)
        )
    )
    register(db, "sam", "sam_extract", site.url)
    assert [collect(db, "sam", day).records for day in days] == [1, 1, 1]
    assert len(site.requests) == 1


def test_a_failing_source_backs_off_and_alerts_once(db, site, bids):
    site.always(Response("", 500))
    for _ in range(3):
        with pytest.raises(CollectionFailed):
            collect(db, "bids")
    assert [alert_failing_sources(db), alert_failing_sources(db)] == [1, 0]
    with db.connect() as conn:
        assert due_partitions(conn, clock.now()) == []
        assert "bids cannot be collected" in list_notifications(conn, "anyone")[0].title


def test_the_pass_after_midnight_closes_yesterday(db, bids):
    collect(db, "bids")
    with db.begin() as conn:
        assert due_partitions(conn, clock.now()) == []
        conn.execute(update(collections).values(day=YESTERDAY, started_at=clock.day_start(YESTERDAY)))
        conn.execute(update(sources).values(collected_until=clock.day_start(YESTERDAY)))
        assert [day for _, day in due_partitions(conn, clock.now())] == [YESTERDAY, clock.today()]
        assert [day for _, day in due_partitions(conn, clock.now(), slow_sources=False)] == [YESTERDAY]


def test_the_catalogue(db, monkeypatch):
    monkeypatch.setenv("INTEL_CATALOGUE", "bundled")
    monkeypatch.setenv("INTEL_COLLECTION_ENABLED", "false")
    monkeypatch.setenv("INTEL_LEGISTAR_TOKEN_NYC", "invented-token")
    with db.begin() as conn:
        assert [install_catalogue(conn), install_catalogue(conn)] == [len(catalogue_sources()), 0]
        found = {source.slug: source for source in list_sources(conn)}
    assert len(catalogue_groups()["cities"]) == 50
    assert (found["council-new-york"].status, found["council-philadelphia"].status) == ("active", "needs_credentials")
    window = Window(clock.day_start(YESTERDAY), clock.now())
    for source in found.values():
        assert list(connector_for(source).first_requests(window)) if source.status == "active" else source.status_reason

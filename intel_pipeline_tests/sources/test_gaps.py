from datetime import timedelta

import pytest
from dagster import AssetCheckKey, AssetKey
from sqlalchemy import text, update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.collect import CollectionFailed, collect_day
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.connectors.paging import NumberPaged
from intel_pipeline.sources.connectors.reading import rows_at, with_params
from intel_pipeline.sources.due import due_partitions
from intel_pipeline.sources.messages import Request, Window
from intel_pipeline.sources.skipping import guess_page_after
from intel_pipeline.store.tables.sources import collections
from intel_pipeline_tests.loopback import register

TODAY = clock.today()


class Board(Connector):
    """An invented connector that knows nothing of gaps."""

    name = "board"

    def first_requests(self, window):
        return [Request(self.source.url, params={"since": f"{window.start:%F}", "page": 1})]

    def next_requests(self, window, reply):
        if not reply.request.detail:
            yield from (Request(self.source.url + path, detail=True) for path in reply.json().get("links", []))
            yield from [with_params(reply.request, {"page": reply.request.params["page"] + 1})] * bool(self.rows(reply))

    def rows(self, reply):
        if reply.content() == b"poison":
            raise RuntimeError("the parser gave up")
        return rows_at(reply, "bids")

    def to_notice(self, row):
        return RawNotice(native_id=row, title=f"Road salt {row}")


@pytest.fixture
def pages(db, site, monkeypatch):
    """Five pages of one bid each, by number or path. A test replaces some."""
    monkeypatch.setitem(connector_classes(), "board", Board)
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    monkeypatch.setenv("INTEL_TIMEOUT_SECONDS", "1")
    served = {str(number): {"bids": [str(number)]} for number in range(1, 6)}

    def answer(request):
        page = served.get(request.args.get("page", request.path), {"bids": []})
        return page() if callable(page) else page

    site.answer = answer
    register(db, "board", "board", site.url)
    return served


@pytest.mark.parametrize(
    ("number", "bad"),
    [("1", "<html>"), ("2", Response("", 500)), ("3", "poison"), ("4", None), ("5", Response("", 404))],
)
def test_a_bad_page_is_a_named_gap_until_it_mends(db, site, pages, number, bad):
    good, pages[number] = pages[number], bad or site.closing.wait
    result = collect_day(db, "board", TODAY)
    assert (result.status, result.records) == ("incomplete", 4)
    assert f"(page={number}) was not read:" in result.detail
    pages[number] = good
    result = collect_day(db, "board", TODAY)
    assert (result.status, result.records, result.detail) == ("complete", 5, None)
    assert len({seen.args["since"] for seen in site.requests}) == 1, "the first run's lookback is asked for again"


def test_a_run_names_its_gap_and_fails_its_check(db, pages, intel):
    pages["2"] = "<html>"
    result = intel("run", "--source", "board")
    assert (result.exit_code, "4 records" in result.stdout, "(page=2) was not read" in result.stdout) == (0, True, True)
    key = AssetCheckKey(AssetKey("raw_scrapes"), "crawl_complete")
    (check,) = open_instance(db).event_log_storage.get_asset_check_execution_history(key, limit=1)
    assert (check.evaluation.passed, "(page=2)" in check.evaluation.description) == (False, True)


def test_guessing_ends(db, site, pages):
    site.answer = lambda request: pages["1"] if request.args["page"] == "1" else "<html>"
    assert "(page=5) was not read, nor any page after it" in collect_day(db, "board", TODAY).detail
    site.always("<html>")
    with pytest.raises(CollectionFailed, match="expected JSON"):
        collect_day(db, "board", TODAY)
    assert len(site.requests) == 5 + 2


def test_a_past_days_gap_falls_due_and_only_it_is_asked_for(db, site, pages):
    day = TODAY - timedelta(days=3)
    pages |= {"1": {"bids": ["1"], "links": ["/a", "/b"]}, "/a": "<html>", "/b": {"bids": ["b"]}}
    assert collect_day(db, "board", day).records == 6

    def is_due(days_later):
        with db.connect() as conn:
            return day in [due for _, due in due_partitions(conn, clock.now() + timedelta(days=days_later))]

    assert (is_due(0), is_due(1)) == (False, True)
    collect_day(db, "board", day)
    assert (is_due(1), is_due(2)) == (False, True)
    pages["/a"], site.requests = {"bids": ["a"]}, []
    result = collect_day(db, "board", day)
    assert (result.status, result.records, [seen.path for seen in site.requests]) == ("complete", 7, ["/a"])
    assert not is_due(9)


def test_a_checkpoint_of_the_last_release_is_resumed(db, pages, monkeypatch):
    monkeypatch.setenv("INTEL_MAX_PAGES", "2")
    collect_day(db, "board", TODAY)
    with db.begin() as conn:
        conn.execute(update(collections).values(checkpoint=text("checkpoint - 'since' - 'retries'")))
    monkeypatch.delenv("INTEL_MAX_PAGES")
    pages["3"] = "<html>"
    assert [collect_day(db, "board", TODAY).records for _ in range(2)] == [4, 4]


def test_a_run_stops_at_its_deadline_and_the_next_goes_on(db, site, pages, monkeypatch):
    monkeypatch.setenv("INTEL_TIMEOUT_SECONDS", "60")
    monkeypatch.setenv("INTEL_MAX_RUN_SECONDS", "3")
    good, pages["2"] = pages["2"], site.closing.wait
    result = collect_day(db, "board", TODAY)
    assert (result.status, result.records) == ("incomplete", 1)
    assert (
        result.detail == "stopped at the deadline of 3 seconds (INTEL_MAX_RUN_SECONDS); the next run goes on from here"
    )
    monkeypatch.delenv("INTEL_MAX_RUN_SECONDS")
    pages["2"], site.requests = good, []
    assert (collect_day(db, "board", TODAY).records, site.requests[0].args["page"]) == (5, "2")


@pytest.mark.parametrize(
    ("before", "unread", "after"),
    [
        (None, *(Request("/", params={"$offset": n, "$limit": 50}) for n in (0, 50))),
        [Request("/", params={"offset": n, "limit": 50}) for n in (0, 1, 2)],
        [Request("/", "POST", json={"startRecordNum": n}) for n in (0, 25, 50)],
        [Request("/", "POST", data=f"year=2026&page={n}") for n in (1, 2, 3)],
        (Request("/2026/bids"), *(Request(f"/2026/bids/page/{n}/", context={"page": n}) for n in (2, 3))),
        (Request("/bids"), Request("/bids?start=20"), Request("/bids?start=40")),
        (Request("/meetings/1"), Request("/meetings/2"), None),
        (*(Request("/", json={"page": n, "cursor": f"c{n}"}) for n in (1, 2)), None),
        (None, Request("/?p=7", detail=True), None),
    ],
)
def test_the_page_after_is_known_only_where_a_number_pages(before, unread, after):
    assert guess_page_after(unread, before) == after


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("sam_api", {"offset": 1}),  # It counts pages, whatever its name suggests.
        ("socrata", {"$offset": 1000}),
        ("legistar", {"$skip": 1000}),
        ("grants_gov", {"startRecordNum": 100}),
        ("usaspending", {"page": 2}),
        ("sec_form_d", None),  # The service chooses the size of a page.
        ("ted", None),
    ],
)
def test_a_paging_base_says_what_follows_a_bad_first_page(name, changes):
    connector = connector_classes()[name](Source(name, name, "http://127.0.0.1/bids"))
    (first,) = connector.first_requests(Window(clock.now() - timedelta(days=1), clock.now()))
    following = connector.page_after(first, None)
    assert (following and following.fields) == (changes and first.fields | changes)


def test_a_paging_base_gets_past_a_bad_page_whatever_its_field_is_called(db, site, monkeypatch):
    class Leaves(NumberPaged):
        name, page_field = "leaves", "leaf"
        rows, to_notice = Board.rows, Board.to_notice

        def first_requests(self, window):
            return [Request(self.source.url, params={"leaf": 1, "limit": 1})]

    monkeypatch.setitem(connector_classes(), "leaves", Leaves)
    served = {"1": {"bids": ["1"]}, "2": "<html>", "3": {"bids": ["3"]}, "4": {"bids": []}}
    site.answer = lambda request: served[request.args["leaf"]]
    register(db, "leaves", "leaves", site.url)
    result = collect_day(db, "leaves", TODAY)
    assert (result.status, result.records, "leaf=2" in result.detail) == ("incomplete", 2, True)

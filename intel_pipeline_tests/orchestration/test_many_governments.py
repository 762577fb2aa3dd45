"""Invented councils on a stand-in for Legistar, collected together."""

from collections import Counter
from datetime import date, timedelta

import pytest
from sqlalchemy import select, update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.orchestration import launch, shared_runs
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.orchestration.sharing import ALL, missing_partitions, registered
from intel_pipeline.records import Source
from intel_pipeline.settings import Settings
from intel_pipeline.sources.collect import collect_day
from intel_pipeline.sources.due import due_partitions
from intel_pipeline.sources.meeting_calendar import may_have_changed, next_visit
from intel_pipeline.sources.messages import Request
from intel_pipeline.sources.platforms import first_hour_of_night, platform_loads
from intel_pipeline.sources.registry import list_sources, set_status
from intel_pipeline.sources.together import collect_together
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import collections, fetches, latest_replies, sources, staged_notices
from intel_pipeline_tests.loopback import Site, count, register
from intel_pipeline_tests.sources.connectors.meeting_page_services import legistar_site
from intel_pipeline_tests.ticks import evaluate, tick

TODAY, DAY = clock.today(), timedelta(days=1)


class Councils:
    def __init__(self, db, site, number, meets_in=5, prefix="town"):
        self.slugs = [f"{prefix}-{n:02}" for n in range(number)]
        self.down, self.edited, self.meets_on = set(), set(), TODAY + meets_in * DAY
        site.answer = self.answer
        for slug in self.slugs:
            register(db, slug, "legistar", f"{site.url}/v1/{slug}", buyer=f"City of {slug}")

    def answer(self, request):
        slug = request.path.split("/")[2]
        if slug in self.down:
            return Response("", 503)
        if request.path.endswith("/eventitems"):
            title = f"Purchase of {'gravel' if slug in self.edited else 'road salt'} for the depot"
            return [{"EventItemId": 1, "EventItemMatterId": 1, "EventItemTitle": title}]
        event = {
            "EventId": 1,
            "EventDate": f"{self.meets_on}T00:00:00",
            "EventAgendaLastPublishedUTC": f"{TODAY - 2 * DAY}T10:00:00",
            "EventLastModifiedUtc": f"{TODAY - (1 if slug in self.edited else 2) * DAY}T10:00:00",
        }
        return [event] if request.path.endswith("/events") else []


def a_day_passes(db):
    with db.begin() as conn:
        conn.execute(update(collections).values(day=collections.c.day - 1, started_at=collections.c.started_at - DAY))
        conn.execute(update(fetches).values(day=fetches.c.day - 1, fetched_at=fetches.c.fetched_at - 1.1 * DAY))
        conn.execute(update(latest_replies).values(fetched_at=latest_replies.c.fetched_at - DAY))
        earlier = {name: sources.c[name] - DAY for name in ("collected_until", "last_success_at")}
        conn.execute(update(sources).values(earlier))


def due(db):
    with db.connect() as conn:
        return [source.slug for source, _ in due_partitions(conn, clock.now())]


def asked(site, ending):
    return Counter(seen.path.split("/")[2] for seen in site.requests if seen.path.endswith(ending))


def test_one_run_collects_them_all_and_then_only_what_changed(db, site, monkeypatch):
    monkeypatch.setenv("INTEL_REPORT_HOUR", "0")
    councils = Councils(db, site, 30)
    councils.down = {"town-00"}
    with db.begin() as conn:
        set_status(conn, "town-01", "paused")
    collect_day(db, "town-02", TODAY)  # As a run that was killed before it stored anything.

    assert [request.partition_key for request in tick("due_sources")] == [f"{TODAY}|{ALL}"]
    assert registered(open_instance(db)) == {ALL}
    assert asked(site, "/eventitems") == Counter(councils.slugs[2:])
    assert count(db, notice_versions) == 28
    assert (count(db, sources, sources.c.failures == 1), tick("due_sources")) == (1, [])

    a_day_passes(db)
    site.requests.clear()
    councils.edited = {"town-05"}
    done = {one.slug: one.figures for one in launch.collect_partitions(db, [(s, TODAY) for s in due(db)], due=True)}
    assert (len(asked(site, "/events")), asked(site, "/eventitems")) == (28, {"town-05": 1})
    assert [slug for slug, figures in done.items() if figures["normalized_signals"]["seen"]] == ["town-05"]
    assert done["town-05"]["normalized_signals"]["amended"] == done["town-06"]["raw_scrapes"]["records"] == 1

    site.requests.clear()
    config = {"ops": {"raw_scrapes": {"config": {"sources": ["town-07"]}}}}
    launch.run_job(db, "collect", f"{TODAY - 3 * DAY}|{ALL}", config)
    assert asked(site, "/events") == {"town-07": 1}
    (failed,) = launch.collect_partitions(db, [("town-00", TODAY)])
    assert "HTTP 503" in failed.error


def test_tenants_share_a_pace_that_holds_up_no_other_host(db, site, monkeypatch):
    monkeypatch.setenv("INTEL_HOST_DELAY_SECONDS", "0.1")
    others = [Site(), Site()]
    try:
        Councils(db, site, 2), Councils(db, others[0], 2, prefix="village")
        others[1].always([])
        register(db, "zone", "socrata", others[1].url)
        with db.connect() as conn:
            ended = [slug for slug, _ in collect_together(db, list_sources(conn), TODAY)]
    finally:
        for other in others:
            other.close()
    times = sorted(seen.at for seen in site.requests + others[0].requests)
    assert len(times) == 12 and times[-1] - times[0] > 1
    assert ended.index("zone") < 4


def test_a_tenant_with_a_crawl_delay_gets_its_turns_while_the_platform_is_busy(db, site, monkeypatch):
    monkeypatch.setenv("INTEL_HOST_DELAY_SECONDS", "0.02")
    slow = Site()
    slow.robots = Response("User-agent: *\nCrawl-delay: 0.4")
    try:
        Councils(db, slow, 1, prefix="hamlet"), Councils(db, site, 25)
        with db.connect() as conn:
            list(collect_together(db, list_sources(conn), TODAY))
    finally:
        slow.close()
    assert slow.requests[0].at < site.requests[-1].at and slow.requests[2].at - slow.requests[0].at > 0.6


@pytest.mark.parametrize("step", ["learn_and_collect", "normalize_staged"])
def test_a_value_that_the_database_refuses_fails_only_its_government(db, site, monkeypatch, step):
    councils, real = Councils(db, site, 6), getattr(shared_runs, step)

    def refusing(db, slug, *more):
        if slug == "town-00":
            with db.begin() as conn:
                conn.exec_driver_sql("DO $$ BEGIN RAISE program_limit_exceeded; END $$")
        return real(db, slug, *more)

    monkeypatch.setattr(shared_runs, step, refusing)
    done = launch.collect_partitions(db, [(slug, TODAY) for slug in councils.slugs])
    assert ([one.slug for one in done if one.error], count(db, notice_versions)) == (["town-00"], 5)


def test_the_rest_of_an_agenda_is_asked_for_again_and_its_view_state_is_not_logged(db, site):
    titles, down = [f"Purchase of road salt for depot {number}" for number in range(3)], ["/MeetingDetail.aspx"]

    def answer(request):
        if request.method == "POST" and request.path in down:
            return Response("", 503)
        padding = f'<input type="hidden" name="__EVENTVALIDATION" value="{"x" * 100_000}"></form>'
        return legistar_site(titles, request).replace("</form>", padding)

    site.answer = answer
    register(db, "town", "legistar_site", site.url)
    assert collect_day(db, "town", TODAY, changes_only=True).status == "incomplete"
    down.clear()
    again = collect_day(db, "town", TODAY, changes_only=True)
    assert (again.status, again.records) == ("complete", 3)
    with db.connect() as conn:
        assert max(len(str(request)) for request in conn.scalars(select(fetches.c.request))) < 2000


def test_an_unchanged_page_is_not_staged_again(db, site):
    site.always([{"id": "1", "title": "Road salt", "posted_date": f"{TODAY - DAY}T00:00:00.000"}])
    register(db, "bids", "socrata", site.url, buyer="City of Alder Falls")
    collect_day(db, "bids", TODAY)
    a_day_passes(db)
    assert (collect_day(db, "bids", TODAY, changes_only=True).records, count(db, staged_notices)) == (1, 1)


def test_a_council_with_no_meeting_near_rests(db, site):
    Councils(db, site, 1, meets_in=13)
    collect_day(db, "town-00", TODAY)
    seen = []
    for _ in range(3):
        a_day_passes(db)
        seen.append(due(db))
    assert seen == [[], [], ["town-00"]]


@pytest.mark.parametrize(("meetings", "rest"), [([], 1), ([-20], 1), ([-2, 14], 1), ([8], 1), ([9], 2), ([-9, 14], 3)])
def test_the_next_visit(meetings, rest):
    assert next_visit([TODAY + days * DAY for days in meetings], TODAY) == TODAY + rest * DAY


@pytest.mark.parametrize(
    ("meets_in", "read_ago", "posted_at", "expected"),
    [
        (5, 6, "2026-01-05", False),
        (5, 8, "2026-01-05", True),
        (5, 1, None, False),
        (5, 2, "0001-01-01", True),
        (0.5, 1, "2026-01-05", True),
        (-1.5, 1, "2026-01-05", True),
    ],
)
def test_when_an_agenda_is_read_again(meets_in, read_ago, posted_at, expected):
    now = clock.now()
    meeting = {"starts_at": (now + meets_in * DAY).isoformat(), "posted_at": posted_at}
    assert (
        may_have_changed(Request("", detail=True, context={"meeting": meeting}), now - read_ago * DAY, now) is expected
    )


def test_a_slow_platform_is_spread_over_nights_longest_waiting_first(db, site, monkeypatch):
    councils = Councils(db, site, 6)
    with db.begin() as conn:
        assert first_hour_of_night(conn) == 8
        for age, slug in enumerate(councils.slugs, 1):
            conn.execute(update(sources).filter_by(slug=slug).values(collected_until=clock.now() - age * DAY))
        monkeypatch.setenv("INTEL_HOST_DELAY_SECONDS", "4500")
        assert (platform_loads(conn)["legistar"].nights, first_hour_of_night(conn)) == (3, 1)
    assert due(db) == ["town-05", "town-04"]
    with db.begin() as conn:
        conn.execute(update(sources).filter_by(slug="town-05").values(collected_until=clock.now()))
    assert due(db) == ["town-04"]


def test_celery_gets_a_run_for_each_platform(db, site, monkeypatch):
    Councils(db, site, 4)
    register(db, "village", "civicclerk", site.url)
    register(db, "hamlet", "listing", site.url, buyer="Hamlet")
    open_instance(db)
    monkeypatch.setenv("INTEL_BROKER_URL", "memory://")
    partitions = {request.partition_key.split("|")[1] for request in evaluate("due_sources").run_requests}
    assert partitions == {"platform:legistar", "platform:civicclerk", "platform:other"}


@pytest.mark.parametrize("connector", ["legistar", "rss"])
def test_partitions_stay_few_however_sources_arrive(connector):
    known, every = set(), [Source(f"town-{n}", connector, "http://127.0.0.1") for n in range(60)]
    for number in range(len(every)):
        known.update(missing_partitions(every[: number + 1], known, Settings()))
    assert {"town-0", ALL} <= known
    assert len(known) * ((date(2036, 1, 1) - date(2026, 1, 1)).days + 200) < 100_000

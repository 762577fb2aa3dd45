"""Invented governments' websites, on loopback."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.following import queue, store, walk
from intel_pipeline.governments.listings import Listing
from intel_pipeline.governments.model import Government
from intel_pipeline.governments.registry import store_directories, store_registry
from intel_pipeline.sources import registry, switch
from intel_pipeline.sources.fetching import addresses
from intel_pipeline.store.tables.following import followings
from intel_pipeline.store.tables.sources import sources
from intel_pipeline_tests.loopback import Site, collect, register, stored
from intel_pipeline_tests.sources.connectors.budget_services import YEAR, budget
from intel_pipeline_tests.sources.connectors.meeting_services import agendacenter, civicclerk, escribe, legistar
from intel_pipeline_tests.sources.connectors.services import SERVICES
from intel_pipeline_tests.ticks import tick

ITEM = "Approve an agreement for permitting software"
BIDS = ["Body camera replacement", "Road salt supply", "Payroll software", "Library roof repair", "Fleet telematics"]
SALEM = "city-salem-or"


def page(title, **links):
    anchors = "".join(f'<li><a href="{url}">{label.replace("_", " ")}</a></li>' for label, url in links.items())
    return f"<html><head><title>{title}</title></head><body><nav><ul>{anchors}</ul></nav></body></html>"


def bids_page():
    rows = "".join(
        f'<tr><td>RFP 26-{n:02}</td><td><a href="/bid/{n}">{title}</a></td>'
        f"<td>{clock.today() + timedelta(days=10 + n):%m/%d/%Y}</td></tr>"
        for n, title in enumerate(BIDS)
    )
    head = "<tr><th>Number</th><th>Title</th><th>Due date</th></tr>"
    return f"<html><title>Open bids</title><h1>Open bids</h1><table>{head}{rows}</table></html>"


def serve(server, pages, items=(ITEM,), meetings=agendacenter):
    def answer(request):
        if request.path in pages:
            return pages[request.path]
        if request.path.startswith(("/budget", "/DocumentCenter")):
            return budget(["Permitting software"], request)
        if request.path.startswith("/v1/" if meetings is legistar else "/AgendaCenter"):
            return meetings(list(items), request)
        return Response("", 404)

    server.answer = answer


def follow(intel, server, *more, stdin=None):
    return intel("governments", "follow", "Salem, OR", "--website", server.url, *more, stdin=stdin)


def slugs(db):
    with db.connect() as conn:
        return {source.slug: source.connector for source in registry.list_sources(conn)}


def result(db, government=SALEM):
    with db.connect() as conn:
        return store.following_of(conn, government)


@pytest.fixture
def loopback_is_public(monkeypatch):
    """So that one stand-in may play a directory's website, or a platform on another host."""
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.1")


@pytest.fixture
def platform():
    running = Site()
    yield running
    running.close()


def test_following_finds_shows_and_adds_agendas_bids_and_the_budget_once(db, intel, site):
    home = page("City of Salem", Government="/government", Business="/business", Parks="/parks", Budget="/budget")
    pages = {"/": home, "/government": page("Government", Agendas="/AgendaCenter/Council-2"), "/open": bids_page()}
    serve(site, pages | {"/business": page("Business", Bid_opportunities="/open")})
    assert follow(intel, site, stdin="n\n").exit_code == 1
    assert (slugs(db), result(db)) == ({}, None)

    shown = follow(intel, site, "--yes").output
    assert ITEM in shown and "Payroll software" in shown
    added = {f"{SALEM}-agendas": "agendacenter", f"{SALEM}-bids": "listing", f"{SALEM}-budget": "budget"}
    assert slugs(db) == added and "/parks" not in {seen.path for seen in site.requests}

    collect(db, f"{SALEM}-bids")
    collect(db, f"{SALEM}-agendas")
    assert {(one["title"], one["buyer_id"]) for one in stored(db)} == {(title, SALEM) for title in [*BIDS, ITEM]}
    assert any(f"{clock.today().year - 1}" in seen.args.get("startDate", "") for seen in site.requests)

    assert "already collected" in intel("governments", "follow", "City of Salem, Oregon", "--website", site.url).output
    assert slugs(db) == added
    listed = json.loads(intel("governments", "following").stdout)
    assert (listed["status"], set(listed["sources"])) == ("watched", set(added))
    assert f"{SALEM},City of Salem,OR,watched" in intel("governments", "following", "--format", "csv").stdout


@pytest.mark.parametrize(
    ("connector", "link"),
    [
        ("legistar_site", "/MeetingDetail.aspx?ID=1&GUID=A"),
        ("iqm2", "/Citizens/Default.aspx"),
        ("novusagenda", "/AgendaPublic/meetingsgeneral.aspx"),
        ("municode", "/meetings3"),
        ("civicplus_bids", "/bids.aspx"),
    ],
)
def test_a_platform_on_the_governments_own_domain_is_added_with_its_connector(db, intel, site, connector, link):
    home, service = page("City of Salem", Here=link), SERVICES[connector][0]
    site.answer = lambda request: home if request.path == "/" else service([ITEM], request)
    assert ITEM in follow(intel, site, "--yes").output
    assert list(slugs(db).values()) == [connector]


@pytest.mark.parametrize(
    ("service", "link"),
    [(civicclerk, "/v1/Events"), (escribe, "/MeetingsCalendarView.aspx"), (legistar, "/v1/salem/events")],
)
def test_a_linked_api_is_followed_and_collected(db, intel, site, service, link):
    home = page("City of Salem", Agendas=link)
    site.answer = lambda request: home if request.path in ("/", "/v1/salem") else service([ITEM], request)
    follow(intel, site, "--yes")
    collect(db, f"{SALEM}-agendas")
    assert [(one["title"], one["buyer_id"]) for one in stored(db)] == [(ITEM, SALEM)]


@pytest.mark.parametrize(("title", "added"), [("Marion County, OR", 0), ("City of Salem, OR", 3)])
def test_a_town_whose_pages_are_on_its_countys_site_does_not_get_the_countys_sources(db, intel, site, title, added):
    home = page("City of Salem", Agendas="/AgendaCenter", Bids="/open", Budget="/budget")
    bids = bids_page().replace("<title>", f"<title>{title} | ")
    plans = page(title, **{f"FY_{YEAR}_Adopted_Budget": f"/DocumentCenter/View/{YEAR}"})
    serve(site, {"/towns/salem": home, "/AgendaCenter": page(title), "/open": bids, "/budget": plans})
    intel("governments", "follow", "Salem, OR", "--website", f"{site.url}/towns/salem", "--yes")
    assert len(slugs(db)) == added


def test_a_neighbours_tenant_on_the_same_host_is_not_added(db, intel, site):
    serve(
        site, {"/": page("City of Salem", Agendas="/v1/marioncounty/events"), "/v1/marioncounty": ""}, meetings=legistar
    )
    assert "another government's" in follow(intel, site, "--yes").output and not slugs(db)


def test_a_source_added_by_hand_is_not_added_again(db, intel, site):
    serve(site, {"/": page("City of Salem", Agendas="/AgendaCenter")})
    register(db, "council", "agendacenter", site.url)
    follow(intel, site, "--yes")
    assert (list(slugs(db)), result(db).sources) == (["council"], ["council"])


def test_a_barred_platform_is_named_with_the_way_in(db, intel, site):
    serve(site, {"/": page("City of Salem", Bids="https://salem.bonfirehub.com/portal")})
    done = follow(intel, site, "--yes")
    assert done.exit_code == 0 and all(words in done.output for words in ("Bonfire", "mailbox", "intel import"))
    assert (slugs(db), result(db).status) == ({}, "barred")


def test_the_walk_keeps_to_robots_its_limit_and_public_addresses(db, intel, site, platform):
    many = {f"Meetings_{n}": f"/meetings/{n}" for n in range(40)}
    elsewhere = {"Agendas": f"{platform.url}/AgendaCenter", "RFPs": f"{platform.url}/rfps"}
    serve(site, {"/": page("City of Salem", **many, **elsewhere, Bids="/open"), "/open": bids_page()})
    site.robots = Response("User-agent: *\nDisallow: /open")
    done = follow(intel, site, "--yes")
    assert done.exit_code == 1 and "robots.txt" in done.output and "private address" in done.output
    assert len(site.requests) <= walk.MOST_PAGES and not (platform.requests or platform.robots_requests or slugs(db))


@pytest.mark.parametrize(
    ("title", "items", "outcome"),
    [
        ("Agenda Center • Salem, OR", [ITEM], "added"),
        ("Agenda Center • Salem, MA", [ITEM], "not_its"),
        ("Agenda Center", [ITEM], "unconfirmed"),
        ("Agenda Center • Salem, OR", [], "stale"),
    ],
)
def test_a_directorys_entry_is_only_a_lead(db, intel, platform, loopback_is_public, title, items, outcome):
    serve(platform, {"/AgendaCenter": page(title)}, items)
    lead = Listing("City of Salem", "OR", "city", platform="civicplus", address=f"{platform.url}/AgendaCenter")
    with db.begin() as conn:
        store_directories(conn, {"civicplus-sites": [lead]})
    intel("governments", "follow", "Salem, OR", "--yes")
    assert ([find["outcome"] for find in result(db).finds], bool(slugs(db))) == ([outcome], outcome == "added")


def test_a_bulk_search_goes_on_where_it_stopped(db, intel, site, platform, loopback_is_public, monkeypatch):
    serve(site, {"/": page("City of Salem", Agendas="/AgendaCenter")})
    serve(platform, {"/": page("This domain is for sale", Agendas="/AgendaCenter")})
    towns = [("Salem", 9000, site.url), ("Bend", 8000, platform.url), ("Keizer", 7000, None), ("Amity", 10, site.url)]
    with db.begin() as conn:
        store_registry(
            conn,
            [
                Government(
                    f"city-{name.lower()}-or", f"City of {name}", "city", "city", "OR", population=n, website=url
                )
                for name, n, url in towns
            ],
        )
    bulk = ("governments", "follow", "--state", "oregon", "--min-population", 5000, "--yes")
    assert "Waiting: 3" in intel(*bulk).output and not site.requests

    monkeypatch.setattr(queue, "BATCH", 1)
    stopped = queue.search_waiting(db)
    assert next(stopped) == "unreachable"
    stopped.close()
    with db.begin() as conn:
        switch.pause_all(conn, "a test")
    assert intel(*bulk, "--wait").exit_code == 1 and result(db).waiting_since
    with db.begin() as conn:
        switch.resume_all(conn)
    intel(*bulk, "--wait")
    with db.connect() as conn:
        assert [one.status for one in store.list_followings(conn)] == ["unreachable", "no_website", "watched"]
    asked = len(site.requests)
    assert "left out: 2" in intel(*bulk, "--wait").output
    assert (len(site.requests), list(slugs(db))) == (asked, [f"{SALEM}-agendas"])


@pytest.mark.parametrize("loss", ["dead", "silent"])
def test_a_government_that_moves_platform_is_found_again(db, intel, site, loss, monkeypatch):
    serve(site, {"/": page("City of Salem", Agendas="/AgendaCenter")})
    follow(intel, site, "--yes")
    serve(site, {"/": page("City of Salem", Agendas="/v1/salem/events")}, meetings=legistar)
    told = []
    monkeypatch.setattr(queue, "alert", lambda db, key, title, body, link: told.append(title))
    with db.begin() as conn:
        assert store.with_lost_sources(conn) == []
        long_ago = clock.now() - timedelta(days=70)
        conn.execute(update(sources).values({"status": "disabled"} if loss == "dead" else {"created_at": long_ago}))
        if loss == "silent":
            conn.execute(update(followings).values(searched_at=long_ago))
    assert len(tick("waiting_governments")) == 1
    assert slugs(db) == {f"{SALEM}-agendas": "agendacenter", f"{SALEM}-agendas-legistar": "legistar"}
    assert told == ["City of Salem has moved its agendas"]
    assert tick("waiting_governments") == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Give either"),
        (["Salem, OR", "--all"], "Give either"),
        (["Salem, OR"], "--website"),
        (["Salem, OR", "--website", "ftp://salem"], "web address"),
        (["--state", "ZZ"], "not a US state"),
        (["--all"], "intel governments update"),
    ],
)
def test_a_wrong_request_says_what_to_do(db, intel, arguments, said):
    done = intel("governments", "follow", *arguments)
    assert done.exit_code == 1 and said in done.output

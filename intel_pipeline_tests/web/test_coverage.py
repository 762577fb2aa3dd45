"""The governments and their populations are invented."""

import json

import pytest
from sqlalchemy import insert

from intel_pipeline import clock
from intel_pipeline.coverage.people import Body, people_watched
from intel_pipeline.coverage.reading import read_coverage
from intel_pipeline.governments.model import LEVELS, Government
from intel_pipeline.governments.registry import store_registry
from intel_pipeline.reports.context import gather
from intel_pipeline.reports.coverage import footer
from intel_pipeline.store.tables.following import followings
from intel_pipeline.store.tables.sources import sources
from intel_pipeline_tests.healing.test_outages import night, tenants

BODIES = [
    Body("state", "", "state", "NY", None, 1000),
    Body("a", "", "county", "NY", "state", 600),
    Body("b", "", "county", "NY", "state", 350),
    Body("city-a", "", "city", "NY", "a", 200),
    Body("town-a", "", "town", "NY", "a", 100),
    Body("village-a", "", "village", "NY", "a", 30),
    Body("city-b", "", "city", "NY", "b", 80),
    Body("unplaced", "", "city", "NY", "state", 70),
    Body("schools", "", "school_district", "NY", "a", 500),
]


@pytest.mark.parametrize(
    ("watched", "people"),
    [
        ("state schools", 0),
        ("a city-a town-a", 600),
        ("a city-b", 680),
        ("city-a town-a village-a", 300),
        ("city-a village-a", 230),
        ("unplaced", 70),
        ("a unplaced", 650),
        (" ".join(one.id for one in BODIES), 1000),
    ],
)
def test_nobody_is_counted_twice(watched, people):
    assert people_watched(BODIES, watched.split()) == people


def test_the_page_the_command_and_the_footer_say_who_is_watched_and_why_not_the_others(db, console, intel, monkeypatch):
    monkeypatch.setenv("INTEL_HOST_DELAY_SECONDS", "2")
    towns = {"Salem": 200, "Bend": 100, "Eugene": 90, "Medford": 80, "Albany": 70, "Newberg": 60, "Canby": 50}
    listed = [
        Government(f"city-{name.lower()}-or", f"City of {name}", "city", LEVELS["city"], "OR", population=people)
        for name, people in towns.items()
    ]
    own = {"Salem": "active", "Eugene": "needs_credentials", "Medford": "blocked"}
    slow, failing = tenants(db, "escribe", range(40)), tenants(db, "civicclerk", [1])
    night(db, failing, 0, failing=True)
    with db.begin() as conn:
        store_registry(
            conn, [Government("state-or", "State of Oregon", "state", "state", "OR", population=1000), *listed]
        )
        conn.execute(sources.update().where(sources.c.slug.in_(slow)).values(config={"delay_seconds": 300}))
        for name, status in own.items():
            place = {"buyer": f"City of {name}", "state": "OR", "url": "http://127.0.0.1:9/v1/x"}
            conn.execute(insert(sources).values(slug=name.lower(), connector="legistar", status=status, **place))
        for name, status, slugs in (
            ("bend", "watched", slow),
            ("albany", "watched", failing),
            ("newberg", "nothing_found", []),
        ):
            search = {"status": status, "sources": slugs, "reason": "<b>No link</b>", "requested_by": "admin"}
            conn.execute(insert(followings).values(government_id=f"city-{name}-or", name=name, state="OR", **search))
    rows = map(
        json.loads, intel("governments", "coverage", "--state", "oregon", "--format", "jsonl").stdout.splitlines()
    )
    expected = "watched spread needs_token barred failing nothing_found not_followed not_followed"
    assert [row["status"] for row in rows] == expected.split()
    assert intel("governments", "coverage").stdout.splitlines()[1].split() == ["OR", "2", "8", "300", "30%"]
    assert intel("governments", "coverage", "--status", "paused").stdout.endswith("No government matches.\n")
    assert "is not a status" in intel("governments", "coverage", "--status", "seen").output
    page = console.call("GET", "/coverage", "viewer").text
    assert all(words in page for words in ("Oregon: 30%", "is spread over 2 nights", "&lt;b&gt;No link"))
    assert "Salem" not in console.call("GET", "/coverage?state=OR&status=barred").text
    with db.connect() as conn:
        said = str(footer(gather(conn, "daily", clock.today()), "/reports"))
    assert "2 governments that we watch, home to 30% of the people" in said and "/coverage" in said
    for path in ("/status", "/sources"):
        page = console.call("GET", path).text
        assert page.index('href="/sources/civicclerk-1"') < page.index('href="/sources/escribe-0"')
    assert "40 sources." in console.call("GET", "/sources?platform=escribe").text


def test_a_government_followed_with_no_registry_has_the_gazetteers_size(db):
    with db.begin() as conn:
        search = {"government_id": "city-bakersfield-ca", "name": "City of Bakersfield", "state": "CA"}
        conn.execute(insert(followings).values(**search, requested_by="admin"))
        (entry,) = read_coverage(conn).entries
    assert (entry.body.id, entry.body.kind) == ("city-bakersfield-ca", "city")
    assert entry.body.population > 300_000

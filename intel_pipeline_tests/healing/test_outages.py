"""Many sources at once. The sources and their nights are invented rows."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import event, insert, select, update

from intel_pipeline import clock
from intel_pipeline.healing import response
from intel_pipeline.healing.audit import audit_day
from intel_pipeline.operations import metrics, watch
from intel_pipeline.operations.status import last_night
from intel_pipeline.signals.rederive import is_stale
from intel_pipeline.signals.staff_reports import has_due_attachments
from intel_pipeline.sources.backoff import alert_failing_sources
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline.store.tables.health import incidents
from intel_pipeline.store.tables.sources import collections, fetches, sources


def tenants(db, connector, numbers):
    rows = [
        {
            "slug": f"{connector}-{n}",
            "connector": connector,
            "url": f"http://127.0.{n // 250}.{n % 250 + 1}:9/{connector}",
        }
        for n in numbers
    ]
    with db.begin() as conn:
        conn.execute(insert(sources).values(last_success_at=clock.now()), rows)
    return [row["slug"] for row in rows]


def night(db, slugs, days_ago, failing=False, records=0, pages=1):
    day = clock.today() - timedelta(days=days_ago)
    rows = [{"source": slug, "day": day, "records": records} for slug in slugs]
    fetched = {"outcome": "failed", "http_status": 503} if failing else {"outcome": "parsed", "http_status": 200}
    state = {"failures": 0, "failing_since": None, "last_success_at": clock.now()}
    if failing:
        state = {"failures": 3, "failing_since": clock.now(), "retry_at": clock.now(), "last_error": "HTTP 503"}
        state["last_success_at"] = clock.now() - timedelta(days=9)
    with db.begin() as conn:
        conn.execute(insert(collections).values(status="failed" if failing else "complete"), rows)
        conn.execute(insert(fetches).values(url="http://127.0.0.1:9", **fetched), rows * pages)
        conn.execute(update(sources).where(sources.c.slug.in_(slugs)).values(state))
    return day


def alerts(db, audited=None):
    """All that has been told, once the monitor and the audit have had their turn."""
    alert_failing_sources(db)
    with db.connect() as conn:
        troubles = watch.find_troubles(conn)
    watch.announce(db, troubles)
    if audited:
        audit_day(db, audited)
        response.respond(db)
    with db.connect() as conn:
        return conn.scalars(select(notifications.c.title).order_by(notifications.c.id)).all()


@contextmanager
def statements(db):
    seen = []

    def note(_conn, _cursor, statement, *_):
        seen.append(statement)

    event.listen(db, "before_cursor_execute", note)
    yield seen
    event.remove(db, "before_cursor_execute", note)


def test_an_outage_of_a_platform_is_one_alert_and_one_recovery(db):
    down, well = tenants(db, "civicclerk", range(40)), tenants(db, "legistar", range(40))
    for days_ago in (2, 1):
        night(db, well, days_ago)
        assert alerts(db, night(db, down, days_ago, failing=True)) == ["Outage of civicclerk"]
    with db.connect() as conn:
        assert set(conn.scalars(select(sources.c.status))) == {"active"}
    night(db, down[:30], 0)  # The rest still back off.
    assert alerts(db) == ["Outage of civicclerk", "Recovered: Outage of civicclerk"]
    assert len(alerts(db, night(db, down[30:], 0))) == 2


def test_when_every_platform_fails_the_one_alert_is_of_the_network(db):
    everyone = tenants(db, "civicclerk", range(9)) + tenants(db, "legistar", range(9)) + tenants(db, "rss", range(5))
    assert alerts(db, night(db, everyone, 1, failing=True)) == ["No platform can be reached"]
    assert alerts(db, night(db, everyone, 0))[1:] == ["Recovered: No platform can be reached"]


def test_a_few_failing_tenants_are_no_outage_and_hide_none(db):
    slugs = tenants(db, "civicclerk", range(100))
    for days_ago in (2, 1):
        night(db, slugs[6:], days_ago)
        told = alerts(db, night(db, slugs[:6], days_ago, failing=True))
    assert told == [
        "6 sources of civicclerk cannot be collected",
        "Sources of civicclerk have had no success for days",
        "6 sources of civicclerk are ORANGE or RED",
        "6 sources of civicclerk are RED and were disabled",
    ]
    night(db, slugs[6:], 0, failing=True)
    assert alerts(db)[4:] == ["Outage of civicclerk"]


@pytest.mark.parametrize(("connector", "opened"), [("legistar", 0), ("rss", 1)])
def test_a_council_with_no_meeting_is_no_incident(db, connector, opened):
    slugs = tenants(db, connector, [1])
    for days_ago in range(30, 0, -1):
        day = night(db, slugs, days_ago, records=40 * (days_ago > 14), pages=6)
    audit_day(db, day)
    with db.connect() as conn:
        assert len(conn.execute(select(incidents)).all()) == opened


def test_more_sources_take_no_more_queries(db):
    counts = []
    for connector, size in (("civicclerk", 10), ("legistar", 300)):
        slugs = tenants(db, connector, range(size))
        for days_ago in (2, 1):
            night(db, slugs[: size // 3], days_ago, records=3)
            day = night(db, slugs[size // 3 :], days_ago, failing=True)
        with statements(db) as seen:
            audit_day(db, day)
            with db.begin() as conn:
                last_night(conn), metrics.take_reading(conn), watch.find_troubles(conn), is_stale(conn)
                has_due_attachments(conn, ["permit software"])
        counts.append(len(seen))
    assert counts[1] <= counts[0]


def test_the_list_pages_with_failing_sources_first(db, intel):
    slugs = tenants(db, "legistar", range(250))
    night(db, slugs[-1:], 0, failing=True)
    lines = intel("sources", "list").stdout.splitlines()
    assert (lines[1].split()[0], lines[-3].split()[:3]) == ("legistar-249", ["legistar", "250", "1"])
    assert lines[-1].startswith("Page 1 of 2, of 250 sources")
    assert intel("sources", "list", "--page", "2").stdout.count("legistar-") == 50
    assert intel("sources", "list", "--all").stdout.count("legistar-") == 250

"""Which zone a notice gets, and what that does to its dates. The notices are invented."""

from datetime import UTC, date, datetime, timedelta

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine, select

from intel_pipeline import clock
from intel_pipeline.exports.search import Search, all_matching, find_signals
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.governments.places import STATES, state_zone
from intel_pipeline.records import Source
from intel_pipeline.signals.intake import InternalSignal, take_in
from intel_pipeline.signals.normalise import with_buyers_dates
from intel_pipeline.store import schema
from intel_pipeline.store.views import signals_as_of
from intel_pipeline_tests.loopback import notice, stored, write

# The source's fields, the buyer, the deadline as written, and as stored.
DEADLINES = [
    ({}, "City of Austin, TX", "2026-01-29 17:00", "2026-01-29T17:00:00-06:00"),
    ({}, "City of El Paso, TX", "2026-01-29 17:00", "2026-01-29T17:00:00-07:00"),
    ({"state": "TX"}, "El Paso Independent School District", "2026-01-29 23:30", "2026-01-29T23:30:00-07:00"),
    ({"state": "FL"}, "City of Pensacola", "01/29/2026", "2026-01-29T23:59:59-06:00"),
    ({"state": "AZ"}, "City of Juniper Mesa", "2026-07-30T02:00:00Z", "2026-07-29T19:00:00-07:00"),
    ({"state": "GU"}, "Port Authority", "2026-01-29", "2026-01-29T23:59:59+10:00"),
    ({"state": "CA"}, "City of Fresno", "2026-01-30T01:00-05:00", "2026-01-29T22:00:00-08:00"),
    ({"timezone": "America/Chicago"}, "City of Miami, FL", "2026-01-29 17:00", "2026-01-29T17:00:00-06:00"),
    ({"timezone": "Etc/UTC"}, "City of Salem, OR", "2026-01-30 01:00", "2026-01-29T17:00:00-08:00"),
    ({"timezone": "Etc/UTC"}, "City of Salem, OR", "2026-01-29", "2026-01-29T23:59:59-08:00"),
    ({}, "City of Austin, TX", "2026-01-29T00:00:00.000Z", "2026-01-29T23:59:59-06:00"),
    ({"timezone": "Etc/UTC"}, "City of Salem, OR", "2026-01-30T00:00:00Z", "2026-01-29T16:00:00-08:00"),
    ({"level": "federal"}, "Forest Service", "2026-01-29", "2026-01-29T23:59:59-05:00"),
    ({"level": "federal"}, "Forest Service", "2026-01-29T22:00-08:00", "2026-01-29T22:00:00-08:00"),
    ({"country": "EE"}, "Tartu Linnavalitsus", "2026-01-29+01:00", "2026-01-29T23:59:59+02:00"),
    ({}, None, "2026-01-29 5:00 PM PT", "2026-01-29T17:00:00-08:00"),
    ({}, None, "2026-01-29", "2026-01-29T23:59:59+00:00"),
]


def test_a_deadline_gets_its_buyers_zone_and_a_bare_date_keeps_its_day(db):
    for number, (fields, buyer, written, expected) in enumerate(DEADLINES):
        zone, slug = fields.get("timezone", "UTC"), f"bids-{number}"
        dates = {
            "deadline": parse_instant(written, zone, end_of_day=True),
            "published_at": parse_instant("2026-01-05"),
            "contract_end": parse_instant("2028-06-30", "Asia/Tokyo"),
        }
        bid = notice(1, f"Road salt for depot {number}", buyer=buyer, **dates)
        write(db, slug, bid, **fields)
        (signal,) = stored(db, source=slug, since=date(2026, 1, 5), until=date(2026, 1, 5))
        assert (signal["deadline"].isoformat(), signal["contract_end"].date()) == (expected, date(2028, 6, 30))
        assert with_buyers_dates(bid, Source(slug, "file", **fields)).deadline.isoformat() == expected
        assert write(db, slug, bid).unchanged == 1


def test_every_state_has_a_zone_that_postgresql_knows(db):
    with db.connect() as conn:
        known = set(conn.exec_driver_sql("SELECT name FROM pg_timezone_names").scalars())
    assert {state_zone(state) for state in STATES} <= known


def test_filters_and_history_go_by_the_day_that_is_shown(db):
    evenings = [
        notice(day, f"Salt lot {day}", published_at=parse_instant(f"2025-12-{day} 18:30 PT")) for day in (14, 15)
    ]
    write(db, "bids", *evenings, state="CA")
    day = date(2025, 12, 15)
    assert [signal["title"] for signal in stored(db, since=day, until=day)] == ["Salt lot 15"]
    with db.connect() as conn:
        known = [set(conn.scalars(select(signals_as_of(day - timedelta(back)).c.title))) for back in (0, 1, 2)]
    assert known == [{"Salt lot 14", "Salt lot 15"}, {"Salt lot 14"}, set()]


@pytest.mark.parametrize(("now", "stage"), [("2026-01-30T07:59Z", "open"), ("2026-01-30T08:00Z", "closed")])
def test_a_bid_is_open_until_its_buyers_midnight(db, monkeypatch, now, stage):
    write(db, "bids", notice(1, "Road salt", published_at=None, deadline=parse_instant("2026-01-29")), state="CA")
    monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(now))
    assert [signal["stage"] for signal in stored(db)] == [stage]


def test_a_copy_in_another_zone_does_not_move_the_posting_day(db):
    same = {"buyer": "City of Pensacola, FL", "solicitation_number": "RFP 26-014"}
    first = notice(1, "Permitting software", published_at=parse_instant("2026-01-05"), **same)
    write(db, "state-portal", first, timezone="America/New_York")
    write(db, "city", notice(1, first.title, text="Online permits.", published_at=parse_instant("2026-01-06"), **same))
    (signal,) = stored(db)
    assert (signal["timezone"], signal["published_at"].date()) == ("America/Chicago", date(2026, 1, 5))


def test_an_internal_signals_bare_date_keeps_its_day(db):
    take_in(
        db, [InternalSignal(kind="support_ticket", title="Permits are slow", state="CA", published_at="2026-01-05")]
    )
    assert stored(db)[0]["published_at"].isoformat() == "2026-01-05T00:00:00-08:00"


def test_a_date_in_the_future_never_leads_and_its_correction_is_taken(db):
    slip = parse_instant("2062-01-05")
    soon = notice(2, "Gravel", published_at=clock.now() + timedelta(days=200))
    write(
        db,
        "bids",
        notice(1, "Road salt", published_at=slip, updated_at=slip),
        soon,
        notice(3, "Sand"),
        config={"live": True},
    )
    assert [(one["title"], bool(one["published_at"])) for one in stored(db)] == [
        ("Sand", True),
        ("Road salt", False),
        ("Gravel", True),
    ]
    write(db, "bids", notice(1, "Road salt", published_at=parse_instant("2026-01-05")))
    assert [one["title"] for one in stored(db, since=date(2026, 1, 5), until=date(2026, 1, 5))] == ["Road salt"]


def test_every_page_of_a_search_puts_future_dates_last(db):
    days = {"Sand": -1, "Road salt": -2, "Gravel": 200, "Asphalt": 100}
    write(db, "bids", *(notice(n, title, published_at=clock.now() + timedelta(n)) for title, n in days.items()))
    with db.connect() as conn:
        assert [one["title"] for one in all_matching(conn, Search())] == list(days)
        for offset in range(6):
            assert [one["title"] for one in find_signals(conn, Search(), 2, offset)] == list(days)[offset : offset + 2]


def test_the_migration_gives_old_rows_a_zone_and_keeps_their_days(postgres):
    old = create_engine(postgres.new_database("template0"), poolclass=NullPool)
    rows = {  # The source's zone, the state, and the dates as the first schema held them.
        "named": ("America/Chicago", "OR", "2026-01-05 06:00", "2026-01-30 01:00"),
        "bare": ("UTC", "OR", "2026-01-05 00:00", "2026-01-29 23:59:59"),
        "timed": ("UTC", "HI", "2026-01-06 02:30", "2026-01-30 03:00"),
        "nowhere": ("UTC", None, "2026-01-05 00:00", "2026-01-29 23:59:59"),
        "slip": ("UTC", "OR", "2062-01-05 00:00", "2026-01-29 23:59:59"),
    }
    with old.begin() as conn:
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(schema.MIGRATIONS))
        command.upgrade(config, "0001")
        for number, (name, (zone, state, *dates)) in enumerate(rows.items()):
            posted, due = (datetime.fromisoformat(at).replace(tzinfo=UTC) for at in dates)
            conn.exec_driver_sql(
                """INSERT INTO sources (slug, connector, timezone) VALUES (%(name)s, 'file', %(zone)s);
                INSERT INTO signals (id, side, version_id, published_at) VALUES (%(name)s, 'demand', %(n)s, %(posted)s);
                INSERT INTO notices (id, source, native_id, signal_id) VALUES (%(n)s, %(name)s, '1', %(name)s);
                INSERT INTO notice_versions
                    (id, notice_id, content_hash, day, title, signal_type, state, published_at, effective_at, deadline)
                VALUES (%(n)s, %(n)s, '', '2026-01-06', 'Salt', 'rfp', %(state)s, %(posted)s, %(posted)s, %(due)s)""",
                {"name": name, "n": number, "zone": zone, "state": state, "posted": posted, "due": due},
            )
    schema.migrate(old)
    found = {one["id"]: (one["timezone"], str(one["published_at"])[:10], one["deadline"].day) for one in stored(old)}
    assert found == {
        "named": ("America/Chicago", "2026-01-05", 29),
        "bare": ("America/Los_Angeles", "2026-01-05", 29),
        "timed": ("Pacific/Honolulu", "2026-01-05", 29),
        "nowhere": ("UTC", "2026-01-05", 29),
        "slip": ("America/Los_Angeles", "None", 29),
    }

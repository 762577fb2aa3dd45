"""The stored readings and daily counts, on invented notices."""

from datetime import UTC, date, datetime

from sqlalchemy import delete, select, update

from intel_pipeline.demand import load_signals
from intel_pipeline.insights.evidence import cite
from intel_pipeline.insights.trends.loading import load_history
from intel_pipeline.store.readings import rebuild_readings, refresh_readings
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.readings import daily_counts, readings
from intel_pipeline.store.tables.signals import notices, signals
from intel_pipeline.store.views import current_signals, signals_as_of
from intel_pipeline_tests.factories import add_signal


def march(day):
    return datetime(2026, 3, day, 15, tzinfo=UTC)


def join(db, kept, *lost):
    with db.begin() as conn:
        conn.execute(update(notices).where(notices.c.signal_id.in_(lost)).values(signal_id=kept))
        conn.execute(delete(signals).where(signals.c.id.in_(lost)))
        refresh_readings(conn, [kept, *lost])


def read(db, day=None):
    with db.connect() as conn:
        return conn.execute(select(signals_as_of(date(2026, 3, day)) if day else current_signals())).all()


def counted(db, day):
    """All signals, and those of each category."""
    with db.connect() as conn:
        history = load_history(conn, date(2026, 3, day))
    topics = [history.topics[row] for row in history.mentions[:, 3]]
    return history.volume.sum(), sorted(topic.name for topic in topics if topic.kind == "category")


def test_a_merged_signal_takes_each_field_from_a_source_that_has_it(db):
    original = add_signal(db, "Permit system", text="The city wants online permits.", published_at=march(2))
    fields = {"deadline": march(30), "amount_usd": 90_000, "is_ceiling": True}
    join(db, original, add_signal(db, "PERMIT SYS", source="portal", published_at=march(5), **fields))
    (now,), (before,) = read(db), read(db, 4)
    assert (now.title, now.due_on, now.amount_usd, now.is_ceiling) == ("Permit system", date(2026, 3, 30), 90_000, True)
    assert (before.title, before.due_on, before.amount_usd, before.is_ceiling) == ("Permit system", None, None, False)
    assert read(db, 1) == []


def test_a_matter_keeps_the_description_that_only_its_first_item_had(db):
    item = {"signal_type": "agenda_item", "stage": None}
    first = add_signal(db, "First reading", text="To buy a permit system.", published_at=march(2), **item)
    join(db, first, *(add_signal(db, f"Heard on the {day}th", published_at=march(day), **item) for day in (9, 16)))
    assert [(row.title, row.text, row.published_on) for day in (8, 15, None) for row in read(db, day)] == [
        (title, "To buy a permit system.", date(2026, 3, 2))
        for title in ("First reading", "Heard on the 9th", "Heard on the 16th")
    ]


def test_a_past_day_counts_only_what_was_known_then(db):
    first = add_signal(db, "Permit system", published_at=march(2), deadline=march(20))
    join(db, first, add_signal(db, "Police records", published_at=march(9), categories=["public-safety"]))
    assert [counted(db, day) for day in (1, 8, 9)] == [(0, []), (1, ["permitting-licensing"]), (1, ["public-safety"])]
    assert read(db)[0].deadline is None  # What a source took back is not filled in again.


def test_an_award_closes_its_solicitation_from_the_day_that_it_appeared(db):
    bid = add_signal(db, "Permit system", deadline=march(10))
    award = add_signal(db, "Award", published_at=march(20), signal_type="award", stage="awarded")
    with db.begin() as conn:
        conn.execute(update(notices).values(procurement_key="one"))
        refresh_readings(conn, [award])
    assert [row.stage for day in (19, 20) for row in read(db, day) if row.id == bid] == ["open", "awarded"]


def test_an_internal_note_of_an_award_leaves_the_public_bid_open(db):
    bid = add_signal(db, "Permit system", deadline=march(10))
    note = {"source": "calls", "side": "internal", "signal_type": "award", "stage": "awarded"}
    award = add_signal(db, "Award", published_at=march(20), **note)
    with db.begin() as conn:
        conn.execute(update(notices).values(procurement_key="one"))
        refresh_readings(conn, [award])
    assert [row.stage for row in read(db) if row.id == bid] == ["open"]


def test_counts_kept_step_by_step_equal_those_made_anew(db):
    ids = [add_signal(db, f"Bid {n}", published_at=march(2 + n % 2), relevant=n < 4) for n in range(6)]
    join(db, ids[0], ids[1], ids[5])
    with db.begin() as conn:
        conn.execute(update(labels).values(keywords=["online permits"]))
        refresh_readings(conn, ids)

        def stored():
            return [conn.execute(select(one).order_by(*one.primary_key)).all() for one in (readings, daily_counts)]

        kept = stored()
        rebuild_readings(conn)
        assert kept == stored()
    assert counted(db, 3)[0] == 4


def test_a_matter_is_cited_with_the_date_of_the_meeting_that_it_links_to(db):
    hearings = [
        add_signal(
            db, "Permit system", signal_type="agenda_item", published_at=march(day), url=f"https://example.org/{day}"
        )
        for day in (2, 9)
    ]
    join(db, *hearings)
    for day, meeting in ((5, 2), (12, 9)):
        signal = signals_as_of(date(2026, 3, day))
        with db.connect() as conn:
            (matter,) = load_signals(conn, signal, signal.c.relevant, date(2026, 3, day))
        assert (cite(matter)["url"], cite(matter)["published_on"]) == (
            f"https://example.org/{meeting}",
            f"2026-03-0{meeting}",
        )
        assert matter.published_on == date(2026, 3, 2)

from dataclasses import asdict
from datetime import date, timedelta

import pytest

from intel_pipeline import clock
from intel_pipeline.insights import outcomes, weights
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline_tests import market
from intel_pipeline_tests.factories import add_signal
from intel_pipeline_tests.market import CITIES, bid, publish

DAY = date(2026, 4, 22)


def found(db, kind, day=DAY):
    return sorted((one for one in analyze_day(db, day).insights if one.type == kind), key=lambda one: -one.score)


@pytest.fixture
def filled(db):
    market.fill(db, DAY)


def test_a_cluster_counts_each_buyer_once_and_leaves_routine_out(db, filled):
    (cluster,) = found(db, "cluster")
    assert cluster.title == "5 cities in 4 states want permitting software"
    assert [cited["title_only"] for cited in cluster.details["evidence"]] == [False] * 5
    assert cluster.details["amounts"]["median_usd"] == 300_000


def test_each_topics_volume_and_spread_can_be_listed(db, filled, intel):
    analyze_day(db, DAY)
    rows = [line.split() for line in intel("insights", "topics", "--days", 90).stdout.splitlines()]
    assert rows[0] == ["topic", "signals", "buyers", "states", "sentiment", "velocity"]
    assert (rows[1][0], rows[1][2], rows[1][3], rows[1][5]) == ("permitting-licensing", "5", "4", "unknown")


def test_a_note_on_a_long_closed_bid_is_no_new_demand(db):
    posted = clock.day_start(DAY)
    for buyer, days_left in (("City of A", 20), ("City of B", -5), ("City of C", -160)):
        deadline = posted + timedelta(days_left)
        add_signal(db, "Permitting software", buyer=buyer, published_at=posted, deadline=deadline, embedded=True)
    (cluster,) = found(db, "cluster")
    assert cluster.details["buyers"] == 2


def test_an_opportunity_is_the_product_of_its_parts_and_has_its_match(db, filled):
    best, match = found(db, "opportunity")[0], found(db, "match")[0]
    urgency, frequency, fit, feasibility = (best.details["parts"][part] for part in weights.PARTS)
    assert best.score == pytest.approx(100 * urgency * frequency * fit * feasibility, abs=0.1)
    assert match.details["vendors"][0]["name"] == "Swiftpermit"


def test_only_a_stated_end_makes_an_expiry(db, filled):
    publish(db, bid("far", "Payroll Software", CITIES[2], DAY, due=250))
    (expiry,) = found(db, "expiry")
    assert (expiry.details["incumbent"], expiry.details["amount_usd"]) == ("Ledgerwick Inc", None)


def test_nothing_published_later_changes_an_earlier_day_and_ids_last(db, filled):
    before, later = [asdict(one) for one in analyze_day(db, DAY).insights], DAY + timedelta(days=3)
    cancelled = bid(0, "CANCELLED: Online Permitting Software", CITIES[0], DAY, updated_at=clock.day_start(later))
    publish(db, bid("late", "Permitting Software", "Larkhaven, NC", later), cancelled)
    publish(db, bid("twin", market.PERMIT_TITLES[1], CITIES[1], later, due=26), source="another-portal")
    assert [asdict(one) for one in analyze_day(db, DAY).insights] == before
    assert found(db, "cluster", later)[0].id in {one["id"] for one in before}


def test_an_internal_signal_weighs_more_and_is_marked(db):
    publish(db, bid(1, "Online Permitting Software", CITIES[0], DAY))
    publish(db, bid(2, "Online Payroll Software", CITIES[1], DAY), source="sessions", side="internal")
    frequency = {one.internal: one.details["parts"]["frequency"] for one in found(db, "opportunity")}
    assert frequency[True] > frequency[False]


def test_a_gap_says_when_supply_is_only_unknown(db, filled):
    analyze_day(db, DAY)
    with db.begin() as conn:
        conn.exec_driver_sql("UPDATE vendors SET status = 'dead'")
    (gap,) = found(db, "gap")
    assert (gap.details["supply"], gap.details["movement"]) == ("unknown", "unknown")


def test_follow_ups_come_due_and_tune_the_weights_within_bounds(db, filled):
    outcomes.record_outcome(db, found(db, "opportunity")[0].id, "acted-on", "tester")
    with db.connect() as conn:
        due = outcomes.open_follow_ups(conn)
    assert [(one.due_on - clock.today()).days for one in due] == [60, 90]
    change = outcomes.answer_follow_up(db, due[0].id, "paid off", "tester")
    assert 0 < max(abs(change.after[part] - 1) for part in weights.PARTS) <= weights.LARGEST_STEP

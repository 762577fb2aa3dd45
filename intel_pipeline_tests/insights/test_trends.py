import random
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline import clock
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.insights.forecasts import judged_forecasts, store_forecasts
from intel_pipeline.insights.model import WINDOWS
from intel_pipeline.insights.trends.comparison import compare
from intel_pipeline.insights.trends.detection import detect_trends
from intel_pipeline.insights.trends.history import Publication, Stream, Topic, build_history
from intel_pipeline.insights.trends.seasons import forecast, seasonal_factor
from intel_pipeline.insights.trends.statistics import discoveries
from intel_pipeline_tests.factories import add_signal

LAST = date(2026, 4, 26)
PERMITS = (Topic("category", "permitting-licensing"),)
USUAL = Stream("bids")


def published(first_age, last_age, a_day, stream=USUAL, topics=PERMITS, buyers=200):
    rng = random.Random(first_age)
    days = [LAST - timedelta(days=age) for age in range(last_age, first_age + 1)]
    return [Publication(day, stream, f"buyer-{rng.randrange(buyers)}", topics) for day in days for _ in range(a_day)]


def trends_in(notices):
    history = build_history(LAST, notices, {})
    trends = detect_trends(history, {}, {days: compare(history, days) for days in WINDOWS})
    return {trend.topic: trend.direction for trend in trends}


def directions(*more):
    usual = published(200, 0, 2) + published(200, 0, 20, topics=())
    return list(trends_in(usual + [one for some in more for one in some]).values())


def test_a_tripling_is_a_trend_and_a_steady_rate_is_not():
    assert (directions(published(20, 0, 4)), directions()) == (["rising"], [])


def test_a_new_low_is_a_fall_and_the_end_of_a_burst_is_not():
    assert (directions(published(200, 30, 4)), directions(published(125, 35, 4))) == (["falling"], [])


@pytest.mark.parametrize(
    "cause",
    [
        [published(20, 0, 4, Stream("new-source"))],
        [published(20, 0, 4, Stream("bids", "Solicitation"))],
        [published(20, 0, 4, Stream("bids", "", "permits"))],
        [published(20, 0, 4, buyers=1)],
        [published(20, 0, 4), published(20, 0, 40, topics=())],
        [published(200, 25, 9, Stream("down-now"))],
    ],
    ids=["new source", "new notice type", "new keyword", "one buyer", "a rush in everything", "an outage"],
)
def test_a_change_in_what_we_collect_is_no_trend(cause):
    assert directions(*cause) == []


@pytest.mark.parametrize("others_a_day", [0, 2, 20])
@pytest.mark.parametrize(("rush_a_day", "flood_a_day"), [(3, 5), (12, 10), (30, 60), (0, 60), (30, 0)])
def test_a_rise_shows_beside_another_topics_rush_and_one_buyers_flood(others_a_day, rush_a_day, flood_a_day):
    rushed, flooded = ((Topic("category", name),) for name in ("elections", "utilities"))
    notices = [
        *published(200, 0, 3)[::2],  # 10 a week, and 30 in the last four.
        *published(27, 0, 3),
        *published(200, 0, 3, topics=rushed),
        *published(27, 0, rush_a_day, topics=rushed),
        *published(200, 0, 2, topics=flooded),
        *published(27, 0, flood_a_day, topics=flooded, buyers=1),
        *published(200, 0, others_a_day, topics=()),
    ]
    found = trends_in(notices)
    assert (found.get(PERMITS[0]), found.get(flooded[0])) == ("rising", None)


def test_a_rush_that_came_a_year_ago_too_is_no_trend():
    usual = published(500, 0, 2) + published(500, 0, 20, topics=()) + published(20, 0, 8)
    assert trends_in(usual + published(384, 364, 8)) == {}
    history = build_history(LAST, usual + published(384, 364, 8), {})
    assert seasonal_factor(history, 0, np.array([True]), 7) == pytest.approx(5)


def test_a_rush_on_every_citys_own_portal_is_no_trend():
    notices = [
        one._replace(buyer_id=city)
        for city in "abcd"
        for topics in (PERMITS, (Topic("category", "elections"),), ())
        for one in published(200, 0, 1, Stream(city), topics) + published(27, 0, 2, Stream(city), topics)
    ]
    assert trends_in(notices) == {}


def test_a_forecast_is_never_negative():
    series = [(LAST - timedelta(weeks=6 - week, days=6), count) for week, count in enumerate([9, 7, 5, 3, 1, 0])]
    predictions = forecast(series, [LAST + timedelta(days=1, weeks=ahead) for ahead in range(4)])
    assert len(predictions) == 4
    assert all(0 <= one.low <= one.expected <= one.high for one in predictions)


@given(st.lists(st.floats(0, 1), max_size=30))
def test_false_discovery_control_takes_the_smallest_values_first(p_values):
    passed, values = discoveries(p_values, 0.1), np.array(p_values)
    assert values[passed].max(initial=0) <= min(0.1 + 1e-12, values[~passed].min(initial=1))


def test_a_stored_burst_is_reported_with_its_evidence_and_its_forecast_is_judged(db):
    for number, one in enumerate(published(240, 0, 1) + published(13, 0, 4)):
        add_signal(db, "Permit software", buyer=f"City {number % 40}", published_at=clock.day_start(one.day))
    (trend,) = (one for one in analyze_day(db, LAST).insights if one.type == "trend")
    assert (trend.direction, len(trend.signal_ids)) == ("rising", trend.details["observed"])
    assert store_forecasts(db, LAST - timedelta(days=28)) == 1
    with db.connect() as conn:
        assert [(one.actual, one.verdict) for one in judged_forecasts(conn, LAST)] == [(84, "above")]

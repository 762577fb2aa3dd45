from datetime import UTC, date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intel_pipeline.extraction.dates import parse_clock, parse_instant


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2026-03-03 07:17:50.808-05", "2026-03-03T07:17:50.808000-05:00"),
        ("2026-05-29+02:00", "2026-05-29T00:00:00+02:00"),
        ("2025-08-04T14:13:21.8270", "2025-08-04T14:13:21.827000-05:00"),
        ("2026-01-02 03:00 PM", "2026-01-02T15:00:00-06:00"),
        ("11/10/2025 2:00PM PST", "2025-11-10T14:00:00-08:00"),
        ("01/23/2026  1:00PM", "2026-01-23T13:00:00-06:00"),
        ("7/4/26 @ 2 p.m. (Eastern Time)", "2026-07-04T14:00:00-04:00"),
        ("25/12/2026", "2026-12-25T00:00:00-06:00"),
        ("01.02.2026", "2026-02-01T00:00:00-06:00"),
        ("1. 2. 2026. 14:30", "2026-02-01T14:30:00-06:00"),
        ("2026/02/01 09:30:00", "2026-02-01T09:30:00-06:00"),
        ("20260201", "2026-02-01T00:00:00-06:00"),
        ("1-Feb-26", "2026-02-01T00:00:00-06:00"),
        ("February 1st, 2026 at noon", "2026-02-01T12:00:00-06:00"),
        ("Fri, 06 Feb 2026 17:00:00 GMT", "2026-02-06T17:00:00+00:00"),
        ("6 Feb 2026 17:00 UTC+2", "2026-02-06T17:00:00+02:00"),
        ("3. März 2026", "2026-03-03T00:00:00-06:00"),
        (1770000000, "2026-02-02T02:40:00+00:00"),
        ("/Date(1770000000000)/", "2026-02-02T02:40:00+00:00"),
        (date(2026, 2, 1), "2026-02-01T00:00:00-06:00"),
    ],
)
def test_spellings(written, expected):
    assert parse_instant(written, "America/Chicago").isoformat() == expected


@pytest.mark.parametrize(
    "written",
    [
        None,
        "",
        "Continuous",
        "2026",
        "March 2026",
        "3:00 PM",
        "March 3",
        "226108",
        "12.50",
        "2026-02-30",
        "0001-01-01",
        True,
    ],
)
def test_what_is_no_whole_date_is_none(written):
    assert parse_instant(written) is None


def test_a_stated_order_is_never_overruled():
    assert parse_instant("01/02/2026", day_first=True).date() == date(2026, 2, 1)
    assert parse_instant("01.02.2026", day_first=False).date() == date(2026, 1, 2)
    assert parse_instant("25/12/2026", day_first=False) is None


def test_only_a_bare_date_lasts_to_the_end_of_its_day():
    assert parse_instant("Feb 1, 2026", end_of_day=True).time() == time(23, 59, 59)
    assert parse_instant("Feb 1, 2026 2pm", end_of_day=True).time() == time(14)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("13:00", time(13)),
        ("1:00 PM", time(13)),
        ("1 p.m.", time(13)),
        ("12:15 AM", time(0, 15)),
        ("Room 2, 9.30am", time(9, 30)),
        ("Noon", time(12)),
        ("After the 2 hearings", None),
        ("25:00", None),
        (None, None),
    ],
)
def test_hand_typed_times(typed, expected):
    assert parse_clock(typed) == expected


@settings(derandomize=True, deadline=None)
@given(
    st.datetimes(datetime(1970, 1, 1), datetime(2069, 12, 31)),
    st.sampled_from(
        ["%Y-%m-%d %H:%M", "%m/%d/%Y %I:%M%p", "%d.%m.%y %H:%M", "%A, %B %d, %Y %I:%M %p", "%d/%m/%Y %H:%M"]
    ),
)
def test_a_written_instant_reads_back(instant, pattern):
    read = parse_instant(instant.strftime(pattern), day_first=pattern.startswith("%d"))
    assert read == instant.replace(second=0, microsecond=0, tzinfo=UTC)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.text("0123456789/.-:+ TZPMamr²٣", max_size=30) | st.floats() | st.integers())
def test_anything_gives_an_aware_instant_or_none(value):
    instant = parse_instant(value)
    assert instant is None or instant.utcoffset() is not None

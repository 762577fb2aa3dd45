from collections import Counter, defaultdict
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.clock import days_between
from intel_pipeline.healing.volume import is_working_day, judge_counts, judge_filling
from intel_pipeline.records import Source
from intel_pipeline.sources.importing import ImportOptions, ImportResult
from intel_pipeline.sources.importing.reading import format_of, read_records

MONDAY = date(2026, 3, 2)
SAM_GAP = (date(2026, 3, 30), date(2026, 4, 14))


def verdicts(usual, later, first=MONDAY):
    """Three ordinary weeks, then `later` from `first`."""
    counts = {
        day: usual * is_working_day(day) for day in days_between(first - timedelta(days=21), first - timedelta(days=1))
    }
    counts |= {first + timedelta(days=offset): count for offset, count in enumerate(later)}
    return [finding.verdict for day, finding in judge_counts(counts).items() if day >= first]


def test_an_outage_is_caught_at_once_where_ten_were_expected():
    assert verdicts(12, [0, 0, 12]) == ["ORANGE", "RED", "GREEN"]


def test_a_smaller_source_is_caught_once_ten_are_missing():
    assert verdicts(3, [0, 0, 0, 0]) == ["YELLOW", "YELLOW", "YELLOW", "ORANGE"]


def test_a_weekend_neither_opens_nor_closes_an_incident():
    assert verdicts(20, [20, 20, 20, 20, 20, 0, 0]) == ["GREEN"] * 7
    assert verdicts(20, [20, 20, 20, 20, 0, 0, 0, 0]) == ["GREEN"] * 4 + ["ORANGE"] * 3 + ["RED"]


def test_a_holiday_is_no_outage():
    assert verdicts(20, [0, 20], first=date(2026, 5, 25)) == ["GREEN", "GREEN"]


def test_incident_days_stay_out_of_the_baseline():
    assert verdicts(20, [0] * 25)[-1] == "RED"


@given(st.sets(st.integers(0, 59), max_size=6))
def test_a_sparse_source_raises_nothing(busy):
    counts = {MONDAY + timedelta(days=offset): int(offset in busy and offset > 6) for offset in range(60)}
    assert not any(finding.is_alarming for finding in judge_counts(counts).values())


@pytest.mark.parametrize(
    ("later", "verdict"),
    [([(0, 12)], "ORANGE"), ([(0, 4)] * 2, "YELLOW"), ([(0, 4)] * 3, "ORANGE"), ([(0, 12), (9, 9)], "GREEN")],
)
def test_an_emptied_field(later, verdict):
    days = {MONDAY + timedelta(days=offset): pair for offset, pair in enumerate([(10, 10)] * 5 + later)}
    assert judge_filling(days, "The deadline").verdict == verdict


def published_days(path):
    options = ImportOptions()
    records = read_records(
        path, format_of(path, options), Source("replay", "file", country="US"), options, ImportResult()
    )
    return Counter(
        record.notice.published_at.date() for record in records if record.notice and record.notice.published_at
    )


def test_replaying_the_real_files(shared_data):
    periods = {
        "sam_extract/ContractOpportunitiesFullCSV.csv": None,
        "sam_extract/rnd-filtered_2026-03-22.pandas.csv": None,
        "nyc_city_record/procurement_2014-10_to_12.psv": date(2014, 10, 1),
        "la_ramp/open-bid-opportunities_2025-10.csv": date(2024, 9, 1),
        "la_county/open-bids_2026-01.csv": date(2025, 1, 1),
        "ca_eprocure/events_2025-11.json": None,
    }
    opened, source_days = defaultdict(list), 0
    for name, first in periods.items():
        counts = published_days(shared_data / "sources" / name)
        days = days_between(first or max(min(counts), max(counts) - timedelta(days=365)), max(counts))
        findings, source_days = judge_counts({day: counts[day] for day in days}), source_days + len(days)
        opened[name] = [
            day for day in days[1:] if findings[day].is_alarming and not findings[day - timedelta(days=1)].is_alarming
        ]
    in_gap = [day for day in opened["sam_extract/ContractOpportunitiesFullCSV.csv"] if SAM_GAP[0] <= day <= SAM_GAP[1]]
    others = sum(map(len, opened.values())) - len(in_gap)
    print(f"{others} other incidents in {source_days} source-days: {dict(opened)}")
    assert in_gap == [SAM_GAP[0]]
    assert others <= 0.01 * source_days

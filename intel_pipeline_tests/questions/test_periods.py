from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.questions.periods import take_period

TODAY = date(2026, 3, 10)


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("contracts ending in 2027", "2027-01-01", "2027-12-31"),
        ("FY2026 purchases", "2025-07-01", "2026-06-30"),
        ("fiscal year 2024-25", "2024-07-01", "2025-06-30"),
        ("what ends next year", "2027-01-01", "2027-12-31"),
        ("in the next six months", "2026-03-10", "2026-09-10"),
        ("in the last year", "2025-03-10", "2026-03-10"),
        ("last year", "2025-01-01", "2025-12-31"),
        ("next quarter", "2026-04-01", "2026-06-30"),
        ("by the end of the year", "0001-01-01", "2026-12-31"),
        ("before June 30, 2027", "0001-01-01", "2027-06-29"),
        ("between 2021 and Q2 2023", "2021-01-01", "2023-06-30"),
        ("Windows Server 2019 upgrades since 2024", "2024-01-01", "9999-12-31"),
    ],
)
def test_a_period_is_read(words, first, last):
    _, period = take_period(words, TODAY)
    assert (str(period.first), str(period.last)) == (first, last)


@pytest.mark.parametrize("words", ["Windows Server 2019 upgrades", "Int 0001-2022", "ordinance 2025-002", "$2024"])
def test_a_year_in_a_name_or_a_number_is_no_period(words):
    assert take_period(words, TODAY) == (words, None)


PARTS = "since before by next last FY fiscal 0 31 99 9999 2027 2020-2019 2026-13-45 Feb Q4 years week - /".split()


@given(st.lists(st.sampled_from(PARTS), max_size=6).map(" ".join))
def test_a_period_never_runs_backwards(words):
    _, period = take_period(words, TODAY)
    assert period is None or period.first <= period.last

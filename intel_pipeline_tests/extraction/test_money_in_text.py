from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.extraction.money_in_text import find_amounts, is_ceiling

LIMITS = [
    "not to exceed",
    "in an amount not-to-exceed",
    "up to",
    "NTE",
    "with a maximum contract value of",
    "capped at",
]
dollars = st.integers(1, 10**10).map(lambda cents: Decimal(cents) / 100)


@pytest.mark.parametrize(
    "words",
    [
        "Software to keep up to date with the law",
        "NIST Cybersecurity Framework assessment",
        "Ceiling tile replacement for $250,000",
        "Licences for up to 500 users, for $250,000",
        "A term not to exceed five years, in the amount of $250,000",
        "$250,000, with a contingency of up to $25,000",
        "$250,000 (up to five years)",
        "Task order 7 under the IDIQ contract",
        "BPA-free water bottles",
    ],
)
def test_a_limit_on_something_else_is_no_ceiling(words):
    assert not is_ceiling(Decimal(250_000), "250000", "", words)


@pytest.mark.parametrize(
    ("written", "notice_type", "words"),
    [
        ("up to $1,234,000", "", "Permit software"),
        ("1234000", "Framework", "Permit software"),
        ("1234000", "", "Permit software IDIQ"),
        ("1234000", "", "Framework agreement for permit software"),
        ("1234000", "", "Permit software. The total shall not exceed $1.2 million."),
        ("1234000", "", "Permit software, $1,234,000 (not to exceed)"),
        ("1234000", "", "Permit software. The amount shown is the contract ceiling."),
    ],
)
def test_a_limit_on_the_amount_is_a_ceiling(written, notice_type, words):
    assert is_ceiling(Decimal(1_234_000), written, notice_type, words)


@given(dollars, dollars, st.sampled_from(LIMITS), st.sampled_from([".", ",", ";", " for a year"]))
def test_a_limit_belongs_to_its_own_figure(plain, limited, limit, ending):
    found = find_amounts(f"Pay ${plain:,.2f} for set-up, and support {limit} ${limited:,.2f}{ending}")
    assert [(one.usd, one.is_ceiling) for one in found] == [(plain, False), (limited, True)]


@given(st.integers(1, 9999), st.sampled_from([("K", 3), (" thousand", 3), ("M", 6), (" Million", 6), ("bn", 9)]))
def test_a_scale_multiplies(tenths, scale):
    number, (word, power) = Decimal(tenths) / 10, scale
    assert find_amounts(f"Award ${number}{word} to a vendor")[0].usd == number * 10**power


@given(st.text("$€0123456789.,- ()kMbe/upto\n", max_size=80))
def test_any_text_gives_only_sums_that_it_holds(text):
    assert all(one.usd > 0 and one.written in " ".join(text.split()) for one in find_amounts(text))

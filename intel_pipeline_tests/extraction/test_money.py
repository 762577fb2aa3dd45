from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.extraction.money import Money, parse_money


@pytest.mark.parametrize(
    ("text", "money"),
    [
        ("$85,000", Money(Decimal(85_000))),
        ("1-2 million", Money(Decimal(1_000_000), Decimal(2_000_000))),
        ("not to exceed $1.5M", Money(Decimal(1_500_000))),
        *((nonsense, None) for nonsense in ("$0", "-1", "See section 4", "TBD", "10%", "1e30")),
    ],
)
def test_amounts(text, money):
    assert parse_money(text) == money


def test_other_currencies_become_dollars():
    assert 1100 < parse_money("1000", "GBP").usd < 1600
    assert parse_money("1000", "unknown") is None


@given(st.integers(1, 10**11))
def test_any_amount_reads_back_in_the_usual_spellings(cents):
    amount = Decimal(cents) / 100
    assert {parse_money(text).usd for text in (f"${amount:,.2f}", f"{amount:.2f}", f"USD {amount:,.2f}")} == {amount}

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.signals.buyers import Setting, resolve_buyer


def buyer_id(name, source="a", **setting):
    return resolve_buyer(name, Setting(source, **setting)).id


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "City of St. Paul, MN",
            "CITY OF SAINT PAUL, Minnesota",
            "St Paul, MN",
            "City of Saint Paul Police Department (MN)",
        ],
        ["Los Angeles County", "County of Los Angeles", "LA County Sheriff", "LOS ANGELES, COUNTY OF"],
        ["City of Seattle", "Seattle City Council", "City of Seattle - Finance", "Seattle, WA"],
    ],
)
def test_spellings_resolve_to_one_buyer(spellings):
    assert len({buyer_id(name) for name in spellings}) == 1


def test_federal_agencies_match_in_any_word_order():
    names = ["VETERANS AFFAIRS, DEPARTMENT OF", "Dept. of Veterans Affairs", "U.S. Department of Veterans Affairs"]
    assert len({buyer_id(name, level="federal") for name in names}) == 1


def test_two_springfields_stay_two():
    assert buyer_id("City of Springfield, IL") != buyer_id("City of Springfield, MO")
    assert buyer_id("City of Springfield", state="IL") == buyer_id("Springfield, Illinois")
    assert buyer_id("City of Springfield", "one-portal") != buyer_id("City of Springfield", "another")


def test_departments_are_their_city_but_not_another_citys():
    salem = {"owner": "City of Salem", "state": "OR"}
    assert buyer_id("Police", **salem) == buyer_id("Water & Power", **salem) == buyer_id("City of Salem, OR")
    assert buyer_id("Police", "one-portal") != buyer_id("Police", "another")
    assert buyer_id("Marion County", **salem) != buyer_id("Police", **salem)


def test_a_bare_number_names_no_buyer():
    assert resolve_buyer("1", Setting("a", country="GB")) is None


@given(st.text(max_size=80), st.sampled_from([None, "City of Salem", "State of Ohio"]))
def test_any_name_resolves_or_is_none(name, owner):
    buyer = resolve_buyer(name, Setting("a", owner))
    assert buyer is None or (buyer.id and buyer.name)

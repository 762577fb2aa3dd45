"""The items are invented, in the wordings that councils, counties and school boards use."""

from datetime import date, timedelta

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.purchases.amounts import agenda_amount
from intel_pipeline.purchases.doubts import is_in_doubt
from intel_pipeline.purchases.outcomes import read_outcome
from intel_pipeline.purchases.particulars import read_department, read_funding, read_product
from intel_pipeline.purchases.payees import read_vendors
from intel_pipeline.purchases.routes import read_route
from intel_pipeline.purchases.said import wording
from intel_pipeline.purchases.terms import read_term

MEETING = date(2025, 3, 4)


def item(written):
    return wording(*written.split("\n", 1))


def value(said):
    return said and said.value


@pytest.mark.parametrize(
    ("written", "vendors"),
    [
        ("Award of Contract to Quillon Systems, Inc. for Permit Software", ["Quillon Systems, Inc."]),
        ("AUTHORIZING AN AGREEMENT WITH QUILLON LLC FOR PERMIT SOFTWARE", ["QUILLON LLC"]),
        ("A RESOLUTION AUTHORIZING THE PURCHASE OF LAPTOPS FROM QUILLON IN THE AMOUNT OF $9,000", ["QUILLON"]),
        ("Approve the Purchase of Chromebooks from Quillon for the High School", ["Quillon"]),
        ("Approve an agreement between the City of Salem and Quillon, Inc. for hosting", ["Quillon, Inc."]),
        ("Contract by and between Quillon and the County of Marion for hosting", ["Quillon"]),
        ("Approve purchase of Microsoft licenses from Verro Corp., a reseller of Microsoft Corp.", ["Verro Corp."]),
        ("Award RFP 25-014 for a records system to Quillon of Plano, Texas", ["Quillon"]),
        ("Contracts with Quillon, Inc., Verro LLC, and Tamsk for IT staffing", ["Quillon, Inc.", "Verro LLC", "Tamsk"]),
        ("Agreement with Quillon, Inc. d/b/a PermitFox to Extend the Term", ["Quillon, Inc. d/b/a PermitFox"]),
        ("Agreement with Quillon LLC, formerly known as Verro, Inc.", ["Quillon LLC"]),
        ("Firewall renewal\nVendor: Quillon\nAmount: $40,000", ["Quillon"]),
        ("Firewall Renewal - Quillon Networks, Inc. - $40,000", ["Quillon Networks, Inc."]),
        ("Approve Quillon, Inc. Software Renewal", ["Quillon, Inc."]),
        ("Consider approval of the Quillon, Inc. master services agreement", ["Quillon, Inc."]),
        ("Authorize a contract with Quillon for software to integrate with Verro Systems", ["Quillon"]),
        ("Authorize negotiation and execution of a contract for a case system with Quillon, for one year", ["Quillon"]),
        ("Amendment No. 2 to Contract 4411 with Quillon to Add Funds", ["Quillon"]),
        ("Amend the Contract to Extend Software Support", None),
        ("Accept a grant from the Department of Justice for body cameras", None),
        ("A bill to require the Department of Buildings to share data with the Fire Department", None),
    ],
)
def test_vendors(written, vendors):
    assert value(read_vendors(item(written))) == vendors


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("An agreement in an amount not to exceed $1.2M", (1_200_000, True)),
        ("A contract in the amount of $84,500.00\nBids ran up to $99,000.", (84_500, False)),
        ("Spend up to $25,000.00 from one fund and $20,000.00 from another. ($45,000.00)", (45_000, False)),
        ("A contract for $84,500\nIt shall not exceed $84,500.", (84_500, True)),
        ("Help desk\nAt $95 per hour, not to exceed Fifty Thousand Dollars ($50,000).", (50_000, True)),
        ("Accept a $2.5-million grant", (2_500_000, False)),
        ("Increase the contract of $90,000 by $10,000, for a new total of $100,000", (10_000, False)),
        ("Increase the contract amount from $90,000 to $120,000", (30_000, False)),
        ("Amendment 2 in the amount of $15,000, for a revised total of $95,000", (15_000, False)),
        ("Amendment 2 in the amount of $15,000, for a total contract amount of $95,000", (15_000, False)),
        ("A contract for $20,000 a year, for a five-year total of $100,000", (100_000, False)),
        ("A contract for $80,000 and an additional $8,000 contingency, for a total of $88,000", (88_000, False)),
        ("Software\n1. Approve an agreement with A for $5,000.\n2. Approve a contract with B for $700.", (5700, False)),
        ("Extend the term\nNo additional funds are needed. The total will not exceed $90,000.", None),
        ("Extend a contract of $90,000. ($0.00)", None),
        ("A bill on data brokers\nIt sets a penalty of $500.", None),
        ("Ordinance 26-905 on 311 software", None),
    ],
)
def test_amounts(written, expected):
    found = value(agenda_amount(item(written)))
    assert (found and (found.usd, found.is_ceiling)) == expected


@pytest.mark.parametrize(
    ("written", "months", "end"),
    [
        ("A three-year agreement with two one-year renewal options", 36, "2028-03-04"),
        ("A contract with four (4) one-year options, for an initial term of twenty-four (24) months", 24, "2027-03-04"),
        ("A contract for one year, effective July 1, 2025", 12, "2026-07-01"),
        ("A contract for a term of one year, expiring on March 20, 2026", 12, "2026-03-20"),
        ("A contract for the period 7/1/2025 - 6/30/2028", 36, "2028-06-30"),
        (
            "Extend the contract through June 30, 2026, with an option to extend through June 30, 2027",
            None,
            "2026-06-30",
        ),
        ("Extend the contract's end from June 30, 2025 to June 30, 2027", 24, "2027-06-30"),
        ("Exercise the option to renew the contract for one year", 12, "2026-03-04"),
        ("A contract with the option to renew for two years", None, None),
        ("The second year of a four-year contract", None, None),
        ("A new contract\nThe current contract expires on May 1, 2025.", None, None),
        ("A software contract for fiscal year 2026", None, None),
        ("A contract for a twenty-month period expiring October 15, 2026", 20, "2026-10-15"),
        ("A one-year contract; and to cover the gap between October 1, 2024 and March 5, 2025", 12, "2026-03-04"),
        ("Amend the contract to pay for services rendered from October 1, 2024 to March 5, 2025", None, None),
        ("Two awards\n1. A contract with Ash for one year.\n2. A contract with Elm through June 30, 2028.", None, None),
        ("Two awards\n1. A contract with Ash for one year.\n2. A contract with Elm for one year.", 12, "2026-03-04"),
        ("Records must be kept for five years", None, None),
    ],
)
def test_terms(written, months, end):
    term = read_term(item(written), MEETING)
    assert (value(term.months), term.end and str(term.end.value)) == (months, end)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Waive bidding and buy radios under Sourcewell Contract 042021", ("cooperative", "Sourcewell")),
        ("Purchase laptops through DIR-TSO-3763", ("cooperative", "Texas DIR")),
        ("Piggyback on the City of Mesa's contract\nIt was awarded to the lowest bidder.", ("cooperative", None)),
        ("Sole Source Purchase of Radios", ("sole_source", None)),
        ("Radios\nCompetitive bidding is waived.", ("sole_source", None)),
        ("Award RFP 25-014\nThis is not a sole source purchase.", ("competitive", None)),
        ("An ERP as a single source of truth", None),
        ("A cooperative agreement with the Department of Justice", None),
        ("Radios from the City's Universal Term Contract", None),
    ],
)
def test_routes(written, expected):
    found = read_route(item(written))
    assert (found and (found.route.value, value(found.cooperative))) == expected


@pytest.mark.parametrize(
    ("action", "outcome"),
    [
        *((word, "approved") for word in ("PASS", "Adopted as Amended", "Enacted", "Motion carried")),
        *((word, "pending") for word in ("Read for the First Time", "Referred to Committee", "Agenda Ready")),
        *((word, "deferred") for word in ("CONTINUED", "Tabled", "Laid Over in Committee")),
        *((word, "rejected") for word in ("FAIL", "Disapproved", "Not adopted", "Filed (End of Session)")),
        ("Withdrawn", "withdrawn"),
        ("Taken from the Table", "pending"),
        ("FLAG", None),
    ],
)
def test_outcomes(action, outcome):
    assert value(read_outcome(action, item("Permit software"))) == outcome


def test_an_outcome_from_minutes_or_a_clerks_mark():
    assert read_outcome("", item("Permit software\nThe motion carried, 7-0.")) == ("approved", "motion carried")
    assert read_outcome("", item("Permit software - CONTINUED TO MAY 6"), is_off=True).value == "deferred"


def test_product_department_and_funding():
    words = item(
        "Authorize the Director of Finance, on behalf of the Department of Public Works, to contract with Quillon, Inc."
        " for the purchase of fleet software; and to spend $9,000 from the Street Repair Fund."
    )
    found = (read_product(words, ["Quillon, Inc."]), read_department(words), read_funding(words))
    assert list(map(value, found)) == ["fleet software", "Department of Public Works", "Street Repair Fund"]


def test_only_what_rules_cannot_read_is_in_doubt():
    assert is_in_doubt(item("Approve the contract for permit software"))
    assert not is_in_doubt(item("Approve a contract with Quillon, Inc. for $5,000"))
    assert not is_in_doubt(item("A briefing on permit software"))


@given(
    st.from_regex(r"Q[a-z]{4,8}( Z[a-z]{4,8})?(, Inc\.| LLC| Corporation)", fullmatch=True),
    st.integers(1, 10**8),
    st.integers(1, 10),
    st.dates(MEETING, MEETING + timedelta(700)),
    st.sampled_from([str, str.upper]),
    st.sampled_from([" ", "\n", "\xa0 "]),
)
def test_a_purchase_is_read_in_any_case_and_spacing(vendor, dollars, years, start, case, gap):
    text = (
        f"Authorize the manager to negotiate and execute an agreement with{gap}{vendor} for software, not to exceed"
        f" ${dollars:,}, for a {years}-year term beginning{gap}{start:%B %d, %Y}, with two one-year options."
    )
    words = wording("Software", case(text))
    assert read_vendors(words).value == [case(vendor)]
    assert agenda_amount(words).value.usd == dollars
    assert read_term(words, MEETING).end.value == start + relativedelta(years=years)


PIECES = (
    "contract with|award to|Quillon|, Inc.|and|of|dba|$5,000|$0|increase by|from|to|through|June 30, 2026|2/29/2028"
    "|five|(5)|year|999 months|term|option|Sourcewell|sole source|RFP|A Fund|Police Department|for|.|;|(|\n|-|İ|ſix"
).split("|")


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map(" ".join))
def test_every_passage_is_in_the_item(written):
    words = item(written)
    term, routed = read_term(words, MEETING), read_route(words)
    found = [read(words) for read in (read_vendors, agenda_amount, read_department, read_funding)]
    found += [read_product(words, []), term.start, term.months, term.end, *(routed or ())]
    assert all(one.passage and one.passage in words for one in found if one)
    assert all(name in words for name in value(found[0]) or ())

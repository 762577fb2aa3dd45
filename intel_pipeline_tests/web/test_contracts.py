"""Contracts and the market by need, on invented purchases."""

import csv
import io
import json
from dataclasses import fields
from datetime import UTC, date, datetime

import pytest
from typer.testing import CliRunner

from intel_pipeline.cli.main import app
from intel_pipeline.demand import Signal
from intel_pipeline.insights.competitors import wins_and_losses
from intel_pipeline.insights.supply import sellers_in, with_winners
from intel_pipeline.market.contracts import build_contracts, companies_in, read_contracts, store_contracts
from intel_pipeline.market.shares import Price, ending, market_of
from intel_pipeline.vendors.registry import bundled_vendors
from intel_pipeline_tests.factories import add_signal

DAY = date(2025, 6, 1)
REGISTRY = bundled_vendors()


def item(day, action, vendor, amount=None, ends=None, buyer="alder", **facts):
    on = date.fromisoformat(day)
    values = dict.fromkeys(one.name for one in fields(Signal)) | {
        "id": f"{buyer} {day} {vendor}",
        "title": f"Item of {day}",
        "text": "",
        "signal_type": "agenda_item",
        "buyer": buyer.title(),
        "buyer_id": buyer,
        "level": "city",
        "published_on": on,
        "version_on": on,
        "needs": ["permitting"],
        "categories": ["permitting-licensing"],
        "is_ceiling": False,
    }
    ends_on = ends and date.fromisoformat(ends)
    return Signal(**values | {"action": action, "vendor": vendor, "amount_usd": amount, "ends_on": ends_on} | facts)


def contracts_of(*signals):
    groups = {one.buyer_id: [other for other in signals if other.buyer_id == one.buyer_id] for one in signals}
    return build_contracts(groups, companies_in(groups, REGISTRY), {"alder": 30_000, "birch": 400_000})


def test_amendments_and_renewals_fold_in_under_one_id():
    award = item("2021-01-01", "award", "TYLER TECHNOLOGIES INC", 300_000, "2023-12-31")
    more = item("2022-03-01", "renew", "Tyler Technologies, Inc.", 60_000)
    renewal = item("2023-11-01", "renew", "Tyler Tech", 130_000, "2024-12-31")
    (first,), (amended,), (renewed,) = (contracts_of(*[award, more, renewal][:count]) for count in (1, 2, 3))
    assert first.id == amended.id == renewed.id
    assert (amended.amount_usd, amended.yearly_usd, amended.ends_on) == (360_000, 120_000, date(2023, 12, 31))
    assert (renewed.amount_usd, renewed.yearly_usd, renewed.ends_on) == (490_000, 130_000, date(2024, 12, 31))
    assert (renewed.vendor_id, renewed.vendor) == ("tyler-technologies", "Tyler Technologies")


def test_a_renewal_that_states_no_end_leaves_it_unknown():
    (one,) = contracts_of(item("2023-01-01", "award", "Lark", 9, "2023-12-31"), item("2023-12-01", "renew", "Lark", 9))
    assert (one.amount_usd, one.ends_on) == (18, None)


@pytest.mark.parametrize("outcome", ["rejected", "withdrawn", "deferred"])
def test_what_was_not_approved_is_no_contract(outcome):
    assert (
        contracts_of(item("2025-01-01", "award", "Lark", 9, outcome=outcome), item("2025-02-01", "fund", None, 9)) == []
    )


def test_one_purchase_told_three_times_is_paid_once():
    (one,) = contracts_of(
        item("2025-01-06", "award", "Lark", 90_000),
        item("2025-03-03", "award", "Lark Inc.", 90_000),
        item("2025-04-01", None, "LARK", 90_000, "2026-03-31", signal_type="award"),
    )
    assert (one.amount_usd, one.ends_on, len(one.signal_ids)) == (90_000, date(2026, 3, 31), 3)


@pytest.mark.parametrize(("starts", "ends"), [(date(2024, 7, 1), [2025]), (date(2024, 2, 1), [2024, 2025])])
def test_a_registers_row_that_starts_as_another_ends_renews_it(starts, ends):
    first = item("2023-07-01", None, "Lark", 900, "2024-06-30", signal_type="award", starts_on=date(2023, 7, 1))
    second = item(
        str(starts), None, "Lark", 900, f"2025-{starts.month - 1:02}-28", signal_type="award", starts_on=starts
    )
    assert [(one.ends_on.year, one.yearly_usd) for one in contracts_of(first, second)] == [(end, 900) for end in ends]


def test_an_amendment_to_the_budget_leaves_the_price_whole():
    title = "Contract with Lark, and an amendment to the 2025 Capital Budget"
    (one,) = contracts_of(item("2025-01-06", "renew", "Lark", 900, "2026-01-05", title=title))
    assert one.yearly_usd == 900


def test_a_token_dollar_and_a_lone_increase_are_no_price():
    (token,) = contracts_of(item("2025-01-06", "award", "Lark", 1, "2026-01-05"))
    (increase,) = contracts_of(item("2025-01-06", "renew", "Lark", 900, "2026-01-05", title="Amendment 2"))
    assert (token.amount_usd, increase.amount_usd, increase.yearly_usd) == (None, 900, None)


@pytest.mark.parametrize(
    ("text", "yearly"),
    [
        ("One year and three optional renewals, for an aggregate of $80,000.", None),
        ("One year with two options to extend, at $80,000 for the entire term.", None),
        ("One year for $80,000, with the option to renew.", 80_000),
    ],
)
def test_a_sum_that_covers_options_is_not_the_base_terms_price(text, yearly):
    (one,) = contracts_of(item("2025-01-06", "award", "Lark", 80_000, "2026-01-05", term_months=12, text=text))
    assert (one.amount_usd, one.yearly_usd) == (80_000, yearly)


def test_a_longer_name_and_a_new_reseller_replace_nobody():
    found = contracts_of(
        item("2022-01-01", "award", "Heron Data Systems", 900, "2022-12-31", product="Veeam licences"),
        item("2022-12-01", "renew", "Heron Data", 900, "2023-12-31"),
        item("2023-12-01", "award", "SHI", 900, "2024-12-31", product="Veeam backup", intent="replacement"),
    )
    assert [(one.vendor_id, one.maker, one.replaced_by) for one in found] == [
        ("heron-data-systems", "Veeam", None),
        ("shi", "Veeam", None),
    ]


@pytest.mark.parametrize("earlier", ["Wren Inc., aka Larkspur", "Wren/Larkspur Tech"])
def test_a_vendor_under_its_other_name_does_not_replace_itself(earlier):
    old = item("2023-01-01", "award", earlier, 900, "2023-12-31")
    found = contracts_of(old, item("2023-12-01", "award", "Larkspur Tech LLC", 950, intent="replacement"))
    assert len({one.vendor_id for one in found}) == 1
    assert [one.replaced_by for one in found] == [None, None]


def test_a_shared_sum_is_nobodys_price():
    found = contracts_of(item("2025-01-06", "award", "Lark", 90_000, vendors=["Lark", "Wren"]))
    assert [(one.vendor, one.amount_usd) for one in found] == [("Lark", None), ("Wren", None)]
    assert found[0].id != found[1].id


@pytest.fixture(scope="module")
def permits():
    return contracts_of(
        item("2020-01-01", "award", "OpenGov", 500_000, "2024-12-31"),
        item("2025-05-20", "award", "Tyler Technologies", 80_000, "2026-05-19", intent="replacement"),
        item("2025-05-25", "award", "Wren Consulting", 5_000, title="Training in Tyler's permits"),
        item("2024-01-01", "award", "Carahsoft", 400_000, "2025-12-31", "birch", product="Tyler EnerGov"),
        item("2025-05-21", "renew", "Granicus", None, "2027-01-31", "cedar", route="sole_source"),
    )


def test_the_market_of_a_need(permits):
    market = market_of(permits, DAY)
    shares = [(one.name, one.share) for one in market.holders]
    assert shares == [("Tyler Technologies", 0.5), ("Granicus", 0.25), ("Wren Consulting", 0.25)]
    assert market.yearly == Price(3, 100_000, 80_000, 200_000)
    assert {size: paid.count for size, paid in market.yearly_by_size.items()} == {
        "Under 50,000 people": 2,
        "250,000 to 1 million": 1,
    }
    assert [(one.holder, one.replaced_by) for one in market.replaced] == [("OpenGov", "Tyler Technologies")]
    assert [one.vendor for one in ending(permits, date(2024, 1, 1), date(2026, 5, 19))] == [
        "Carahsoft",
        "Tyler Technologies",
    ]


def test_a_tracked_vendors_win_and_loss_are_moves(permits):
    titles = {move.title for move in wins_and_losses(permits, REGISTRY, DAY)}
    assert titles == {"OpenGov lost Alder to Tyler Technologies", "Tyler Technologies won a contract with Alder"}
    assert wins_and_losses(permits, REGISTRY, date(2025, 7, 1)) == []


def test_supply_counts_holders_and_no_reseller(permits):
    names = [one.name for one in sellers_in("permitting-licensing", with_winners([], permits, DAY))]
    assert names == ["Tyler Technologies", "Wren Consulting", "Granicus"]


def test_contracts_are_filtered_exported_and_shown(db, console):
    for buyer, vendor, end, state, level in (
        ("City of Alder Falls", "TYLER TECHNOLOGIES INC", 2026, "OR", "city"),
        ("City of Birch Bay", "Tyler Technologies, Inc.", 2027, "WA", "city"),
        ("City of Cedar Gap", "=Lark <b>Civic</b>", 2027, "OR", "city"),
        ("Bureau of Larks", "Wren", 2030, None, "federal"),
    ):
        facts = {"vendor": vendor, "amount_usd": 90_000, "state": state, "level": level, "needs": ["permitting"]}
        facts["contract_end"] = datetime(end, 12, 31, 12, tzinfo=UTC)
        add_signal(db, "Permitting software", buyer=buyer, signal_type="award", stage="awarded", **facts)
    with db.begin() as conn:
        assert store_contracts(conn) == store_contracts(conn) == 4
        assert read_contracts(conn, date(2026, 3, 1)) == []

    def run(*words):
        return CliRunner().invoke(app, words)

    def buyers(*options):
        lines = run("export", "contracts", *options).stdout.splitlines()
        return sorted(json.loads(line)["buyer_name"].split()[2] for line in lines)

    assert buyers("--vendor", "tyler technologies, inc") == ["Alder", "Birch"]
    assert buyers("--ends-from", "2027", "--ends-to", "2027") == ["Birch", "Cedar"]
    assert buyers("--state", "oregon", "--need", "permitting", "--ends-to", "2026-12-31") == ["Alder"]
    assert "There is no need" in run("export", "contracts", "--need", "larks").stderr
    assert "Tyler Technologies (67%)" in run("market").stdout
    assert "3 contracts of 3 governments" in run("market", "permitting").stdout

    sheet = console.call("GET", "/contracts/export.csv?ends_from=2027-01-01&state=OR&route=").content
    assert [row["vendor"] for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))] == ["'=Lark <b>Civic</b>"]
    (lark,) = console.call("GET", "/api/v1/contracts?vendor=lark").json()["items"]
    assert console.call("GET", "/api/v1/market").json()["items"][0]["total_median_usd"] == 90_000
    assert console.call("GET", "/contracts?ends_from=2027-01-01&ends_to=2026-01-01").status_code == 400
    for path, words in {
        "/contracts": "4 contracts",
        "/needs": "Tyler Technologies</a>, 67%",
        "/needs/permitting": 'href="/vendors/tyler-technologies"',
        "/vendors/tyler-technologies": "2 contracts in all",
        f"/vendors/{lark['vendor_id']}": "1 contract in all",
        "/buyers/city-of-birch-bay": 'href="/vendors/tyler-technologies"',
    }.items():
        page = console.call("GET", path).text
        assert words in page
        assert "<b>Civic" not in page

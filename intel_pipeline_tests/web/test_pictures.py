"""The one search, names as links, and pictures whose marks open what they count. Everything here is invented."""

import re
import shutil
from datetime import date, timedelta
from itertools import combinations

from axe_playwright_python.sync_playwright import Axe
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

from intel_pipeline import clock
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.market.pursuit_decisions import store_market
from intel_pipeline.market.shares import Price
from intel_pipeline.web.pictures import PriceScale, by_month
from intel_pipeline.web.timeline import lay_out
from intel_pipeline_tests.factories import add_signal
from intel_pipeline_tests.web.test_contracts import item


def fill(db):
    now = clock.now()
    deals = [
        ("City of Cañon Vale", "Zéphyr Systems", 84_000, 40, {"term_months": 12}),
        ("City of Birch Lake", "ZEPHYR SYSTEMS INC", 900_000, 200, {"is_ceiling": True}),
        ("City of Dunmore", "Zephyr Systems", 20_000, -900, {}),
        ("State of Oregon", "Quillon", 3_000_000, 41, {"level": "state"}),
        (
            "Department of Examples",
            "Zephyr Systems",
            50_000,
            40,
            {"level": "federal", "signal_type": "award", "stage": "awarded"},
        ),
    ]
    award = {"signal_type": "agenda_item", "stage": None, "action": "award", "needs": ["permitting"]}
    for buyer, vendor, amount, days_left, more in deals:
        days = {"published_at": now - timedelta(days=1000), "contract_end": now + timedelta(days=days_left)}
        add_signal(db, "Award permit software", buyer=buyer, vendor=vendor, amount_usd=amount, **award | days | more)
    for number in range(7):
        published = now - timedelta(days=11 * number)
        add_signal(
            db, "Online permit software", buyer=f"City of Elm {number}", published_at=published, needs=["permitting"]
        )
    with db.begin() as conn:
        store_market(conn)
    analyze_day(db, clock.today())


def check_search(page):
    def find(words):
        page.get_by_label("Find anything").fill(words)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    find("canon vale")
    expect(page.locator("#buyers li")).to_contain_text(["City of Cañon Vale"])
    expect(page.locator("#pursuits li")).to_have_count(1)
    find("zéphyr")
    expect(page.locator("#vendors li")).to_contain_text(["4 contracts"])
    find("pérmit")
    totals = {group: page.locator(f"#{group} > p a") for group in ("needs", "pursuits", "signals")}
    totals = {link.get_attribute("href"): link.inner_text() for link in totals.values()}
    expect(page.locator("#signals li")).to_have_count(5)
    assert "12 signals" in totals.values()
    for address, total in totals.items():
        page.goto(address)
        expect(page.locator("main .list > li")).to_have_count(int(total.split()[0]))


def check_marks(page, console):
    page.goto("/needs/permitting")
    marks = page.locator("a.mark, .months a").evaluate_all("all => all.map(a => [a.search, a.textContent])")
    for kind in ("holder=", "paid=yearly", "paid=total", "size=States", "year=", "ends_from="):
        assert any(kind in search for search, _ in marks), kind
    for search, words in marks:
        rows = console.call("GET", f"/contracts/export.csv{search}").text.splitlines()[1:]
        assert len(rows) == int(re.search(r"(\d+) contract", words)[1]), search
    # Of its four contracts, one is federal and one ended long ago.
    page.locator("a.mark", has_text="67%").click()
    expect(page.locator("tbody tr")).to_have_count(2)

    page.get_by_role("link", name="Cañon Vale").click()
    page.locator("a[href^='/pursuits/']").first.click()
    pursuit = page.url
    page.locator("dd a[href^='/vendor']").click()
    assert "/vendors/zephyr-systems" in page.url
    page.goto(pursuit)
    page.locator(".timeline a").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Award permit software")
    return pursuit


def check_heat_map(page):
    page.goto("/market")
    cells = [one.bounding_box() for one in page.locator(".heat tbody tr").first.locator("td").all()]
    assert len(cells) == 12 and all(one["width"] >= 24 and one["x"] + one["width"] <= 375 for one in cells)
    page.locator(".heat td a").last.click()
    expect(page.locator("main")).to_contain_text("City of Elm 0")
    expect(page.locator("main")).not_to_contain_text("City of Elm 1")


def test_search_and_pictures_on_a_phone_in_the_dark(db, console):
    fill(db)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=console.url, viewport={"width": 375, "height": 800}, color_scheme="dark")
        page.goto(console.link_for("ana", "admin"))
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(13, 18, 25)"
        check_search(page)
        pursuit = check_marks(page, console)
        check_heat_map(page)
        for path in ("/market", "/needs/permitting", pursuit):
            page.goto(path)
            violations = Axe().run(page).response["violations"]
            assert [one["id"] for one in violations if one["impact"] in ("serious", "critical")] == [], path
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
        browser.close()


def test_signals_of_one_week_do_not_hide_each_other():
    signals = [item(f"2023-03-0{day}", "award", "Quillon") for day in range(1, 5)]
    marks = lay_out(signals, date(2025, 6, 1), None).lanes["Awards"]
    assert all(abs(one.depth - other.depth) >= 22 for one, other in combinations(marks, 2))


DAYS = st.dates(date(2023, 1, 1), date(2026, 12, 31))


@settings(max_examples=50, derandomize=True)
@given(st.lists(DAYS), DAYS)
def test_each_end_of_the_year_ahead_is_in_one_month(days, first):
    last = first + timedelta(days=365)
    months = by_month(days, first, last)
    assert sum(one.count for one in months) == sum(first <= day <= last for day in days)
    assert all(one.first.month == one.last.month for one in months)


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.floats(0.01, 1e12), min_size=3, max_size=3).map(sorted))
def test_prices_keep_their_order_inside_the_picture(amounts):
    low, median, high = amounts
    scale = PriceScale(Price(3, median, low, high))
    assert 0 < scale.place(low) <= scale.place(median) <= scale.place(high) < 100
    assert 2 <= len(scale.ticks()) <= 5

"""A number opens what it counted, and no list is cut. The notices are invented."""

import csv
import io
import re
import shutil
from datetime import timedelta
from html import unescape

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright
from sqlalchemy import update

from intel_pipeline import clock
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.exports.spreadsheets import write_xlsx
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.learning.corrections import correct
from intel_pipeline.market.contracts import store_contracts
from intel_pipeline.market.stored_pursuits import store_pursuits
from intel_pipeline.reports.build import write_report
from intel_pipeline.reports.model import plain_text
from intel_pipeline.reports.store import mark_published, save_report
from intel_pipeline.store.tables.reports import reports
from intel_pipeline.web.own_links import report_for_console
from intel_pipeline_tests.factories import add_signal


def add_bid(db, city, day, due=30, **fields):
    posted = clock.day_start(day) + timedelta(hours=18)
    facts = {
        "published_at": posted,
        "deadline": posted + timedelta(days=due),
        "needs": ["permitting"],
        "embedded": True,
    }
    return add_signal(db, "Permitting Software", buyer=f"City of {city}", **facts | fields)


def exported(console, path):
    return list(csv.DictReader(io.StringIO(console.call("GET", path).content.decode("utf-8-sig"))))


@pytest.fixture
def page(console):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # Another name for the host that reports are built for.
        opened = browser.new_page(base_url=console.url.replace("127.0.0.1", "localhost"))
        opened.goto(console.link_for("ana", "admin").removeprefix(console.url))
        yield opened
        browser.close()


def cited_buyers(page):
    """Those of this page and of all the next."""
    names = page.locator("#evidence > li > b").all_inner_texts()
    while (following := page.locator("[aria-label='Pages of citations'] [rel=next]")).count():
        page.goto(following.evaluate("link => link.href"))
        names += page.locator("#evidence > li > b").all_inner_texts()
    return names


def test_a_reports_numbers_open_what_they_counted_after_new_analyses(db, console, page):
    day = clock.today() - timedelta(days=1)
    ids = [add_bid(db, f"Ash {n}", day, 3 if n == 0 else 30, state="WA" if n < 4 else "OR") for n in range(104)]
    add_bid(db, "Birch", day, source="calls", side="internal", stage=None, deadline=None)
    analyze_day(db, day)
    daily, weekly = (write_report(db, kind, day) for kind in ("daily", "weekly"))
    for report in (daily, weekly):
        with db.begin() as conn:
            mark_published(conn, save_report(db, report))

    urgent = next(section for section in daily.sections if section.heading == "Urgent")
    assert "Ash 0" in (said := plain_text(urgent.items[0].lines[0])) and "Internal" not in said
    with db.connect() as conn:
        slugs = [category.slug for category in load_taxonomy(conn) if "-" in category.slug]
    for report in (daily, weekly):
        spans = [span for item in report.items for spans in item.lines for span in spans]
        bids = [span.url for span in spans if "bids.example.org" in (span.url or "")]
        assert bids and len(bids) == len(set(bids))
        assert not [slug for slug in slugs if slug in plain_text(spans)]

    page.goto(f"/reports/weekly/{day}")
    assert not page.locator("a[href*='127.0.0.1']").count()
    headline = page.get_by_role("link", name="105 cities").first.get_attribute("href")
    heat = page.get_by_role("link", name="104 buyers").get_attribute("href")
    page.goto("/")
    buyer = page.locator(".report").get_by_role("link", name="City of Ash 0 (WA)", exact=True).first
    expect(buyer).to_have_attribute("href", "/buyers/city-of-ash-0")
    others = page.get_by_role("link", name="104 other buyers").first.get_attribute("href")

    correct(db, ids[0], None, "ana")
    analyze_day(db, day)
    save_report(db, write_report(db, "weekly", day))
    page.goto(headline)
    expect(page.locator("#since")).to_contain_text("104 buyers and 104 signals. No longer counted: City of Ash 0.")
    expect(page.get_by_label("Pages of citations")).to_contain_text("1 to 50 of 105 citations")
    names = cited_buyers(page)
    assert len(set(names)) == len(names) == 105 and "City of Ash 0, WA" in names
    assert page.url.startswith("http://localhost:")
    page.goto(others)
    assert len(cited_buyers(page)) == 104
    page.goto(heat)
    expect(page.get_by_role("heading", name="104 buyers, 104 signals")).to_be_visible()
    expect(page.locator("#since")).to_contain_text("103 buyers")
    assert len(exported(console, page.get_by_role("link", name="CSV").get_attribute("href"))) == 104

    add_bid(db, "Cedar", day + timedelta(days=1), state="WA")
    analyze_day(db, day + timedelta(days=1))
    with db.begin() as conn:  # As the first release wrote it, for another address.
        old = f'<a href="https://old.example{headline.partition("?")[0]}">Its cities</a><footer>'
        old += f'<a href="https://old.example/reports/daily/{day}">Full report</a></footer>'
        conn.execute(update(reports).filter_by(kind="daily").values(html=old))
    page.goto(f"/reports/daily/{day}")
    page.get_by_role("link", name="Its cities").click()
    expect(page.get_by_role("heading", name="Evidence: 104 buyers")).to_be_visible()
    expect(page.locator("#since")).to_contain_text("New: City of Cedar.")
    page.goto(f"/market/demand?day={day}&state=WA")
    expect(page.get_by_role("heading", name="3 buyers, 3 signals")).to_be_visible()
    expect(page.locator("#since")).to_contain_text("4 buyers")

    for path in (
        "/buyers?q=Ash+1",
        "/signals?state=WA",
        "/insights?type=cluster",
        "/vendors?q=permit",
        "/sources?q=calls",
    ):
        html = console.call("GET", path).text
        total = int(re.search(r'class="soft total">(?:.* of )?(\d+)', html)[1])
        link = unescape(re.search(r'href="([^"]*export\.csv[^"]*)"', html)[1])
        assert 0 < total == len(exported(console, link)) < len(exported(console, link.partition("?")[0])), path
    assert "101 to 106 of 106 buyers" in console.call("GET", "/buyers?page=9").text


def test_a_count_of_contracts_opens_those_contracts(db, console):
    def add_award(buyer, vendor, level="city"):
        facts = {"vendor": vendor, "amount_usd": 90_000, "level": level, "needs": ["permitting"]}
        facts["contract_end"] = clock.now() + timedelta(days=400)
        add_signal(db, "Permitting software", buyer=buyer, signal_type="award", stage="awarded", **facts)

    def opened(path, text):
        link = unescape(re.search(rf'href="([^"]*)"[^>]*>{text}', console.call("GET", path).text)[1])
        return exported(console, link.replace("?", "/export.csv?"))

    for number in range(27):
        add_award("City of Ash", f"Vendor{number} Civic")
    add_award("City of Ash Heights", "Vendor1 Civic")
    add_award("Bureau of Larks", "Wren", "federal")
    with db.begin() as conn:
        store_pursuits(conn)
        store_contracts(conn)
    save_report(db, write_report(db, "monthly", clock.today()))
    assert len(opened("/needs/permitting", "28 contracts")) == 28
    assert len(opened("/buyers/city-of-ash", "27 contracts")) == 27
    assert "Vendor26" in (buyer := console.call("GET", "/buyers/city-of-ash").text) and "12 more" in buyer
    assert "26 to 27 of 27 signals" in console.call("GET", "/buyers/city-of-ash?page=2").text
    pursuits = exported(console, "/pursuits/export.csv?buyer_id=city-of-ash-heights")
    assert {one["buyer_name"] for one in pursuits} == {"City of Ash Heights"}

    add_award("City of Cedar", "Wren")
    with db.begin() as conn:
        store_contracts(conn)
    assert len(opened(f"/reports/monthly/{clock.today()}", "28 contracts with 2 buyers")) == 28


def test_a_link_to_another_site_is_left_alone():
    footer = '<footer><a href="https://ours.example/reports/daily/2026-01-02">Full report</a></footer>'
    links = '<a href="https://ours.example.org/a"></a><a href="https://ours.example//other.example"></a>'
    assert report_for_console(links + footer, clock.today()) == links + footer.replace("https://ours.example", "")


def test_a_workbook_has_links_and_marks_a_cut_cell():
    url, file = "https://bids.example.org/a%20b?id=1&x=2", io.BytesIO()
    cells = [url, "javascript:alert(1)", url + "x" * 3000, "x" * 32_767, "x" * 32_768, "🙂" * 20_000]
    write_xlsx(["value"], [{"value": one} for one in cells], file)
    _, link, script, overlong, whole, *cut = openpyxl.load_workbook(file).active["A"]
    assert link.value == link.hyperlink.target == url
    assert [(one.value, one.hyperlink) for one in (script, overlong, whole)] == [(one, None) for one in cells[1:4]]
    for one in cut:
        assert "[cut" in one.value[-50:] and len(one.value.encode("utf-16-le")) <= 2 * 32_767

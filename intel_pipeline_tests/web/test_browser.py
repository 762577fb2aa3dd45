"""The console's first-week tasks, in Chromium."""

import csv
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from python_calamine import CalamineWorkbook
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.research.saved import notify_matches
from intel_pipeline.review.queue import propose
from intel_pipeline_tests import market
from intel_pipeline_tests.extraction.learner.pages import LISTINGS, bids
from intel_pipeline_tests.loopback import collect, register, stored
from intel_pipeline_tests.reports.sending import build_and_send

expect.set_options(timeout=30_000)


@pytest.fixture
def page(db, console):
    market.fill(db, clock.today())
    analyze_day(db, clock.today())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        opened = browser.new_page(base_url=console.url)
        opened.set_default_timeout(30_000)
        opened.goto(console.link_for("ana", "admin"))
        yield opened
        browser.close()


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def test_every_page_is_accessible_fits_a_phone_and_keeps_outside_text_as_text(db, page, site, console):
    site.always([{"id": "1", "title": "<script>alert(1)</script> Road salt"}])
    register(db, "salt", "socrata", site.url)
    collect(db, "salt")
    for kind in ("daily", "weekly", "monthly"):
        build_and_send(db, kind, clock.today())
    console.call("POST", "/api/v1/research", json={"question": "311 software"})
    hostile = next(signal for signal in stored(db) if "onerror" in signal["title"])
    insights = {one["type"]: one["id"] for one in console.call("GET", "/api/v1/insights").json()["items"]}
    paths = (
        "/ /insights /insights?type=expiry /signals /market /buyers /vendors /vendors/accela /moves /review "
        "/sources /sources/salt /contracts /needs /needs/permitting"
    ).split()
    paths += (
        "/fetches/1 /watchlist /status /costs /deliveries /reports /research /research/1 /ask?q=Salem /notifications "
        "/coverage /follow-ups /account /changes"
    ).split()
    paths += [
        f"/signals/{hostile['id']}",
        f"/buyers/{hostile['buyer_id']}",
        f"/reports/weekly/{clock.today()}",
        "/sign-in",
    ]
    page.set_viewport_size({"width": 375, "height": 800})
    for path in [*paths, *(f"/insights/{id}" for id in insights.values())]:
        assert page.goto(path).status == 200, path
        serious = [
            (one["id"], one["nodes"][0]["html"])
            for one in Axe().run(page).response["violations"]
            if one["impact"] in ("serious", "critical")
        ]
        assert serious == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
        assert page.locator("script, [onerror], a[href^=javascript]").count() == 0, path
    click(page, "Menu", "button")
    page.get_by_text("More", exact=True).click()
    click(page, "Costs")
    expect(page.get_by_role("heading", level=1)).to_have_text("Costs")


def test_evidence_expiries_and_a_decision(page, linear):
    click(page, "Insights")
    click(page, "5 cities in 4 states want permitting software")
    expect(page.locator("#evidence > li")).to_have_count(5)
    expect(page.locator("#evidence").get_by_role("link", name="Original")).to_have_count(5)
    expect(page.locator("meter")).to_have_count(4)
    click(page, "Act on it", "button")
    expect(page.get_by_role("status")).to_contain_text("Marked acted on")
    assert len(linear.issues) == 1

    click(page, "Insights")
    click(page, "Contracts that end")
    page.get_by_label("Category").select_option("finance-budgeting")
    page.get_by_label("State").fill("or")
    click(page, "Filter", "button")
    expect(page.locator("tbody tr")).to_contain_text(["Ledgerwick Inc"])
    expect(page.locator("tbody tr")).to_contain_text(["unknown"])


def test_search_export_correction_and_a_saved_search(db, page):
    click(page, "Signals")
    page.get_by_role("searchbox").fill("311")
    click(page, "Search", "button")
    with page.expect_download() as plain:
        click(page, "CSV")
    with page.expect_download() as workbook:
        click(page, "Excel")
    (row,) = csv.DictReader(plain.value.path().read_text("utf-8-sig").splitlines())
    with workbook.value.path().open("rb") as file:
        header, cells = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0).to_python()
    assert (row["text"], cells[header.index("text")]) == ("'=SUM(1,1)", "=SUM(1,1)")

    click(page, "Signals")
    page.get_by_role("searchbox").fill("311")  # Typed, and saved without a search.
    page.get_by_label("Name for this search").fill("Service requests")
    click(page, "Save and notify me", "button")
    expect(page.get_by_role("searchbox")).to_have_value("311")
    click(page, "311 Service Request Software")
    page.get_by_label("Correct it to").select_option("not-relevant")
    click(page, "Save correction", "button")
    expect(page.locator("#verdict")).to_contain_text("Not relevant")
    click(page, "Signals")
    click(page, "Service requests")
    expect(page.get_by_text("No signals match")).to_be_visible()

    market.publish(db, market.bid("new", "311 Mobile App Software", "Larkhaven, NC", clock.today()))
    assert [notify_matches(db), notify_matches(db)] == [1, 0]
    click(page, "Notifications")
    expect(page.get_by_role("link", name="311 Mobile App Software")).to_be_visible()


def test_an_operators_morning(db, page, site, slack):
    site.always(LISTINGS["table"](bids()))
    click(page, "Sources")
    page.get_by_text("Add a source").click()
    page.get_by_label("Slug", exact=True).fill("county")
    page.get_by_label("URL").fill(site.url)
    click(page, "Add", "button")
    click(page, "Test", "button")
    expect(page.locator("section", has_text="What it lists now")).to_contain_text(bids()[6].title)
    click(page, "Pause", "button")
    expect(page.locator(".lead")).to_contain_text("paused by ana")
    assert collect(db, "county").status == "skipped"

    with db.begin() as conn:
        propose(conn, "keyword", "plan review", "Search for plan review", {"buyers": 4}, priority=1)
    click(page, "Review")
    click(page, "Approve", "button")
    page.goto("/watchlist")
    expect(page.get_by_text("plan review").first).to_be_visible()

    slack.script = [Response("invalid_blocks", 400)]
    build_and_send(db, "daily", clock.today())
    click(page, "Status")
    expect(page.get_by_text("1 delivery is stuck")).to_be_visible()
    click(page, "Resend", "button")
    expect(page.get_by_role("button", name="Resend")).to_have_count(0)
    assert len(slack.messages) == 1


def test_research_on_a_buyer_and_watching_a_competitor(db, page, site):
    click(page, "Buyers")
    click(page, "City of Bellmere")
    click(page, "Ask for a brief", "button")
    expect(page.get_by_role("link", name="Building Permit System")).to_be_visible()

    click(page, "Vendors")
    page.get_by_text("Watch a company").click()
    page.get_by_label("Company").fill("Bidwright")
    page.get_by_label("Website").fill(site.url)
    click(page, "Watch", "button")
    expect(page.get_by_role("status")).to_contain_text("read every week")

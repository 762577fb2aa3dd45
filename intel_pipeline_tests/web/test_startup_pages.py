"""A startup's pages, as an admin and as a founder."""

import re
import shutil

import requests
from axe_playwright_python.sync_playwright import Axe
from icalendar import Calendar
from playwright.sync_api import expect, sync_playwright
from sqlalchemy import select

from intel_pipeline.outlets.brief_store import build_brief
from intel_pipeline.store.tables.access import change_log
from intel_pipeline.store.tables.outlets import calendar_feeds
from intel_pipeline.vendors.startups import get_startup, list_startups
from intel_pipeline.web import accounts
from intel_pipeline_tests.outlets.invented import MONDAY, add_startup, keep, lead


def as_founder(console, startup_id):
    with console.db.begin() as conn:
        console.tokens["founder"] = accounts.create_token(conn, "founder", "founder", startup_id)


def test_a_founder_pages_marks_and_edits_on_a_phone(db, console):
    startup = add_startup(db, "Permitly")
    keep(db, startup.id, [lead(startup.id, number, title="<script>alert(1)</script> Permits") for number in range(11)])
    with db.begin() as conn:
        link = accounts.sign_in_link(conn, accounts.add_user(conn, "founder", "founder", startup.id))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=console.url, viewport={"width": 375, "height": 700})

        def follow(name, role="link"):
            page.get_by_role(role, name=name, exact=True).first.click()

        def shows(text):
            expect(page.get_by_text(text).first).to_be_visible(timeout=30_000)
            assert page.evaluate("document.documentElement.scrollWidth") <= 375

        page.goto(link)
        follow("Not now")
        page.goto("/startups")
        follow("Next")
        shows("11 to 11 of 11 open leads")
        shows("Town 10, OR: <script>alert(1)</script> Permits")
        assert Axe().run(page).response["violations"] == []
        follow("Not a fit", "button")
        shows("1 to 10 of 10 open leads")
        follow("Marked")
        follow("Take the mark back", "button")
        shows("No lead is marked")
        follow("Weekly brief")
        shows("We found 5 new leads")
        follow("Profile")
        page.get_by_label("Territory").fill("Oregon, Narnia")
        page.get_by_label("Deal size").fill("25k to 90k")
        page.get_by_label("Kinds of government").fill("Counties")
        follow("Save and find leads", "button")
        expect(page.get_by_label("Territory")).to_have_accessible_description(re.compile("Narnia"))
        assert Axe().run(page).response["violations"] == []
        page.get_by_label("Territory").fill("Oregon, wa")
        follow("Save and find leads", "button")
        shows("Permitly is saved")
        browser.close()
    with db.connect() as conn:
        saved = get_startup(conn, startup.id)
    assert (saved.territory, saved.deal_min_usd, saved.kinds) == (("OR", "WA"), 25_000, ("county",))


def test_an_admin_adds_and_removes_and_a_founder_reaches_no_other_startup(db, console):
    def refused_fields(**changes):
        sent = {"name": "Beta", "sells": "Body cameras.", "_page": "/new-startup"} | changes
        return re.findall(r'class="refusal" id="(\w+)-refusal"', console.call("POST", "/new-startup", data=sent).text)

    bad = {"sells": " ", "founder_email": "nobody", "population": "some", "deal_size": "lots"}
    assert set(refused_fields(**bad)) == set(bad)
    assert (refused_fields(), refused_fields(sells="Anything else.")) == ([], ["name"])
    keep(db, "beta", [lead("beta", 1)])
    as_founder(console, add_startup(db, "Alpha").id)
    for path in ("/startups/beta", "/startups/beta/leads.hubspot.csv", "/startups/alpha/leads/beta-lead-1"):
        assert console.call("GET", path, "founder").status_code == 404
    for path in ("/startups/alpha/leads/beta-lead-1/mark", "/startups/beta/calendar", "/startups/beta/profile"):
        assert console.call("POST", path, "founder", data={"mark": "won"}).status_code == 404
    assert console.call("POST", "/startups/alpha/remove", "founder").status_code == 403
    console.call("POST", "/startups/alpha/profile", "founder", data={"name": "Beta", "sells": "Drones."})

    address = re.search(r"<code>(.*?)</code>", console.call("POST", "/startups/beta/calendar").text)[1]
    assert "Body cameras." in console.call("GET", "/startups").text
    console.call("POST", "/startups/beta/remove")
    with db.connect() as conn:
        assert [(one.name, one.sells) for one in list_startups(conn)] == [("Alpha", "Drones.")]
    assert refused_fields() == []
    assert requests.get(address, timeout=60).status_code == 404


def test_a_calendar_address_works_until_it_is_replaced_and_is_stored_nowhere(db, console):
    startup = add_startup(db, "Alpha")
    keep(db, startup.id, [lead(startup.id, 1)])
    keep(db, add_startup(db, "Beta").id, [lead("beta", 2)])
    as_founder(console, startup.id)
    replies = [console.call("POST", "/startups/alpha/calendar", "founder") for _ in range(2)]
    old, new = (re.search(r"<code>(.*?)</code>", reply.text)[1] for reply in replies)
    assert requests.get(old, timeout=60).status_code == 404
    [event] = Calendar.from_ical(requests.get(new, timeout=60).content).walk("VEVENT")
    assert event["summary"] == "Responses due: Town 1, OR: Permit software"
    with db.connect() as conn:
        written = [conn.execute(select(table)).all() for table in (calendar_feeds, change_log)]
    assert all(written) and new[-30:-4] not in str(written) + str(replies[1].headers)
    console.call("POST", "/startups/alpha/calendar/revoke", "founder")
    assert requests.get(new, timeout=60).status_code == 404


def test_a_founders_lead_files_and_webhook_form(db, console, site):
    startup = add_startup(db, "Alpha")
    keep(db, startup.id, [lead(startup.id, 1, incumbent="Ledgerwick", price_usd=90_000, yearly_usd=30_000)])
    as_founder(console, startup.id)
    with db.begin() as conn:
        brief = build_brief(conn, startup, MONDAY)
    for path in ("/startups/alpha/leads/alpha-lead-1", "/startups/alpha/leads.salesforce.csv", brief.path):
        assert "$90,000 in all, about $30,000 a year" in console.call("GET", path, "founder").text
    sent = {"url": site.url, "_page": "/startups/alpha/connections"}
    refused = console.call("POST", "/startups/alpha/webhook", "founder", data=sent)
    assert (refused.status_code, site.requests) == (400, [])
    assert "is a private address" in refused.text and f'value="{site.url}"' in refused.text

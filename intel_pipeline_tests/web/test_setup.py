"""A new home's first run, and editing what was added, in Chromium. The companies and governments are invented."""

import shutil

import pytest
import requests
from playwright.sync_api import expect, sync_playwright
from sqlalchemy import func, update

from intel_pipeline.following import territory
from intel_pipeline.following.store import list_followings
from intel_pipeline.governments.model import Government
from intel_pipeline.governments.registry import store_registry
from intel_pipeline.research.saved import searches_of
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.store.analysis_requests import waiting_requests
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.access import users
from intel_pipeline.vendors.profile import current_profile
from intel_pipeline.vendors.registry import get_vendor, install_vendors, list_vendors
from intel_pipeline.vendors.startups import Startup, list_startups, save_startup
from intel_pipeline.web import accounts
from intel_pipeline_tests.loopback import register

PASSWORD = "a long invented phrase"
SHEET = "Name;What it sells;Territory\nWrenfield;Agenda software;WA\nMistral Roads;Pavement surveys;Atlantis\n"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, console):
    opened = browser.new_page(base_url=console.url, java_script_enabled=False)
    yield opened
    opened.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_label(label).first.fill(text)


def says(page, words):
    expect(page.locator(".notice")).to_contain_text(words)


def refuses(page, label, words):
    expect(page.get_by_label(label).first).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".refusal")).to_contain_text(words)


def is_at(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)


def town(name, state, population):
    return Government(id=f"{state}-{name}".lower(), name=name, kind="city", state=state, population=population)


def waiting(db):
    with db.connect() as conn:
        return {row.name for row in list_followings(conn) if row.waiting_since}


def test_a_new_home_leads_its_first_admin_through_every_step(db, page, site):
    register(db, "bids", "socrata", site.url)
    with db.begin() as conn:
        link = accounts.first_sign_in_link(conn)
    page.goto(link)
    is_at(page, "Password")
    fill(page, {"New password": PASSWORD, "The same again": PASSWORD + "?"})
    press(page, "Set password")
    refuses(page, "The same again", "not the same")
    fill(page, {"New password": PASSWORD, "The same again": PASSWORD})
    press(page, "Set password")

    is_at(page, "Company profile")
    fill(page, {"Company name": "Civic Bridge", "What you do": "- Pilots\n\nMatching", "Countries": "Narnia"})
    page.get_by_role("checkbox", name="Permitting").check()
    press(page, "Save the profile")
    refuses(page, "Countries", "by name or by two letters")
    fill(page, {"Countries": "United States, ca"})
    press(page, "Save the profile")

    is_at(page, "Portfolio")
    press(page, "Skip for now")
    is_at(page, "Territory")
    page.goto("/account")
    press(page, "Sign out")
    fill(page, {"Name": "admin", "Password": PASSWORD})
    press(page, "Sign in")
    expect(page.locator("ol .tag")).to_have_text(["done", "done", "skipped", "to do", "to do"])

    page.get_by_role("link", name="Portfolio").click()
    fill(page, {"Name": "Larkspur", "What it sells": "Permit software", "Its states": "Oregon"})
    press(page, "Add the startup")
    for name, body in (("notes.csv", "colour,size\nred,4\n"), ("ours.csv", SHEET)):
        page.get_by_label("Sheet").set_input_files({"name": name, "mimeType": "text/csv", "buffer": body.encode()})
        press(page, "Upload")
        expect(page.locator("main")).to_contain_text("Atlantis" if body == SHEET else "No column names the company")
    says(page, "1 added, 0 already known, 1 skipped")
    press(page, "Next step")

    fill(page, {"States": "or, Washington", "Least population": "many"})
    press(page, "Follow this territory")
    refuses(page, "Least population", "many")
    fill(page, {"Least population": "20k"})
    press(page, "Follow this territory")
    says(page, "waits for the registry")
    press(page, "Collect now")
    says(page, "1 source")
    press(page, "Finish")
    is_at(page, "Today")

    with db.begin() as conn:
        profile = current_profile(conn)
        assert (profile.capabilities, profile.target_countries) == (["Pilots", "Matching"], ["US", "CA"])
        assert (profile.target_categories, profile.is_example) == (["permitting-licensing"], False)
        assert {one.name: one.territory for one in list_startups(conn)} == {"Larkspur": ("OR",), "Wrenfield": ("WA",)}
        assert waiting_requests(conn) and not territory.is_due(conn)
        towns = [("Alder", "OR", 50_000), ("Birch", "OR", 900), ("Cedar", "WA", 20_000), ("Dogwood", "ID", 90_000)]
        store_registry(conn, [town(*one) for one in towns])
        assert territory.is_due(conn)
    territory.catch_up(db)
    assert waiting(db) == {"Alder", "Cedar"}
    page.goto("/setup/territory")
    fill(page, {"States": "ID; WA"})
    press(page, "Follow this territory")
    says(page, "It holds 2 governments")
    assert waiting(db) == {"Cedar", "Dogwood"}


def test_an_upgraded_home_has_no_guide_and_its_file_holds_until_the_form_is_saved(db, page, console):
    (settings_of(db).home / "profile.yaml").write_text("name: From a file\nfeasibility: {data-ai: 0.8}\n")
    with db.begin() as conn:
        accounts.add_user(conn, "earlier", "admin")
        conn.execute(update(users).values(signed_in_at=func.now()))
    page.goto(console.link_for("ana", "admin"))
    is_at(page, "Choose a password")
    fill(page, {"New password": PASSWORD, "The same again": PASSWORD})
    press(page, "Set password")
    is_at(page, "Today")

    page.goto("/account")
    for current, answer in (("a guess", "Nothing was saved"), (PASSWORD, "password is changed")):
        fill(page, {"Current password": current, "New password": "another phrase", "The same again": "another phrase"})
        press(page, "Change password")
        says(page, answer)
        assert accounts.is_password(db, "ana", "another phrase", "") == (current == PASSWORD)

    page.goto("/setup/profile")
    expect(page.get_by_label("Company name")).to_have_value("From a file")
    fill(page, {"Company name": "From the form"})
    press(page, "Save the profile")
    with db.connect() as conn:
        assert (current_profile(conn).name, current_profile(conn).feasibility) == ("From the form", {"data-ai": 0.8})
    page.goto("/setup/profile")
    expect(page.locator(".lead")).to_contain_text("profile.yaml is not read")
    page.get_by_text("Remove this profile").click()
    press(page, "Use the file again")
    expect(page.get_by_label("Company name")).to_have_value("From a file")


def test_users_and_tokens_are_added_changed_and_removed(db, page, console):
    with db.begin() as conn:
        save_startup(conn, Startup("", "Larkspur", "Permit software"))
    page.goto(console.link_for("ana", "admin"))
    page.goto("/users/user/ana")
    page.get_by_text("Remove this user").click()
    press(page, "Remove ana")
    says(page, "last admin")
    page.get_by_label("Role").select_option("viewer")
    press(page, "Save")
    refuses(page, "Role", "last admin")

    page.goto("/users")
    form = page.get_by_role("form", name="Add a user")
    form.get_by_label("User's name").fill("Bo")
    form.get_by_label("Role").select_option("founder")
    press(page, "Add user")
    refuses(page, "A founder's startup", "Choose")
    form.get_by_label("A founder's startup").select_option("larkspur")
    press(page, "Add user")
    bo = requests.Session()
    assert bo.get(page.get_by_label("Link").input_value()).url.endswith("/welcome")
    assert bo.get(f"{console.url}/vendors").status_code == 403

    page.goto("/users/user/bo")
    page.get_by_label("Role").select_option("viewer")
    press(page, "Save")
    assert bo.get(f"{console.url}/moves").status_code == 200
    fill(page, {"Member ID": "U012AB3CD"})
    press(page, "Link")
    with db.connect() as conn:
        assert accounts.caller_for(conn, "slack", "U012AB3CD") == accounts.Caller("bo", "viewer")
    page.get_by_text("forgotten password").click()
    press(page, "Reset and make a link")
    assert "/sign-in" in bo.get(f"{console.url}/moves").url
    assert bo.get(page.get_by_label("Link").input_value()).url.endswith("/welcome")
    page.goto("/users/user/bo")
    page.get_by_text("Remove this user").click()
    press(page, "Remove bo")
    assert "/sign-in" in bo.get(f"{console.url}/moves").url

    fill(page, {"Token's name": "crm"})
    press(page, "Add token")
    console.tokens["crm"] = page.get_by_label("Token").input_value()
    assert console.call("GET", "/api/v1/signals", "crm").status_code == 200
    assert console.tokens["crm"] not in console.call("GET", "/changes").text
    page.goto("/users/token/crm")
    page.get_by_text("Revoke this token").click()
    press(page, "Revoke crm")
    assert console.call("GET", "/api/v1/signals", "crm").status_code == 401
    assert console.call("POST", "/users/token", data={"name": "more", "role": "admin"}).status_code == 403


def test_vendors_and_saved_searches_are_added_edited_and_removed(db, page, console, site):
    page.goto(console.link_for("ana", "admin"))
    page.goto("/vendors?q=accela")
    expect(page.get_by_role("link", name="Accela", exact=True)).to_be_visible()
    for name, kind in (("Bidwright", "incumbent"), ("Quillbid", "competitor")):
        page.goto("/vendors")
        page.get_by_text("Watch a company").click()
        fill(page, {"Company": name, "Website": f"{site.url}/{name}"})
        page.get_by_label("Kind").select_option(kind)
        press(page, "Watch")
    says(page, "It is a new vendor: Bidwright uses the same host")

    page.get_by_role("link", name="Edit or remove").click()
    fill(page, {"Name": "Accela", "Funding": "2.5m"})
    press(page, "Save")
    refuses(page, "Name", "already means the vendor Accela")
    fill(page, {"Name": "Quill Bids"})
    press(page, "Save")
    with db.connect() as conn:
        first, second = get_vendor(conn, "bidwright"), get_vendor(conn, "quillbid")
    assert (first.kind, first.website) == ("incumbent", f"{site.url}/Bidwright")
    assert (second.name, second.funding_usd) == ("Quill Bids", 2_500_000)

    for vendor in ("Accela", "Bidwright"):
        page.goto(f"/vendors/{vendor.lower()}/edit")
        page.get_by_text("Remove this vendor").click()
        press(page, f"Remove {vendor}")
    with db.begin() as conn:
        install_vendors(conn)
        assert not {"accela", "bidwright"} & {one.id for one in list_vendors(conn)}
        assert [one.slug for one in list_sources(conn, "active")] == ["vendor-quillbid"]

    page.goto("/signals?q=drones&mode=words")
    press(page, "Save and notify me")
    page.get_by_role("link", name="Edit drones").click()
    page.locator("#search").get_by_role("searchbox").fill("radios")
    page.locator("#search").get_by_role("button", name="Search").click()
    fill(page, {"Name for this search": "Radios"})
    press(page, "Save changes")
    with db.connect() as conn:
        assert [(one.name, one.search["words"]) for one in searches_of(conn, "ana")] == [("Radios", "radios")]
    press(page, "Delete")
    with db.connect() as conn:
        assert searches_of(conn, "ana") == []

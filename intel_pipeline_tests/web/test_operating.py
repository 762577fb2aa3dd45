"""Sources, Status and Deliveries say what happened. The sources are invented."""

import inspect
import re
import shutil
from datetime import timedelta

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.healing.removal import remove_source
from intel_pipeline.healing.response import resume_source
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.notify import ledger
from intel_pipeline.operations.status import last_night
from intel_pipeline.records import Source
from intel_pipeline.sources import registry
from intel_pipeline.sources.catalogue import catalogue_sources, install_catalogue
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.sources.options import require_known
from intel_pipeline.sources.overview import standings
from intel_pipeline.sources.requests import waiting_collections
from intel_pipeline.store.daemon import note_daemon_alive
from intel_pipeline_tests.loopback import collect, register, socrata, socrata_row, stored
from intel_pipeline_tests.reports.sending import build_and_send
from intel_pipeline_tests.ticks import tick


@pytest.fixture
def page(console):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        opened = browser.new_page(base_url=console.url)
        opened.goto(console.link_for("ana", "admin"))
        yield opened
        browser.close()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_operators_morning(db, page, site, slack, monkeypatch):
    monkeypatch.setenv("INTEL_SCHEDULER_ENABLED", "true")
    site.answer = socrata([socrata_row(1)])
    register(db, "alder", "socrata", site.url)
    status_is_green_only_when_all_is_well(db, page, site)
    settings_are_refused_beside_their_field(db, page, site)
    a_resend_says_how_it_ended(db, page, slack)

    page.goto("/sources/alder")
    page.get_by_text("Remove this source").click()
    press(page, "Remove alder")
    expect(page.get_by_role("status")).to_contain_text("What it has collected stays")
    expect(page.get_by_role("link", name="alder", exact=True)).to_have_count(0)
    assert len(stored(db)) == 1
    page.get_by_role("link", name="1 removed source").click()
    page.get_by_role("link", name="alder", exact=True).click()
    press(page, "Put back")
    expect(page.locator(".lead")).to_contain_text("active")


def status_is_green_only_when_all_is_well(db, page, site):
    page.goto("/status")
    expect(page.locator(".notice.bad")).to_contain_text(["daemon has not started", "yet to come in", "no analysis"])
    page.goto("/sources")
    press(page, "Collect all now")
    expect(page.get_by_role("alert")).to_contain_text("the daemon has not started")
    assert len(tick("requested_collections")) == len(stored(db)) == 1
    with db.connect() as conn:
        assert waiting_collections(conn) == {}
    analyze_day(db, clock.today())
    build_and_send(db, "daily", clock.today())
    page.goto("/status")
    expect(page.get_by_role("heading", level=1)).to_have_text("Last night went well")

    register(db, "zinnia", "rss", f"{site.url}/gone")
    site.always(Response("Gone", 404))
    with pytest.raises(CollectionFailed):
        collect(db, "zinnia")
    page.goto("/sources")
    expect(page.get_by_role("region", name="Sources").locator("tbody tr").first.locator("td")).to_contain_text(
        ["zinnia", "failing", "404"]
    )
    page.goto("/sources/zinnia")
    press(page, "Pause")
    page.goto("/status")
    expect(page.get_by_role("heading", level=1)).to_have_text("Last night needs a look")
    expect(page.locator(".notice")).to_have_text(["1 source did not come in whole: zinnia."])


def settings_are_refused_beside_their_field(db, page, site):
    page.goto("/sources/alder")
    page.get_by_label("Name", exact=True).fill("Alder's bids")
    for label, typed, refusal in (
        ("URL", "", "Give the source's URL."),
        (
            "URL",
            site.url.replace("http", "ftp"),
            "The URL must be a full address that starts with https:// or http://.",
        ),
        ("Options", "pagesize=5", "A socrata source has no option 'pagesize'. Did you mean page_size?"),
    ):
        page.get_by_role("textbox", name="URL").fill(site.url)
        page.get_by_role("textbox", name=label).fill(typed)
        press(page, "Save")
        expect(page.get_by_role("textbox", name=label)).to_have_accessible_description(refusal)
        expect(page.get_by_role("textbox", name=label)).to_have_value(typed)
        expect(page.get_by_role("status")).to_have_count(0)
    page.get_by_role("textbox", name="Options").fill("page_size=5")
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Saved.")
    with db.connect() as conn:
        saved = registry.get_source(conn, "alder")
    assert (saved.name, saved.url, saved.config) == ("Alder's bids", site.url, {"page_size": 5})


def a_resend_says_how_it_ended(db, page, slack):
    with db.begin() as conn:
        ledger.enqueue(
            conn, "slack", "hello", "Hello", {"text": "", "blocks": []}
        )  # Slack refuses a message with no text.
    page.goto("/deliveries")
    press(page, "Resend")
    expect(page.get_by_role("alert")).to_contain_text("was not sent")
    expect(page.get_by_role("status")).to_have_count(0)
    with db.begin() as conn:
        ledger.enqueue(conn, "slack", "hello", "Hello", {"text": "Hello", "blocks": []})
    before = len(slack.messages)
    form = page.locator("form[action$=resend]")
    first_click = dict(form.evaluate("form => [...new FormData(form)]"))
    page.request.post(form.get_attribute("action"), form=first_click)
    press(page, "Resend")
    expect(page.get_by_role("status")).to_contain_text("sent")
    assert len(slack.messages) == before + 1


def test_a_daemon_that_falls_silent_and_a_missed_night_are_problems(db, monkeypatch):
    monkeypatch.setenv("INTEL_SCHEDULER_ENABLED", "true")
    later = clock.now() + timedelta(days=2)
    with db.begin() as conn:
        note_daemon_alive(conn)
        assert "daemon" not in str(last_night(conn).problems)
        monkeypatch.setattr(clock, "now", lambda: later)
        problems = str(last_night(conn).problems)
    assert "The daemon has been silent since" in problems
    assert "There is no digest" in problems


def test_the_commands_refuse_what_the_console_refuses(db, intel, site):
    register(db, "alder", "socrata", site.url)
    for command in (("set", "alder"), ("add", "birch", "--connector", "socrata", "--url", site.url)):
        for wrong, refusal in (
            (("--url", " "), "Give the source's URL"),
            (("--url", site.url.replace("http", "ftp")), "starts with https://"),
            (("--option", "date_feild=day"), "Did you mean date_field?"),
        ):
            result = intel("sources", *command, *wrong)
            assert result.exit_code == 1
            assert refusal in result.output


def test_every_connector_declares_the_options_that_it_reads():
    for name, connector in connector_classes().items():
        assert connector.option_names is not None, name
        read = re.findall(r"""config(?:\.get\(|\[)["'](\w+)""", inspect.getsource(inspect.getmodule(connector)))
        require_known(Source(name, name), read)
    for source in catalogue_sources():
        require_known(source, source.config)


def test_a_removed_catalogue_source_stays_out_and_comes_back_as_it_was(db, monkeypatch):
    monkeypatch.setenv("INTEL_CATALOGUE", "bundled")
    blocked = next(source for source in catalogue_sources() if source.status == "blocked")
    with db.begin() as conn:
        install_catalogue(conn)
        remove_source(conn, blocked.slug, "ana")
        assert install_catalogue(conn) == 0
        assert blocked.slug not in [one.source.slug for one in standings(conn)]
        resume_source(conn, blocked.slug)
        assert registry.get_source(conn, blocked.slug) == blocked

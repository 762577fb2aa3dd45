import json
from datetime import date, timedelta

import pytest
from werkzeug import Response

from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.notify import ledger
from intel_pipeline.records import Source
from intel_pipeline.reports.build import write_report
from intel_pipeline.reports.checks import blocks_problems
from intel_pipeline.reports.model import Item, Report, Section, line
from intel_pipeline.reports.render.blocks import to_blocks
from intel_pipeline.reports.store import save_report
from intel_pipeline.sources.registry import FILE_CONNECTOR, add_source
from intel_pipeline_tests import market
from intel_pipeline_tests.llm.servers import data_of, schema_name
from intel_pipeline_tests.loopback import register
from intel_pipeline_tests.market import CITIES, bid, publish
from intel_pipeline_tests.reports.sending import build_and_send

DAY = date(2026, 4, 22)


def markdown(db, kind="daily", day=DAY):
    analyze_day(db, day)
    return save_report(db, write_report(db, kind, day)).markdown


@pytest.fixture
def filled(db):
    market.fill(db, DAY)
    return next(
        one for one in analyze_day(db, DAY).insights if one.type == "opportunity" and one.details["buyers"] == 5
    )


def test_only_live_bids_lead_and_yesterdays_items_return_only_if_changed(db, filled):
    digest = markdown(db)
    top = digest.partition("## Top new signals")[2].partition("\n## ")[0]
    assert "[Online Permitting Software](https://bids.example.org/0)" in top
    assert "30 days left" in top
    assert not any(word in digest for word in ("Renewal", "Roof", "javascript:", "<img"))
    assert "A quiet day" in markdown(db, day=DAY + timedelta(days=1))

    later = DAY + timedelta(days=2)
    publish(
        db,
        bid(
            0,
            "Online Permitting Software",
            CITIES[0],
            DAY,
            due=45,
            text="Extended.",
            updated_at=market.clock.day_start(later),
        ),
    )
    changed = markdown(db, day=later)
    assert ("moved from 22 May" in changed, "Top new signals" in changed) == (True, False)


def test_a_missing_source_is_named_in_words_if_it_has_any(db, site):
    today = market.clock.today()
    register(db, "county-bids", "socrata", site.url)
    register(db, "elm-rfps", "socrata", f"{site.url}/elm", name="Elm County bids")
    with db.begin() as conn:
        add_source(conn, Source("ash-file", FILE_CONNECTOR, name="ash-file", buyer="City of Ash"))
    publish(db, bid(0, "Permitting Software", CITIES[0], today - timedelta(days=20)), source="ash-file")
    weekly = markdown(db, "weekly", today).partition("Missing sources")[2]
    assert "county-bids and Elm County bids" in weekly
    assert "nothing dated in these days:** City of Ash (files)" in weekly


def test_the_weekly_synthesis_opens_with_problems_and_introductions(db, filled):
    weekly = markdown(db, "weekly")
    assert (
        weekly.index("## Problems to back")
        < weekly.index("## Introductions to make")
        < weekly.index("## Category heat map")
    )
    introduction = weekly.partition("## Introductions to make")[2].partition("\n## ")[0]
    assert all(
        part in introduction
        for part in ("Swiftpermit → City of", "apply for building permits", "days left", "Next step")
    )
    assert "\n3. " not in introduction, "two needs make two introductions, with no padding"


@pytest.mark.parametrize(
    ("text", "cited", "used"),
    [
        ("Demand is broad: 5 cities ask.", None, True),
        ("As many as 41 cities ask.", None, False),
        ("Twelve cities ask.", None, False),
        ("Cities ask.", "gap-1", False),
    ],
)
def test_the_monthly_brief_uses_the_llm_only_if_numbers_and_citations_hold(
    db, filled, openai_server, text, cited, used
):
    def answer(request):
        passage = {"text": text, "cites": [cited or next(iter(data_of(request)))]}
        return {"opening": passage, "bets": [passage]} if schema_name(request) == "Brief" else {}

    openai_server.answer(answer)
    brief = markdown(db, "monthly")
    assert (text in brief, "Written from a template" in brief) == (used, not used)
    assert "5 cities in 4 states want permitting software" in brief


def test_next_months_brief_judges_this_months_bet(db, filled):
    markdown(db, "monthly")
    publish(db, bid("may", "Permitting Software", "Larkhaven, NC", date(2026, 5, 6)))
    assert "1 more buyer asked for it" in markdown(db, "monthly", date(2026, 5, 20))


def test_a_busy_digest_keeps_to_slacks_limits():
    items = [Item([line("x" * 350)]) for _ in range(600)]
    blocks = to_blocks(
        Report(
            kind="daily", as_of=DAY, title="Digest", summary=line("Busy."), sections=[Section("New", items)], footer=[]
        )
    )
    assert list(blocks_problems(blocks)) == []
    assert "left out" in json.dumps(blocks[-1])


@pytest.mark.parametrize("status", [429, 503])
def test_a_refusal_ends_in_exactly_one_delivery(db, filled, slack, linear, status):
    slack.script, linear.script = (
        [Response("", status, {"Retry-After": "0"})],
        [Response("", status, {"Retry-After": "0"})],
    )
    for _ in range(2):
        build_and_send(db, "daily", DAY)
    assert len(slack.messages) == 1
    assert "<!channel>" not in json.dumps(slack.messages)
    assert [issue["title"] for issue in linear.issues.values()].count(filled.title) == 1


def test_a_long_report_goes_on_in_a_thread_and_prints_its_first_message(db, filled, slack, intel, monkeypatch):
    slack.use_bot()
    monkeypatch.setenv("INTEL_CONSOLE_URL", f"{slack.url}/{'long/' * 160}")
    printed = intel("report", "weekly", "--day", DAY, "--send", "--format", "slack")
    first, *rest = slack.messages
    assert (printed.exit_code, json.loads(printed.stdout)["blocks"]) == (0, first["blocks"])
    assert {message["thread_ts"] for message in rest} == {"1700000000.000100"}


def test_a_run_that_dies_between_building_and_sending_delivers_once(db, filled, slack, monkeypatch):
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr(ledger, "send", lambda *_: exit(9))
        build_and_send(db, "daily", DAY)
    build_and_send(db, "daily", DAY)
    ledger.retry_failed(db)
    assert len(slack.messages) == 1


def test_days_offline_give_one_catch_up_digest(db, filled, slack):
    build_and_send(db, "daily", DAY)
    publish(db, bid("missed", "Public Records Request Software", CITIES[2], DAY + timedelta(days=1)))
    build_and_send(db, "daily", DAY + timedelta(days=4))
    assert len(slack.messages) == 2
    assert all(words in json.dumps(slack.messages[1]) for words in ("Catch-up digest", "Public Records Request"))


def test_charts_go_with_a_bot_and_mail_carries_only_a_link(db, filled, slack, smtp_server, monkeypatch):
    slack.use_bot()
    monkeypatch.setenv("INTEL_REPORT_EMAILS", "team@example.org")
    build_and_send(db, "weekly", DAY)
    assert slack.uploads[0].startswith(b"\x89PNG")
    body = smtp_server.messages[0].get_content()
    assert ("/reports/weekly/2026-04-20" in body, "permit" in body.lower()) == (True, False)


def test_acting_makes_one_issue_and_a_dismissed_opportunity_leaves_the_reports(db, filled, linear, intel):
    assert "urgency" in intel("opportunities", "show", filled.id).stdout
    for _ in range(2):
        intel("opportunities", "mark", filled.id, "acted-on", "--note", "For Swiftpermit")
    assert len(linear.issues) == 1
    intel("opportunities", "mark", filled.id, "dismissed")
    assert "permitting software" not in markdown(db) + markdown(db, "weekly")

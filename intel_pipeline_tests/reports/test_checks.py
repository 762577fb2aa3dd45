"""What is sent is the stored report, and each check on it can fail."""

import json
from dataclasses import replace
from datetime import date, timedelta

import dagster as dg
import pytest
from sqlalchemy import update

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.insights.checks import uncited_insights
from intel_pipeline.notify import mrkdwn
from intel_pipeline.orchestration import launch
from intel_pipeline.orchestration.delivery import deliver_config
from intel_pipeline.orchestration.reports import report_config
from intel_pipeline.reports.build import needs_writing, write_report
from intel_pipeline.reports.checks import checks_for
from intel_pipeline.reports.delivery import deliver_report
from intel_pipeline.reports.store import load_report, save_report, was_published
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.insights import category_snapshots, insights
from intel_pipeline.store.tables.reports import reports
from intel_pipeline_tests import market
from intel_pipeline_tests.loopback import register

DAY = date(2026, 4, 22)


@pytest.fixture
def digest(db):
    market.fill(db, DAY)
    analyze_day(db, DAY)
    return save_report(db, write_report(db, "daily", DAY, to_send=True))


def failing(db, report):
    with db.connect() as conn:
        return [check.name for check in checks_for(report.kind) if list(check.find(conn, report))]


def change(db, table, **values):
    with db.begin() as conn:
        conn.execute(update(table).values(**values))


def test_each_check_fails_on_its_own_fault(db, digest, site):
    assert failing(db, digest) == []
    for kind in ("weekly", "monthly"):
        assert failing(db, save_report(db, write_report(db, kind, DAY))) == []
    findings = digest.facts["findings"]
    broken = {
        "items_are_cited": replace(digest, markdown=digest.markdown.replace("bids.example.org", "other.example.org")),
        "nothing_repeats": replace(digest, facts=digest.facts | {"findings": [*findings, findings[0]]}),
        "fits_slack": replace(digest, blocks=[mrkdwn.header("x") | {"text": {"text": "x" * 151}}]),
        "leads_are_live": replace(digest, as_of=DAY + timedelta(days=40)),
        "five_minutes": replace(digest, markdown="word " * 1201 + digest.markdown),
    }
    assert {name: failing(db, report) for name, report in broken.items()} == {name: [name] for name in broken}

    change(db, facts, stage="cancelled")
    assert failing(db, digest) == ["leads_are_live"]

    register(db, "county-bids", "socrata", site.url)
    assert failing(db, save_report(db, write_report(db, "daily", clock.today()))) == ["sources_are_in"]

    with db.connect() as conn:
        assert uncited_insights(conn, DAY) == []
    for cited in ([], ["no-such-signal"]):
        change(db, insights, signal_ids=cited)
        with db.connect() as conn:
            assert uncited_insights(conn, DAY)


def test_the_stored_report_is_sent_and_one_that_fails_is_held(db, digest, slack, linear, smtp_server):
    change(db, reports, markdown="No links.")
    for _ in range(2):
        with pytest.raises(UserError, match="items_are_cited"):
            deliver_report(db, "daily", DAY)
    assert [message["text"] for message in slack.messages] == [f"{digest.title} failed its checks and was held back"]
    assert (len(smtp_server.messages), linear.issues) == (1, {})
    with db.connect() as conn:
        assert not was_published(conn, "daily", DAY)

    change(db, reports, markdown=digest.markdown, blocks=[mrkdwn.section("As it was stored.")])
    launch.run_job(db, "deliver", run_config=deliver_config("daily", DAY))
    assert slack.messages[1]["blocks"] == [mrkdwn.section("As it was stored.")]


def test_a_failed_check_blocks_the_command_and_the_job(db, digest, slack, intel):
    change(db, facts, stage="cancelled")
    with pytest.raises(launch.RunFailed, match="held back"):
        launch.run_job(db, "deliver", run_config=deliver_config("daily", DAY))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("intel_pipeline.reports.store.to_blocks", lambda _: [mrkdwn.section("")])
        printed, sent = (intel("report", "daily", "--day", DAY, *flags) for flags in ((), ("--send",)))
    assert (printed.exit_code, digest.title in printed.stdout) == (0, True)
    assert (sent.exit_code, "fits_slack" in sent.stderr) == (1, True)
    assert "Top new signals".upper() not in json.dumps(slack.messages)


def test_a_preview_that_nobody_was_sent_hides_nothing_from_the_next_digest(db, digest, slack):
    tomorrow = DAY + timedelta(days=1)
    preview = launch.materialize(db, ["daily_digest"], tomorrow.isoformat(), report_config("daily", tomorrow))
    assert ("A quiet day" in preview["daily_digest"]["report"], needs_writing(db, "daily", tomorrow)) == (True, True)
    launch.run_job(db, "deliver", run_config=deliver_config("daily", tomorrow))
    with db.connect() as conn:
        assert slack.messages[0]["blocks"] == load_report(conn, "daily", tomorrow).blocks
    assert ("Online Permitting" in json.dumps(slack.messages), needs_writing(db, "daily", tomorrow)) == (True, False)
    key = dg.AssetCheckKey(dg.AssetKey("daily_digest"), "leads_are_live")
    history = launch.open_instance(db).event_log_storage.get_asset_check_execution_history(key, limit=5)
    assert [check.evaluation.passed for check in history] == [True, True]


def test_the_monthly_brief_reads_the_stored_snapshots(db):
    weeks = {date(2026, 3, 23): 50, date(2026, 3, 30): 3, date(2026, 4, 13): 4, date(2026, 4, 20): 60}
    with db.begin() as conn:
        for week, signals in weeks.items():
            row = {"week": week, "category": "elections", "signals": signals, "buyers": 2, "states": 1, "vendors": 5}
            conn.execute(category_snapshots.insert().values(row))
    brief = save_report(db, write_report(db, "monthly", DAY)).markdown
    assert ("From 2 full weeks" in brief, ": 7 signals, 5 known vendors." in brief) == (True, True)

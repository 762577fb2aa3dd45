import json
import subprocess
import sys
from datetime import timedelta

import pytest

from intel_pipeline import clock
from intel_pipeline_tests.conftest import free_port, local_server
from intel_pipeline_tests.loopback import register, socrata, socrata_row, stored


def test_a_backfill_keeps_a_failure_to_its_own_source_and_sends_nothing(db, site, intel, slack):
    days = [clock.today() - timedelta(days=age) for age in (2, 1)]
    site.answer = socrata([socrata_row(day, day=day) for day in days])
    for slug, url in (("good", site.url), ("down", f"http://127.0.0.1:{free_port()}")):
        intel("sources", "add", slug, "--connector", "socrata", "--url", url, "--option", "date_field=posted_date")
    result = intel("run", "--from", days[0], "--to", days[1])
    assert [line.split()[0] for line in result.stderr.splitlines() if "failed" in line] == ["down", "down"]
    assert (len(stored(db)), slack.messages) == (2, [])
    assert "Road salt" in intel("sources", "test", "good").stdout


def test_with_every_source_unreachable_each_is_named_in_a_line(db, intel):
    for name in ("rss", "socrata", "legistar", "sam_extract"):
        register(db, name, name, f"http://127.0.0.1:{free_port()}/")
    result = intel("run")
    assert (result.exit_code, sum(": failed: " in line for line in result.stderr.splitlines())) == (1, 4)
    assert "4 sources are missing" in intel("report", "daily").stdout


def test_import_works_with_collection_off_and_exports_the_promised_fields(db, intel, tmp_path, monkeypatch):
    monkeypatch.setenv("INTEL_COLLECTION_ENABLED", "false")
    (tmp_path / "notes.csv").write_text(
        "subject,notes,customer,date\nPermit software is slow,Call Dana Whitfield at 503-555-0134,City of "
        "Salem,2026-03-02\n"
    )
    assert "1 new" in intel("import", tmp_path / "notes.csv", "--source", "crm", "--kind", "support_ticket").stdout
    signal = json.loads(intel("export", "signals").stdout)
    promised = (
        "id title text url buyer published_at deadline amount_usd signal_type stage intent relevant categories "
        "confidence keywords notices"
    )
    assert set(promised.split()) <= set(signal)
    assert (signal["side"], signal["text"]) == ("internal", "Call [name] at [phone]")


@pytest.mark.parametrize(
    "arguments",
    [
        "run --source none",
        "run --day 2999-01-01 --source none",
        "run --from 2026-03-02 --to 2026-03-01",
        "import /no/such.csv --source a",
        "sources add a --connector none --url https://example.org",
        "sources add a --connector rss --url nowhere",
        "sources pause",
        "review approve 999999999999999999999",
        "correct none --not-relevant",
        "report daily --day soon",
        "opportunities weights urgency=9",
        "erase Smith",
        "restore /no/such.backup",
        "backup /no/such/folder/file",
    ],
)
def test_a_users_error_is_one_message(db, intel, arguments):
    result = intel(*arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("Error: ")) == (1, "", 1)


def test_doctor_says_how_to_mend(db, intel, monkeypatch):
    monkeypatch.setenv("INTEL_SLACK_BOT_TOKEN", "xoxb-invented")
    monkeypatch.setenv("INTEL_ENV", "production")
    result = intel("doctor")
    assert result.exit_code == 1
    assert all(
        advice in result.stdout for advice in ("Set INTEL_SLACK_CHANNEL", "INTEL_COLLECTION_ENABLED", "pgvector")
    )


def test_the_demo_in_its_own_home(home, monkeypatch, slack, tmp_path):
    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "intel_pipeline.cli", *arguments], capture_output=True, text=True, cwd=tmp_path
        )
        assert done.returncode == 0, done.stderr[-2000:]
        return done.stdout

    printed = run("demo")
    shown = [
        "invented",
        "new rules (version 2)",
        "Permitloom",
        "$499 per month → $349",
        "cities in 5 states want permitting",
        "## Can still be won",
        "## Comes up for renewal",
        "From Pothole Pal, Inc. · $126,000",
        "intel up",
    ]
    assert [part for part in shown if part not in printed] == []
    assert ([path.name for path in home.iterdir()], slack.messages) == (["demo"], [])

    monkeypatch.setenv("INTEL_HOME", str(home / "demo"))
    try:
        assert "Ledgerwick" in run(
            "insights", "list", "--type", "expiry", "--state", "ME", "--category", "permitting-licensing"
        )
    finally:
        local_server(home / "demo").stop()

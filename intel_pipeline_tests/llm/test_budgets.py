import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.llm.costs import cap_usage, record_saving, spend
from intel_pipeline.settings.llm import LLMSettings
from intel_pipeline_tests.llm.support import ELECTIONS, alert_titles, calls, judge, outcomes

WORKER = """
import sys
from intel_pipeline.store.database import open_database
from intel_pipeline_tests.llm.support import judge
from intel_pipeline.settings import Settings
db = open_database(Settings())
for number in range(8):
    judge(db, f"Notice {number} of worker {sys.argv[1]}")
"""


@pytest.fixture
def ten_cent_calls(openai_server, monkeypatch):
    """Input is free and each answer uses all of its 400 tokens, so a call costs its worst case."""
    monkeypatch.setenv("INTEL_LLM_PRICES", "gpt-6-luna=0/250")
    openai_server.usage = (100, 400)
    openai_server.answer(ELECTIONS)
    return openai_server


@pytest.fixture
def on_day(monkeypatch):
    def move(month, day):
        monkeypatch.setattr(clock, "now", lambda: datetime(2026, month, day, 12, tzinfo=UTC))

    move(3, 2)
    return move


def test_warnings_come_before_the_cap_and_paid_calls_stop_at_it(db, ten_cent_calls, on_day, monkeypatch):
    monkeypatch.setenv("INTEL_LLM_MONTHLY_CAP_USD", "0.85")

    answers = [judge(db, f"Notice {number}") for number in range(10)]

    assert [bool(answer) for answer in answers] == [True] * 8 + [False] * 2
    assert len(ten_cent_calls.requests) == 8
    assert alert_titles(db) == [
        f"LLM spend is at {percent}% of the $0.85 monthly cap for March 2026" for percent in (50, 75, 100)
    ]
    assert judge(db, "Notice 0")  # The cache still answers.
    on_day(3, 31)
    assert judge(db, "Later") is None
    on_day(4, 1)
    assert judge(db, "Later")


def test_each_module_and_requester_has_a_daily_cap_of_its_own(db, ten_cent_calls, on_day, monkeypatch):
    monkeypatch.setenv("INTEL_LLM_DAILY_CAP_USD", "0.10")
    monkeypatch.setenv("INTEL_LLM_MODULE_CAPS_USD", "research=$5, translate=0")
    monkeypatch.setenv("INTEL_LLM_REQUESTER_CAP_USD", "0.10")

    assert judge(db, "a") and not judge(db, "b")
    assert judge(db, "c", module="reports")
    assert not judge(db, "d", module="translate")
    assert judge(db, "e", module="research", requester="ana") and not judge(db, "f", module="research", requester="ana")
    assert judge(db, "g", module="research", requester="ben")
    on_day(3, 3)
    assert judge(db, "b")


def test_calls_under_way_count_against_the_cap(db, ten_cent_calls, on_day, monkeypatch):
    monkeypatch.setenv("INTEL_LLM_DAILY_CAP_USD", "0.35")
    ten_cent_calls.answer(lambda request: time.sleep(0.3) or ELECTIONS)

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda number: judge(db, f"Notice {number}"), range(8)))

    assert sum(map(bool, answers)) == len(ten_cent_calls.requests) == 3


def test_the_unused_part_of_a_reservation_is_given_back(db, ten_cent_calls, on_day):
    ten_cent_calls.usage = (100, 40)
    judge(db)
    with db.connect() as conn:
        assert [usd for _, usd in cap_usage(conn, date(2026, 3, 2))] == [Decimal("0.01")] * 2


def test_the_cap_and_the_rate_limit_hold_over_processes(db, ten_cent_calls, monkeypatch, pytestconfig):
    monkeypatch.setenv("INTEL_LLM_MONTHLY_CAP_USD", "1")
    monkeypatch.setenv("INTEL_LLM_REQUESTS_PER_MINUTE", "300")

    workers = [subprocess.Popen([sys.executable, "-c", WORKER, name], cwd=pytestconfig.rootpath) for name in "ab"]
    assert [worker.wait() for worker in workers] == [0, 0]

    assert len(ten_cent_calls.requests) == outcomes(db).count("answered") == 10
    assert sum(call.cost_usd for call in calls(db)) == 1


def test_the_rate_limit_spaces_concurrent_calls(db, ten_cent_calls, monkeypatch):
    monkeypatch.setenv("INTEL_LLM_REQUESTS_PER_MINUTE", "120")
    judge(db, "The first call loads the SDK")
    started = time.monotonic()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda number: judge(db, f"Notice {number}"), range(4)))

    assert time.monotonic() - started >= 1.5


def test_spend_is_explained_from_every_side(db, ten_cent_calls, on_day, intel):
    judge(db, "a", source="bids", keyword="ballots")
    judge(db, "a", source="bids", keyword="ballots")
    on_day(3, 3)
    judge(db, "b", module="research", requester="ana")
    with db.begin() as conn:
        record_saving(conn, "categorize", 30, source="bids")

    with db.connect() as conn:
        by_source = {row.key: row for row in spend(conn, "source")}
        assert [row.key for row in spend(conn, "day")] == ["2026-03-02", "2026-03-03"]
        assert [row.key for row in spend(conn, "keyword", until=date(2026, 3, 2))] == ["ballots"]
    bids = by_source["bids"]
    assert (bids.calls, bids.cached, bids.avoided) == (1, 1, 30)
    assert (bids.cost_usd, bids.saved_usd) == (Decimal("0.1"), Decimal("3.1"))

    table = intel("costs").stdout.splitlines()
    assert ["total", "2", "0", "1", "30", "0", "200", "800", "$0.2000", "$3.1000"] in [line.split() for line in table]
    assert any("monthly cap for March 2026" in line and "$50.00" in line for line in table)
    lines = intel("costs", "--by", "requester", "--from", "2026-03-03", "--format", "jsonl").stdout.splitlines()
    assert [(row["requester"], row["cost_usd"]) for row in map(json.loads, lines)] == [("ana", 0.1), (None, 0)]


def test_a_founders_calls_stay_with_the_startup(db, ten_cent_calls, intel):
    intel("vendors", "add", "Larkspur", "--portfolio")
    intel("users", "add", "ana", "--startup", "Larkspur")
    intel("tokens", "create", "crm", "--startup", "Larkspur")
    for requester in ("ana", "crm", "ben"):
        judge(db, requester, module="research", requester=requester)
    intel("users", "remove", "ana")
    lines = intel("costs", "--by", "startup", "--format", "jsonl").stdout.splitlines()
    assert [(row["startup"], row["cost_usd"]) for row in map(json.loads, lines)] == [("larkspur", 0.2), (None, 0.1)]


def test_costs_says_when_there_is_no_provider(db, intel):
    result = intel("costs")
    assert "No LLM calls" in result.stdout and "OPENAI_API_KEY" in result.stderr
    assert intel("costs", "--from", "2026-03-03", "--to", "2026-03-02").exit_code != 0


def test_the_usual_key_variables_are_accepted(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", " sk-usual\n")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    monkeypatch.setenv("GOOGLE_API_KEY", "usual")
    settings = LLMSettings()
    assert settings.openai_api_key.get_secret_value() == "sk-usual"
    assert settings.gemini_api_key.get_secret_value() == "usual"
    assert settings.openai_base_url == "http://127.0.0.1:1/v1"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("INTEL_LLM_PRICES", "local"),
        ("INTEL_LLM_PRICES", "big=2.5"),
        ("INTEL_LLM_PRICES", "big=-1/2"),
        ("INTEL_LLM_MODULE_CAPS_USD", "reserch=1"),
        ("INTEL_LLM_MONTHLY_CAP_USD", "nan"),
        ("INTEL_LLM_PROVIDERS", "other"),
        ("INTEL_OPENAI_BASE_URL", "localhost:8080"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=name):
        LLMSettings()

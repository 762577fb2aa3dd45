import subprocess
import sys
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path

import dagster as dg
import pytest

from intel_pipeline import clock
from intel_pipeline.orchestration import launch
from intel_pipeline.orchestration.assembly import build_definitions
from intel_pipeline.orchestration.delivery import reported_day
from intel_pipeline.settings import Settings
from intel_pipeline.sources.collect import collect_day
from intel_pipeline_tests.loopback import notice, register, socrata, socrata_row, stored, write
from intel_pipeline_tests.ticks import tick

ASSETS = """raw_scrapes normalized_signals categorized_signals keyword_clusters keyword_feedback market_insights
daily_digest weekly_synthesis monthly_brief source_health category_proposals category_snapshots vendor_changes
vendor_entrants classifier_refit source_suggestions pursuits staff_reports startup_leads""".split()
SCHEDULED = ["due_sources", "unlabelled_days", "daily_analysis", "daily_digest_schedule", "daily_digest_delivery"]


def test_loading_the_definitions_imports_no_ml_library():
    heavy = "torch sentence_transformers spacy bertopic keybert prophet sklearn onnxruntime transformers".split()
    check = f"import sys; from intel_pipeline.definitions import defs; print(sorted(set(sys.modules) & set({heavy})))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "[]\n"


def test_every_asset_has_a_description_a_check_and_a_freshness_policy():
    definitions = build_definitions(Settings(), date(2026, 1, 1))
    dg.Definitions.validate_loadable(definitions)
    specs = {spec.key.path[-1]: spec for spec in definitions.resolve_all_asset_specs()}
    assert sorted(specs) == sorted(ASSETS)
    assert all(spec.description and spec.freshness_policy for spec in specs.values())
    assert {key.asset_key.path[-1] for key in definitions.resolve_asset_graph().asset_check_keys} == set(ASSETS)


@pytest.mark.parametrize("name", ["dagster.yaml", "workspace.yaml"])
def test_the_checkouts_files_are_the_installed_ones(name):
    assert (Path(__file__).parents[2] / name).read_text() == (files("intel_pipeline.orchestration") / name).read_text()


def test_a_day_runs_by_its_schedules_and_only_delivery_sends(db, site, slack, monkeypatch):
    site.answer = socrata([socrata_row(1, "Online Permitting Software", agency="City of Salem, OR")])
    register(db, "bids", "socrata", site.url, priority=7)
    launch.prepare_home(db)
    monkeypatch.setenv("INTEL_ENV", "production")
    assert [tick(name) for name in SCHEDULED] == [[]] * len(SCHEDULED)
    monkeypatch.delenv("INTEL_ENV")

    assert tick("due_sources")[0].tags["dagster/priority"] == "7"
    assert [len(tick(name)) for name in SCHEDULED[:-1]] == [0, 1, 1, 1]
    assert (stored(db)[0]["relevant"], slack.messages) == (True, [])
    for _ in range(2):
        tick("daily_digest_delivery")
    assert len(slack.messages) == 1
    assert [
        len(tick(name)) for name in ("weekly_improvement", "weekly_synthesis_schedule", "monthly_brief_schedule")
    ] == [1, 1, 1]


def test_late_data_gets_a_new_run_key(db):
    keys = set()
    for number in range(2):
        write(db, "bids", notice(number, f"Road salt {number}"))
        keys.add(tick("unlabelled_days", run=False)[0].run_key)
    assert len(keys) == 2


def test_reports_are_about_the_period_that_has_ended():
    monday = clock.week_start(date(2026, 6, 1))
    assert [reported_day(kind, monday) for kind in ("daily", "weekly", "monthly")] == [
        monday,
        *[monday - timedelta(days=1)] * 2,
    ]


def test_the_hourly_pass_stores_rows_that_a_killed_run_left_staged(db, site):
    site.answer = socrata([socrata_row(1)])
    register(db, "bids", "socrata", site.url)
    collect_day(db, "bids", clock.today())
    asked = len(site.requests)
    tick("due_sources")
    assert (len(stored(db)), len(site.requests)) == (1, asked)

"""Each fault ends, after a retry, with the rows of an unbroken run and nothing sent twice."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update

from intel_pipeline import clock
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import sources
from intel_pipeline_tests.conftest import local_server
from intel_pipeline_tests.loopback import collect, count, register, socrata, socrata_row, stored

ROWS = [socrata_row(number) for number in range(7)]
UNBROKEN = sorted((row["title"], False) for row in ROWS)
# For each named function, a process runs `intel run` and kills itself just after that function has done its work.
# They are forks of one that has only imported the code. The last line holds their exit codes.
DYING = """
import importlib, os, sys
import intel_pipeline.orchestration.launch
from intel_pipeline.cli.main import main

stages, sys.argv[1:], codes = sys.argv[1:], ["run"], []
for stage in stages:
    if not os.fork():
        path, name = stage.split(":")
        module = importlib.import_module("intel_pipeline." + path)
        original = getattr(module, name)
        setattr(module, name, lambda *args, **options: (original(*args, **options), os.kill(os.getpid(), 9)))
        main()
    codes.append(os.waitstatus_to_exitcode(os.wait()[1]))
print("\\n", *codes)
"""
STAGES = [
    ("sources.crawl", "stage_rows"),
    ("signals.write", "_store"),
    ("categorize.labelling", "_store"),
    ("insights.analysis", "replace_day"),
    ("orchestration.reports", "save_report"),
    ("reports.delivery", "queue_issues"),
]


def add_bids(db, site, rows=ROWS):
    site.answer = socrata(rows)
    register(db, "bids", "socrata", site.url, config={"page_size": 2, "date_field": "posted_date"})


def assert_unbroken(db):
    assert sorted((signal["title"], signal["relevant"]) for signal in stored(db)) == UNBROKEN
    assert count(db, notice_versions) == len(ROWS)


def test_kill_9_at_each_stage(db, site, slack, intel):
    add_bids(db, site)
    done = subprocess.run([sys.executable, "-c", DYING, *map(":".join, STAGES)], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1].split() == ["-9"] * len(STAGES), done.stderr
    assert [intel("run").exit_code for _ in range(2)] == [0, 0]
    assert_unbroken(db)
    assert len(slack.messages) == 1


def test_a_database_restart_in_mid_run(home, site, intel):
    db = open_database(Settings())
    add_bids(db, site)

    def restart_once(request):
        if len(site.requests) == 2:
            local_server(home).stop()
            local_server(home).start()
        return socrata(ROWS)(request)

    site.answer = restart_once
    intel("run", "--source", "bids")
    assert intel("run", "--source", "bids").exit_code == 0
    assert_unbroken(db)


def test_two_runs_of_one_partition_at_once(db, site, intel):
    add_bids(db, site)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: collect(db, "bids"), range(2)))
    intel("analyze")
    assert_unbroken(db)


def test_a_hung_server(db, site, intel, monkeypatch):
    monkeypatch.setenv("INTEL_TIMEOUT_SECONDS", "0.5")
    add_bids(db, site)
    site.answer = lambda request: site.closing.wait() if request.args["$offset"] == "4" else socrata(ROWS)(request)
    assert "incomplete" in intel("run", "--source", "bids").stdout
    assert len(stored(db)) == len(ROWS) - 2  # The page that hung, and no other.
    site.answer = socrata(ROWS)
    intel("run", "--source", "bids")
    assert_unbroken(db)


@pytest.mark.parametrize("table", ["raw_bodies", "notice_versions", "labels"])
def test_a_full_disk(db, site, intel, table):
    """PostgreSQL answers a full disk with the error 53100, which a trigger raises here."""
    add_bids(db, site)
    with db.begin() as conn:
        conn.exec_driver_sql(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full USING "
            "MESSAGE = 'No space left on device'; END $$"
        )
        conn.exec_driver_sql(f"CREATE TRIGGER no_room AFTER INSERT ON {table} EXECUTE FUNCTION no_room()")
    failed = intel("run", "--source", "bids")
    assert (failed.exit_code, "No space left" in failed.stderr) == (1, True)
    with db.begin() as conn:
        conn.exec_driver_sql("DROP FUNCTION no_room CASCADE")
    intel("run", "--source", "bids")
    assert_unbroken(db)


def test_a_machine_that_was_off_for_days(db, site, slack, intel):
    add_bids(db, site, [socrata_row(age, day=clock.today() - timedelta(days=age)) for age in range(7)])
    with db.begin() as conn:
        conn.execute(update(sources).values(collected_until=clock.now() - timedelta(days=4)))
    intel("report", "daily", "--day", clock.today() - timedelta(days=4), "--send")
    intel("run")
    assert_unbroken(db)
    assert [message["text"].split()[0] for message in slack.messages] == ["Daily", "Catch-up"]

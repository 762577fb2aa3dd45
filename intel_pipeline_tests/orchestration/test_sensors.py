from datetime import timedelta

import dagster as dg
from dagster._core.definitions.run_request import InstigatorType
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteInstigatorOrigin, RemoteRepositoryOrigin
from dagster._core.scheduler.instigation import InstigatorState, InstigatorStatus
from sqlalchemy import select, update

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.orchestration import research, upkeep
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.research import queue
from intel_pipeline.research.runs import MOST_ATTEMPTS
from intel_pipeline.store.tables.research import research_jobs
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline_tests.loopback import notice, write
from intel_pipeline_tests.research.searching import register_search
from intel_pipeline_tests.ticks import evaluate, tick


def test_a_backfill_is_categorised_day_by_day_and_analysed_once(db):
    today = clock.today()
    write(db, "bids", *(notice(number, f"Road salt, lot {number}") for number in range(200)))
    with db.begin() as conn:
        for age, version_id in enumerate(conn.scalars(select(notice_versions.c.id)).all(), 2):
            conn.execute(update(notice_versions).filter_by(id=version_id).values(day=today - timedelta(days=age)))
    first = evaluate("unlabelled_days")
    assert [request.job_name for request in first.run_requests] == ["categorize"] * 200

    label_pending(db, today - timedelta(days=201), today)
    collecting = open_instance(db).add_run(dg.DagsterRun("collect", status=dg.DagsterRunStatus.STARTED))
    assert tick("unlabelled_days", first.cursor) == []
    open_instance(db).delete_run(collecting.run_id)
    last = evaluate("unlabelled_days", first.cursor)
    assert [(request.job_name, request.partition_key) for request in last.run_requests] == [("analysis", str(today))]
    assert tick("unlabelled_days", last.cursor) == []


def test_the_operator_hears_of_a_blocked_queue_and_of_its_recovery(db, slack, monkeypatch):
    stuck = open_instance(db).add_run(dg.DagsterRun("monitor"))
    assert (tick("monitoring"), slack.messages) == ([], [])
    with monkeypatch.context() as later:
        later.setattr(upkeep, "now", lambda: clock.now() + timedelta(minutes=16))
        assert [tick("monitoring") for _ in range(2)] == [[], []]
    open_instance(db).delete_run(stuck.run_id)
    tick("monitoring")
    title = "The run queue is blocked, or monitoring fails"
    assert [message["text"] for message in slack.messages] == [title, f"Recovered: {title}"]


def test_a_sensor_that_was_stopped_stays_so_under_its_new_name(db):
    instance, repository = open_instance(db), RemoteRepositoryOrigin(RegisteredCodeLocationOrigin("here"), "repository")
    origin = RemoteInstigatorOrigin(repository, "watchman")
    instance.add_instigator_state(InstigatorState(origin, InstigatorType.SENSOR, InstigatorStatus.STOPPED))
    for _ in range(2):
        upkeep.carry_over_renamed_sensors(instance)
    assert [(state.instigator_name, state.is_running) for state in instance.all_instigator_state()] == [
        ("monitoring", False)
    ]


def test_research_that_keeps_dying_is_failed_by_its_run_and_not_by_the_sensor(db, site):
    register_search(db, site)
    queue.submit(db, "payroll", "ana")
    with db.begin() as conn:
        conn.execute(update(research_jobs).values(status="running", attempts=MOST_ATTEMPTS - 1))
    for run, status in ((False, "running"), (True, "failed")):
        assert len(tick("research_queue", run=run)) == 1
        with db.connect() as conn:
            assert conn.scalar(select(research_jobs.c.status)) == status


def test_research_that_was_cut_short_is_not_held_back_by_its_first_run_key(db, site, monkeypatch):
    register_search(db, site)
    queue.submit(db, "payroll", "ana")
    this_minute = clock.now()
    monkeypatch.setattr(research, "now", lambda: this_minute)
    (first,) = tick("research_queue", run=False)
    with db.begin() as conn:
        conn.execute(update(research_jobs).values(status="running"))
    (again,) = tick("research_queue", run=False)
    assert again.run_key != first.run_key

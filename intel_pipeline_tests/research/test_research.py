from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import update

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.research import queue
from intel_pipeline.research.gaps import uncovered
from intel_pipeline.research.runs import run_job
from intel_pipeline.research.scope import read_question
from intel_pipeline.store.tables.research import research_jobs
from intel_pipeline_tests import market
from intel_pipeline_tests.loopback import count, register, socrata, socrata_row
from intel_pipeline_tests.market import bid, publish
from intel_pipeline_tests.research.searching import register_search
from intel_pipeline_tests.ticks import tick

TODAY = clock.today()


def keys(db, *questions):
    with db.connect() as conn:
        return {read_question(conn, question, TODAY).key for question in questions}


def test_near_identical_questions_are_one_but_never_across_places_or_periods(db):
    assert (
        len(
            keys(
                db,
                "permitting software in Oregon",
                "Who is buying permit systems in oregon?",
                "Oregon permitting platforms",
            )
        )
        == 1
    )
    others = [
        "permits in Oregon",
        "permits in Ohio",
        "permits in Oregon in 2024",
        "permits in Oregon in 2025",
        "permits in Salem, OR",
    ]
    others += [
        "permits in Salem, MA",
        "permits in Northfield Crossing",
        "permits in Northford Crossing",
        "open bids for permits in Oregon",
        "mobile apps",
        "apps",
    ]
    assert len(keys(db, *others)) == len(others)


def test_two_towns_of_one_name_are_told_apart(db, intel):
    publish(
        db, bid(1, "Payroll Software", "Springfield, IL", TODAY), bid(2, "Permit Software", "Springfield, MO", TODAY)
    )
    with pytest.raises(UserError, match=r"IL.*MO"):
        queue.submit(db, "What is Springfield buying?", "ana")
    brief = intel("research", "Springfield, Illinois")
    assert ("[Payroll Software](https://bids.example.org/1)" in brief.stdout, "Permit" in brief.stdout) == (True, False)
    assert "from what is stored" in brief.stderr
    assert queue.submit(db, "City of Springfield IL", "a-colleague").from_cache


def test_a_buyers_brief_has_bids_vendors_and_expiries(db, intel):
    market.fill(db, TODAY)
    brief = intel("research", "Bellmere").stdout
    assert all(part in brief for part in ("Building Permit System", "## Contracts that end", "| Ledgerwick Inc |"))


def test_what_is_stored_is_answered_at_once_and_new_evidence_outdates_it(db):
    publish(db, bid(1, "Permit Software", "Salem, OR", TODAY))
    first, again = (queue.submit(db, "open bids for permit software", "ana") for _ in range(2))
    assert [(one.status, one.from_cache) for one in (first, again)] == [("done", False), ("done", True)]
    assert count(db, research_jobs) == 0
    publish(db, bid(2, "Online Permit Software", "Boise, ID", TODAY))
    later = queue.submit(db, "open bids for permit software", "ana")
    assert (later.from_cache, "Boise" in later.markdown, "Boise" in first.markdown) == (False, True, False)


def test_how_long_a_run_stands_depends_on_what_is_asked(db, site):
    register_search(db, site)
    questions = ["open bids for permit software", "pricing of permit software"]
    for job_id, question in enumerate(questions, 1):
        assert "We hold no" in queue.submit(db, question, "ana").markdown
        run_job(db, job_id)
    with db.begin() as conn:
        conn.execute(update(research_jobs).values(started_at=research_jobs.c.started_at - timedelta(days=2)))
    assert [queue.submit(db, question, "ana").status for question in questions] == ["queued", "done"]


def test_only_the_gap_is_collected(db, site):
    site.answer = socrata(
        [socrata_row(age, f"Permit software, phase {age}", TODAY - timedelta(days=age)) for age in (10, 50)]
    )
    register(db, "salem", "socrata", site.url, buyer="City of Salem", state="OR", config={"date_field": "posted_date"})
    for job_id, days in enumerate((30, 60), 1):
        ticket = queue.submit(db, f"Salem, OR in the last {days} days", "ana")
        site.requests.clear()
        run_job(db, job_id)
    asked = [seen.args["$where"].split("'")[1::2] for seen in site.requests]
    assert [[(TODAY - date.fromisoformat(bound[:10])).days for bound in bounds] for bounds in asked] == [
        [60, 30],
        [0, -1],
    ]
    with db.connect() as conn:
        assert len(queue.get_ticket(conn, ticket.id).signal_ids) == 2


def test_runs_go_by_priority_three_at_a_time_and_resume_after_a_crash(db, site):
    register_search(db, site)
    for topic in ("payroll", "parking", "libraries", "elections"):
        queue.submit(db, topic, "ana", "high" if topic == "elections" else "normal")
    with db.begin() as conn:
        conn.execute(update(research_jobs).where(research_jobs.c.id == 1).values(status="running"))
    assert [request.tags["intel/research"] for request in tick("research_queue")] == ["4", "1", "2"]
    assert count(db, research_jobs, research_jobs.c.status == "done") == 3


def test_a_requester_has_a_cap_and_is_billed(db, monkeypatch, openai_server, site):
    register_search(db, site)
    monkeypatch.setenv("INTEL_RESEARCH_DAILY_CAP", "1")
    publish(db, bid(1, "Online Permitting Software", "Salem, OR", TODAY))
    queue.submit(db, "permits", "ana")
    over = queue.submit(db, "payroll", "ana")
    assert (over.status, "which is the cap" in over.markdown) == ("done", True)
    run_job(db, 1)
    queue.submit(db, "permits", "ana")
    with db.connect() as conn:
        (used,) = queue.usage(conn, clock.day_start(TODAY))
        assert (
            conn.exec_driver_sql("SELECT requester FROM llm_calls WHERE module = 'research'").scalars().first() == "ana"
        )
    assert (used["requests"], used["cache_hits"], used["seconds"] > 0) == (3, 1, True)


SPANS = st.tuples(st.integers(0, 40), st.integers(0, 10)).map(
    lambda pair: (TODAY + timedelta(pair[0]), TODAY + timedelta(sum(pair)))
)


@given(SPANS, st.lists(SPANS, max_size=5))
def test_gaps_are_exactly_the_uncovered_days(period, covered):
    def days(spans):
        return {day for span in spans for day in clock.days_between(*span)}

    assert days(uncovered(period, covered)) == days([period]) - days(covered)

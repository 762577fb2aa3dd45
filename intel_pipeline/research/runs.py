"""Carries out one research run."""

from collections.abc import Collection
from time import perf_counter

from sqlalchemy import Connection, Engine, Row, func, select, update

from intel_pipeline.research.brief import brief_for
from intel_pipeline.research.gaps import collect_gaps
from intel_pipeline.research.queue import lock_subject, tell
from intel_pipeline.research.scope import SCOPE_AS_JSON, Scope
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.research import research_jobs as jobs
from intel_pipeline.store.tables.research import research_requests as requests

MOST_ATTEMPTS = 3


def run_job(db: Engine, job_id: int) -> int:
    """Returns how many requests it answered. Safe to repeat: it goes on from what is collected and written."""
    this_job, started = jobs.c.id == job_id, perf_counter()
    with advisory_lock(db, f"research job {job_id}"):
        with db.begin() as conn:
            lock_subject(conn, conn.execute(select(jobs.c.subject_key).where(this_job)).scalar_one())
            _count_death(conn, job_id)
            claim = update(jobs).where(this_job, jobs.c.status.in_(["queued", "running"]))
            job = conn.execute(claim.values(status="running", started_at=func.now()).returning(jobs)).first()
            first = conn.execute(select(requests).where(requests.c.job_id == job_id).order_by(requests.c.id)).first()
        if job is None or first is None:
            return 0
        notes = collect_gaps(db, _scope(first), (job.first_day, job.last_day))
        answered: list[int] = []
        while True:
            with db.begin() as conn:
                lock_subject(conn, job.subject_key)  # A request that joins now is either seen here or finds it done.
                its = select(requests).where(requests.c.job_id == job_id, requests.c.id.not_in(answered))
                if not (waiting := conn.execute(its).all()):
                    return _finish(conn, job_id, perf_counter() - started)
            _answer(db, waiting, notes)
            answered += [request.id for request in waiting]


def _count_death(conn: Connection, job_id: int) -> None:
    """A running job whose lock was free has died. One that keeps dying fails, and its requesters are told."""
    died = update(jobs).where(jobs.c.id == job_id, jobs.c.status == "running")
    if (conn.scalar(died.values(attempts=jobs.c.attempts + 1).returning(jobs.c.attempts)) or 0) >= MOST_ATTEMPTS:
        conn.execute(died.values(status="failed"))
        for request in conn.execute(select(requests).where(requests.c.job_id == job_id)).all():
            tell(conn, request, "Your research failed")


def _scope(request: Row) -> Scope:
    return SCOPE_AS_JSON.validate_python(request.scope)


def _answer(db: Engine, waiting: Collection[Row], notes: list[str]) -> None:
    """Each question is answered again, now that more is stored."""
    brief_ids: dict[tuple[str, Scope], int] = {}
    for request in waiting:
        asked = request.question, _scope(request)
        if asked not in brief_ids:
            brief_ids[asked], _ = brief_for(db, *asked, request.requester, notes)
        with db.begin() as conn:
            conn.execute(update(requests).where(requests.c.id == request.id).values(brief_id=brief_ids[asked]))
            tell(conn, request, "Your research is ready")


def _finish(conn: Connection, job_id: int, seconds: float) -> int:
    answered = conn.execute(select(func.count()).where(requests.c.job_id == job_id)).scalar_one()
    conn.execute(
        update(requests).where(requests.c.job_id == job_id).values(seconds=requests.c.seconds + seconds / answered)
    )
    conn.execute(update(jobs).where(jobs.c.id == job_id).values(status="done", seconds=seconds))
    return int(answered)

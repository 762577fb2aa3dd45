"""Answers a request at once from what is stored, and queues what is left to collect in a run that others may share."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from time import perf_counter
from typing import Any

from sqlalchemy import Connection, Engine, Row, Select, exists, func, insert, select, update

from intel_pipeline import clock
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.notify import inbox
from intel_pipeline.research.brief import brief_for
from intel_pipeline.research.evidence import related_signals
from intel_pipeline.research.gaps import plan_collection
from intel_pipeline.research.scope import LIFETIMES, SCOPE_AS_JSON, Scope, read_question
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.research import research_briefs as briefs
from intel_pipeline.store.tables.research import research_jobs as jobs
from intel_pipeline.store.tables.research import research_requests as requests

USUAL_SECONDS = 60.0
PRIORITIES = {"low": 0, "normal": 1, "high": 2}


class OverCap(UserError):
    """The requester has started as many runs today as one person may."""


@dataclass(frozen=True)
class Ticket:
    """A request as it stands. `position` is 0 outside the queue. A run replaces the brief when it ends."""

    id: int
    question: str
    requester: str
    status: str
    from_cache: bool
    position: int
    expected_wait_seconds: int
    created_at: datetime
    markdown: str | None
    html: str | None
    signal_ids: list[str]
    related: list[dict[str, Any]] = field(default_factory=list)
    buyer_id: str | None = None  # Where the asker chose the buyer by its id.


def submit(db: Engine, question: str, requester: str, priority: str = "normal", buyer_id: str | None = None) -> Ticket:
    question, started = " ".join(question.split()), perf_counter()
    with db.connect() as conn:
        scope = read_question(conn, question, clock.today(), buyer_id)
        lacks, notes = _lacks_collection(conn, scope), []
        if lacks and (reason := why_all_stopped(conn)):
            lacks, notes = False, [f"Only stored signals were searched: {reason}."]
    brief_id, from_cache = brief_for(db, question, scope, requester, notes)
    try:
        request_id = _record(
            db, question, requester, scope, brief_id, from_cache, PRIORITIES[priority] if lacks else None
        )
    except OverCap as cap:
        brief_id, from_cache = brief_for(db, question, scope, requester, [f"Nothing new was collected: {cap}"])
        request_id = _record(db, question, requester, scope, brief_id, from_cache, None)
    with db.begin() as conn:
        spent = requests.c.seconds + perf_counter() - started
        conn.execute(update(requests).where(requests.c.id == request_id).values(seconds=spent))
        return get_ticket(conn, request_id)


def lock_subject(conn: Connection, subject_key: str) -> None:
    lock_transaction(conn, f"research {subject_key}")


def tell(conn: Connection, request: Row, news: str) -> None:
    link = settings_of(conn).console_link(f"/research/{request.id}")
    inbox.notify(conn, f"research:{request.id}", f"{news}: {request.question}", link, user=request.requester)


def get_ticket(conn: Connection, request_id: int) -> Ticket:
    row = conn.execute(
        _requests().add_columns(*briefs.c["markdown", "html", "signal_ids"]).where(requests.c.id == request_id)
    ).first()
    if row is None:
        raise NotFound(f"There is no research request {request_id}.")
    waiting = [job.id for job in conn.execute(jobs_in("queued"))]
    position = waiting.index(row.job_id) + 1 if row.job_id in waiting else 0
    recent = select(jobs.c.seconds).where(jobs.c.status == "done").order_by(jobs.c.id.desc()).limit(20).subquery()
    seconds = conn.scalar(select(func.avg(recent.c.seconds))) or USUAL_SECONDS
    is_over = row.status in ("done", "failed")
    wait = (
        0 if is_over else math.ceil(seconds * max(math.ceil(position / settings_of(conn).research_concurrency), 1)) + 15
    )
    scope = SCOPE_AS_JSON.validate_python(row.scope)
    facts = (row.id, row.question, row.requester, row.status, row.from_cache, position, wait, row.created_at)
    return Ticket(
        *facts, row.markdown, row.html, row.signal_ids or [], related_signals(conn, scope), scope.chosen_buyer_id
    )


def list_requests(conn: Connection, limit: int, offset: int = 0) -> list[dict[str, Any]]:
    rows = conn.execute(_requests().order_by(requests.c.id.desc()).limit(limit).offset(offset)).mappings()
    return [
        {name: row[name] for name in ("id", "question", "requester", "status", "from_cache", "created_at")}
        for row in rows
    ]


def count_requests(conn: Connection) -> int:
    return conn.execute(select(func.count()).select_from(requests)).scalar_one()


def jobs_in(*statuses: str) -> Select:
    return select(jobs).where(jobs.c.status.in_(statuses)).order_by(jobs.c.priority.desc(), jobs.c.id)


def usage(conn: Connection, since: datetime) -> list[dict[str, Any]]:
    """Requests, cache hits and compute time of each requester. Their tokens are in the LLM's call log."""
    totals = (
        func.count().label("requests"),
        func.count().filter(requests.c.from_cache).label("cache_hits"),
        func.sum(requests.c.seconds).label("seconds"),
    )
    query = select(requests.c.requester, *totals).where(requests.c.created_at >= since).group_by(requests.c.requester)
    return [dict(row) for row in conn.execute(query.order_by(requests.c.requester)).mappings()]


def _requests() -> Select:
    status = func.coalesce(jobs.c.status, "done").label("status")
    return select(requests, status).select_from(requests.outerjoin(jobs).outerjoin(briefs))


def _lacks_collection(conn: Connection, scope: Scope) -> bool:
    """Today is never wholly read, so a recent run for the same subject stands for a while."""
    since = clock.now() - LIFETIMES[scope.kind]
    last_needed = min(scope.last_day, since.date())
    covers = (jobs.c.first_day <= scope.first_day) & (jobs.c.last_day >= last_needed)
    is_recent = (jobs.c.subject_key == scope.subject_key) & (jobs.c.status == "done") & (jobs.c.started_at > since)
    if conn.scalar(select(exists().where(is_recent, covers))):
        return False
    return bool(plan_collection(conn, scope, (scope.first_day, scope.last_day)))


def _record(
    db: Engine, question: str, requester: str, scope: Scope, brief_id: int, from_cache: bool, priority: int | None
) -> int:
    """With a priority, the request also joins or starts a run."""
    with db.begin() as conn:
        lock_subject(conn, scope.subject_key)
        values = {
            "job_id": None if priority is None else _job_for(conn, scope, requester, priority),
            "brief_id": brief_id,
            "from_cache": from_cache and priority is None,
            "scope": SCOPE_AS_JSON.dump_python(scope, mode="json"),
        }
        new = insert(requests).values(question=question, requester=requester, **values)
        request = conn.execute(new.returning(requests)).one()
        if priority is None:
            tell(conn, request, "Your research is ready")
    return int(request.id)


def _job_for(conn: Connection, scope: Scope, requester: str, priority: int) -> int:
    """A waiting run widens its period to take the request in. One under way takes it if it covers it."""
    overlaps = (jobs.c.status == "queued") & (jobs.c.first_day <= scope.last_day) & (jobs.c.last_day >= scope.first_day)
    covers = (jobs.c.status == "running") & (jobs.c.first_day <= scope.first_day) & (jobs.c.last_day >= scope.last_day)
    if shared := conn.scalar(
        select(func.min(jobs.c.id)).where(jobs.c.subject_key == scope.subject_key, overlaps | covers)
    ):
        widened = {
            "first_day": func.least(jobs.c.first_day, scope.first_day),
            "last_day": func.greatest(jobs.c.last_day, scope.last_day),
        }
        conn.execute(
            update(jobs).where(jobs.c.id == shared).values(priority=func.greatest(jobs.c.priority, priority), **widened)
        )
        return int(shared)
    lock_transaction(conn, f"researcher {requester}")
    cap = settings_of(conn).research_daily_cap
    today = select(func.count()).where(
        jobs.c.opened_by == requester, jobs.c.created_at >= clock.day_start(clock.today())
    )
    if conn.execute(today).scalar_one() >= cap:
        raise OverCap(
            f"{requester} has started {cap} research runs today, which is the cap (INTEL_RESEARCH_DAILY_CAP)."
        )
    new = {"subject_key": scope.subject_key, "first_day": scope.first_day, "last_day": scope.last_day}
    return int(
        conn.execute(
            insert(jobs).values(priority=priority, opened_by=requester, **new).returning(jobs.c.id)
        ).scalar_one()
    )

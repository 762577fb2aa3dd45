"""Takes requests: from the cache where it can, else into a run that they may share."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Engine, Row, Select, func, insert, select, update

from intel_pipeline import clock
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.notify import inbox
from intel_pipeline.research.evidence import related_signals
from intel_pipeline.research.scope import SCOPE_AS_JSON, Scope, read_question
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
    """A request as it stands. `position` is 0 once it has left the queue."""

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


def submit(db: Engine, question: str, requester: str, priority: str = "normal") -> Ticket:
    question = " ".join(question.split())
    with db.begin() as conn:
        scope = read_question(conn, question, clock.today())
        lock_subject(conn, scope.subject_key)
        fresh = select(func.max(briefs.c.id)).where(briefs.c.scope_key == scope.key, briefs.c.fresh_until > clock.now())
        brief_id = conn.scalar(fresh)
        job_id = None if brief_id else _job_for(conn, scope, requester, PRIORITIES[priority])
        values = {
            "job_id": job_id,
            "brief_id": brief_id,
            "from_cache": bool(brief_id),
            "scope": SCOPE_AS_JSON.dump_python(scope, mode="json"),
        }
        request = conn.execute(
            insert(requests).values(question=question, requester=requester, **values).returning(requests)
        ).one()
        if brief_id:
            tell(conn, request, "Your research is ready")
    with db.connect() as conn:
        return get_ticket(conn, request.id)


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
    related = related_signals(conn, SCOPE_AS_JSON.validate_python(row.scope))
    facts = (row.id, row.question, row.requester, row.status, row.from_cache, position, wait, row.created_at)
    return Ticket(*facts, row.markdown, row.html, row.signal_ids or [], related)


def list_requests(conn: Connection, limit: int, offset: int = 0) -> list[dict[str, Any]]:
    rows = conn.execute(_requests().order_by(requests.c.id.desc()).limit(limit).offset(offset)).mappings()
    return [
        {name: row[name] for name in ("id", "question", "requester", "status", "from_cache", "created_at")}
        for row in rows
    ]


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

"""The queue of requests to relearn a source: durable, one at a time for each source, with a cooldown."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, Row, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.sources.registry import get_source
from intel_pipeline.store.tables.health import relearn_requests

COOLDOWN = timedelta(hours=6)
AUTOMATIC = "self-healing"

_request = relearn_requests.c
_IS_WAITING = _request.outcome.is_(None)


def request_relearn(conn: Connection, slug: str, by: str) -> int:
    """A person's request, which skips the cooldown. It joins a request that is waiting already."""
    get_source(conn, slug)
    who = {"requested_by": by, "is_manual": True}
    statement = insert(relearn_requests).values(source=slug, requested_at=clock.now(), **who)
    upsert = statement.on_conflict_do_update(index_elements=["source"], index_where=_IS_WAITING, set_=who)
    return int(conn.execute(upsert.returning(_request.id)).scalar_one())


def may_request(conn: Connection, slug: str, fault_at: datetime | None = None) -> bool:
    """False within the cooldown, while a request waits, or if the source was relearned after the fault."""
    latest = latest_request(conn, slug)
    if latest is None:
        return True
    is_recent = clock.now() - latest.requested_at < COOLDOWN or (fault_at and fault_at < latest.requested_at)
    return latest.outcome is not None and not is_recent


def request_automatically(conn: Connection, slug: str) -> bool:
    if not may_request(conn, slug):
        return False
    values = {"source": slug, "requested_by": AUTOMATIC, "is_manual": False, "requested_at": clock.now()}
    statement = insert(relearn_requests).values(values).on_conflict_do_nothing()
    return conn.scalar(statement.returning(_request.id)) is not None


def waiting_requests(conn: Connection, include_automatic: bool) -> list[int]:
    query = select(_request.id).where(_IS_WAITING).order_by(_request.id)
    return list(conn.scalars(query if include_automatic else query.where(_request.is_manual)))


def finish(conn: Connection, request_id: int, outcome: str, detail: str) -> None:
    finished = {"outcome": outcome, "detail": detail, "finished_at": clock.now()}
    conn.execute(update(relearn_requests).where(_request.id == request_id).values(finished))


def outcome_of(conn: Connection, request_id: int) -> Row:
    return conn.execute(select(relearn_requests).where(_request.id == request_id)).one()


def latest_request(conn: Connection, slug: str) -> Row | None:
    return conn.execute(select(relearn_requests).where(_request.source == slug).order_by(_request.id.desc())).first()

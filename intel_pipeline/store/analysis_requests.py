"""Changes that wait for an analysis. A sensor starts one for all that wait."""

from datetime import date, datetime

from sqlalchemy import Connection, Row, func, insert, select, update

from intel_pipeline.store.tables.decisions import analysis_requests
from intel_pipeline.store.tables.insights import analyses

ANALYSIS_FOLLOWS = "Insights and leads follow with the next analysis, which has been requested."

_REQUEST = analysis_requests.c


def request_analysis(conn: Connection, reason: str) -> None:
    """Call it in the change's own transaction, or after it. `reason` is a noun phrase: "a corrected category"."""
    conn.execute(insert(analysis_requests).values(reason=reason))


def waiting_requests(conn: Connection) -> list[Row]:
    """Oldest first. A request waits until an analysis that began after it has ended."""
    return list(conn.execute(select(analysis_requests).where(_REQUEST.status != "served").order_by(_REQUEST.id)))


def analysis_owed_since(conn: Connection, day: date | None = None) -> datetime | None:
    """When one was last requested, if that was after the analysis of `day`, by default the newest."""
    newest = select(analyses.c.analyzed_at).where(analyses.c.day <= (day or date.max)).order_by(analyses.c.day.desc())
    is_later = _REQUEST.requested_at > newest.limit(1).scalar_subquery()
    return conn.scalar(select(func.max(_REQUEST.requested_at)).where(is_later))


def take_requests(conn: Connection, day: date) -> None:
    """The analysis of `day` begins to read."""
    _move_on(conn, day, "waiting", "taken")


def serve_requests(conn: Connection, day: date) -> None:
    """The analysis of `day` has ended."""
    _move_on(conn, day, "taken", "served")


def _move_on(conn: Connection, day: date, status: str, to: str) -> None:
    # Pages show the newest day, so the analysis of an earlier one serves nobody.
    is_newest = ~select(analyses.c.day).where(analyses.c.day > day).exists()
    conn.execute(update(analysis_requests).where(_REQUEST.status == status, is_newest).values(status=to))

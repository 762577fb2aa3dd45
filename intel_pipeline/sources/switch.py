"""Whether a request may leave. It is asked anew before each one, so a pause also stops runs that are under way."""

from sqlalchemy import Connection, select

from intel_pipeline.records import Source
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.sources import sources

_ALL_PAUSED = "all_sources_paused"
# A disabled source is not collected, but it may be probed and relearned.
_SILENT_STATUSES = ("paused", "blocked")


def why_stopped(conn: Connection, source: Source) -> str | None:
    """Why no request may go out for this source, which need not be in the registry yet."""
    if reason := why_all_stopped(conn):
        return reason
    stored = conn.execute(select(sources.c.status, sources.c.status_reason).where(sources.c.slug == source.slug))
    status, reason = stored.first() or (source.status, source.status_reason)
    return describe_status(status, reason) if status in _SILENT_STATUSES else None


def why_all_stopped(conn: Connection) -> str | None:
    if not settings_of(conn).collecting:
        return "collection is switched off (set INTEL_COLLECTION_ENABLED=true to switch it on)"
    if reason := get_state(conn, _ALL_PAUSED):
        return f"all sources are paused: {reason}"
    return None


def pause_all(conn: Connection, reason: str) -> None:
    set_state(conn, _ALL_PAUSED, reason)


def resume_all(conn: Connection) -> None:
    """Sources that were paused one by one stay paused."""
    set_state(conn, _ALL_PAUSED, "")


def describe_status(status: str, reason: str | None) -> str:
    words = "needs credentials" if status == "needs_credentials" else f"is {status}"
    return f"the source {words}: {reason}" if reason else f"the source {words}"

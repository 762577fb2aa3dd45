"""Whether a request may leave. It is asked anew before each one, so a pause also stops runs that are under way."""

from sqlalchemy import Connection, bindparam, select

from intel_pipeline.records import Source
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.home import home_state
from intel_pipeline.store.tables.sources import sources

_ALL_PAUSED = "all_sources_paused"
# A disabled source is not collected, but it may be probed and relearned.
_SILENT_STATUSES = ("paused", "blocked", "removed")
_THE_SOURCE = sources.c.slug == bindparam("slug")
_SWITCHES = select(
    select(home_state.c.value).where(home_state.c.key == _ALL_PAUSED).label("all_paused"),
    select(sources.c.status).where(_THE_SOURCE).label("status"),
    select(sources.c.status_reason).where(_THE_SOURCE).label("status_reason"),
)


def why_stopped(conn: Connection, source: Source) -> str | None:
    """Why no request may go out for this source, which need not be in the registry yet."""
    stored = conn.execute(_SWITCHES, {"slug": source.slug}).one()
    if reason := _why_all_stopped(conn, stored.all_paused):
        return reason
    status, reason = (stored.status, stored.status_reason) if stored.status else (source.status, source.status_reason)
    return describe_status(status, reason) if status in _SILENT_STATUSES else None


def why_all_stopped(conn: Connection) -> str | None:
    return _why_all_stopped(conn, get_state(conn, _ALL_PAUSED))


def _why_all_stopped(conn: Connection, all_paused: str | None) -> str | None:
    if not settings_of(conn).collecting:
        return "collection is switched off (set INTEL_COLLECTION_ENABLED=true to switch it on)"
    return f"all sources are paused: {all_paused}" if all_paused else None


def pause_all(conn: Connection, reason: str) -> None:
    set_state(conn, _ALL_PAUSED, reason)


def resume_all(conn: Connection) -> None:
    """Sources that were paused one by one stay paused."""
    set_state(conn, _ALL_PAUSED, "")


def describe_status(status: str, reason: str | None) -> str:
    words = "needs credentials" if status == "needs_credentials" else f"is {status}"
    return f"the source {words}: {reason}" if reason else f"the source {words}"

"""Whether the daemon runs, for processes that do not load Dagster."""

from datetime import datetime, timedelta

from sqlalchemy import Connection

from intel_pipeline import clock
from intel_pipeline.store.state import get_state, set_state

SILENT_AFTER = timedelta(minutes=3)
_SEEN = "daemon_seen_at"


def note_daemon_alive(conn: Connection) -> None:
    set_state(conn, _SEEN, clock.now().isoformat())


def why_daemon_stopped(conn: Connection) -> str | None:
    stored = get_state(conn, _SEEN)
    if stored is None:
        return "the daemon has not started (`intel up` starts it)"
    seen = datetime.fromisoformat(stored)
    if clock.now() - seen > SILENT_AFTER:
        return f"the daemon has been silent since {seen.day} {seen:%b, %H:%M %Z} (`intel up` starts it)"
    return None

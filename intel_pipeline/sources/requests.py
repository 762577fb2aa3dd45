"""The sources that a person asked to collect now. A request waits until a collection has ended after it."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import is_fetched
from intel_pipeline.sources.platforms import platform_loads, platform_of
from intel_pipeline.sources.registry import get_source, list_sources
from intel_pipeline.sources.switch import describe_status, why_all_stopped
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.sources import collections

KEPT_FOR = timedelta(days=1)  # By then the night has collected it.
_REQUESTS = "collection_requests"


def request_collection(conn: Connection, slug: str | None = None) -> int:
    """Asks for one source, or for all that are active, and returns how many. One run serves all who ask."""
    if reason := why_all_stopped(conn):
        raise UserError(f"Nothing can be collected: {reason}.")
    wanted = [_collectable(get_source(conn, slug))] if slug else _all_at_once(conn)
    if not wanted:
        raise UserError("No source can be collected now. Add one, resume one, or follow a government.")
    conn.execute(select(func.pg_advisory_xact_lock(func.hashtext(_REQUESTS))))
    asked = waiting_collections(conn) | dict.fromkeys((source.slug for source in wanted), clock.now())
    set_state(conn, _REQUESTS, {slug: at.isoformat() for slug, at in asked.items()})
    return len(wanted)


def waiting_collections(conn: Connection) -> dict[str, datetime]:
    """By slug, when each was asked for."""
    oldest = clock.now() - KEPT_FOR
    asked = {slug: datetime.fromisoformat(at) for slug, at in get_state(conn, _REQUESTS, {}).items()}
    asked = {slug: at for slug, at in asked.items() if at > oldest}
    if not asked:
        return {}
    last_ended = select(collections.c.source, func.max(collections.c.finished_at)).group_by(collections.c.source)
    ended = dict(conn.execute(last_ended.where(collections.c.day >= oldest.date())).all())
    return {slug: at for slug, at in asked.items() if (ended.get(slug) or oldest) < at}


def _collectable(source: Source) -> Source:
    if source.status != "active":
        raise UserError(f"{source.slug} cannot be collected: {describe_status(source.status, source.status_reason)}.")
    if not is_fetched(source):
        raise UserError(f"{source.slug} cannot be collected: its records come by import.")
    return source


def _all_at_once(conn: Connection) -> list[Source]:
    """A platform that is spread over several nights keeps its turns."""
    spread = {name for name, load in platform_loads(conn).items() if load.nights > 1}
    return [one for one in list_sources(conn, "active") if is_fetched(one) and platform_of(one) not in spread]

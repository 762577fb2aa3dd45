"""Searches a source's past years for each of its keywords, once."""

import logging
from datetime import timedelta

from sqlalchemy import Connection, Engine, delete, insert, select

from intel_pipeline import clock
from intel_pipeline.records import Source
from intel_pipeline.sources.client import FetchError, PoliteClient, Stopped, Throttled
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.messages import Window, WrongShape
from intel_pipeline.sources.result import CollectResult
from intel_pipeline.sources.staging import stage_rows
from intel_pipeline.sources.trial import Walk
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.attachments import history_searches

log = logging.getLogger(__name__)

HISTORY = timedelta(days=5 * 365)  # Most contracts come up again within it.
MOST_REQUESTS = 10
MOST_ATTEMPTS = 4


def search_history(db: Engine, source: Source, result: CollectResult, patient: bool = True) -> None:
    """Stages the finds for today, marked with their keyword. A search that fails costs only itself."""
    connector = connector_for(source)
    if not (source.keywords and connector.searches_history()):
        return
    with db.connect() as conn:
        due = _due(conn, source)
    with PoliteClient(db, source, patient) as client:
        for keyword, attempts in due.items():
            try:
                _search(db, connector, client, keyword, attempts + 1, result)
            except (Stopped, Throttled):
                break
            except (FetchError, WrongShape) as error:
                then = "a later day tries again" if attempts + 1 < MOST_ATTEMPTS else "it is given up"
                reason = settings_of(db).scrub(f"{error}; {then}")
                log.warning("%s: the search of its history for %r failed: %s", source.slug, keyword, reason)
                with db.begin() as conn:
                    _note(conn, source, keyword, attempts + 1, "failed", reason)
                result.history_searches_failed += 1
        result.requests_sent += client.requests_sent


def _due(conn: Connection, source: Source) -> dict[str, int]:
    """The keywords that wait, each with its attempts so far."""
    due = dict.fromkeys(source.keywords, 0)
    for search in conn.execute(select(history_searches).where(history_searches.c.source == source.slug)):
        has_rested = search.tried_at < clock.day_start(clock.today())
        if search.keyword in due and search.status == "failed" and search.attempts < MOST_ATTEMPTS and has_rested:
            due[search.keyword] = search.attempts
        else:
            due.pop(search.keyword, None)
    return due


def _search(
    db: Engine, connector: Connector, client: PoliteClient, keyword: str, attempts: int, result: CollectResult
) -> None:
    end = clock.day_end(clock.today())
    walk = Walk(connector, client, Window(end - HISTORY, end, keyword), MOST_REQUESTS)
    rows = list(walk.rows())
    reason = None if walk.reached_end else f"only its first {MOST_REQUESTS} pages were read"
    if reason:
        log.warning("%s: of the search of its history for %r, %s", connector.source.slug, keyword, reason)
    with db.begin() as conn:
        result.found_in_history += stage_rows(conn, connector, rows, clock.today(), via_keyword=keyword).records
        _note(conn, connector.source, keyword, attempts, "read", reason)
    result.history_searches += 1


def _note(conn: Connection, source: Source, keyword: str, attempts: int, status: str, reason: str | None) -> None:
    conn.execute(delete(history_searches).filter_by(source=source.slug, keyword=keyword))
    values = {"status": status, "reason": reason, "attempts": attempts, "tried_at": clock.now()}
    conn.execute(insert(history_searches).values(source=source.slug, keyword=keyword, **values))

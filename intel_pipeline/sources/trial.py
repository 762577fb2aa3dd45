"""A source's health check: a few requests and the first notices, with nothing stored."""

from collections import deque
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.client import FetchError, PoliteClient
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.crawl import requests_after, rows_until_cut
from intel_pipeline.sources.messages import Window, WrongShape
from intel_pipeline.sources.registry import FILE_CONNECTOR
from intel_pipeline.sources.result import CollectionFailed
from intel_pipeline.sources.staging import read_notice, reason_for

MAX_REQUESTS = 8
LEAST_DAYS = 14


def try_source(db: Engine, source: Source, limit: int = 10, since: date | None = None) -> list[RawNotice]:
    """Up to `limit` recent notices. An empty list means that the source answered properly, with nothing recent."""
    if source.connector == FILE_CONNECTOR or not source.url:
        raise CollectionFailed(f"{source.slug}: the source has no URL: its notices come in by `intel import`")
    connector = connector_for(source)
    unreadable: list[str] = []
    try:
        with PoliteClient(db, source, patient=False) as client:
            notices = list(islice(_notices(connector, _first_rows(connector, client, since), unreadable), limit))
    except (FetchError, WrongShape) as error:
        raise CollectionFailed(f"{source.slug}: {error}") from None
    if unreadable and not notices:
        raise CollectionFailed(f"{source.slug}: none of {len(unreadable)} rows could be read: {unreadable[0]}")
    return notices


def _notices(connector: Connector, rows: Iterator[Row], unreadable: list[str]) -> Iterator[RawNotice]:
    for row in rows:
        try:
            notice = read_notice(connector, row)
        except Exception as error:
            unreadable.append(reason_for(error))
            continue
        if notice:
            yield notice


def _first_rows(connector: Connector, client: PoliteClient, since: date | None) -> Iterator[Row]:
    end = clock.day_end(clock.today())
    keyword = next(iter(connector.source.keywords), None) if connector.searches_by_keyword else None
    start = (
        clock.day_start(since) if since else end - timedelta(days=max(LEAST_DAYS, connector.first_lookback_days) + 1)
    )
    window = Window(start, end, keyword)
    waiting = deque(connector.first_requests(window))
    sent, rows_found, detail_failures = 0, 0, []
    while waiting and sent < MAX_REQUESTS:
        request = waiting.popleft()
        rows = list(connector.rows_without_detail(request)) if request.detail else []
        yield from rows
        if rows:
            continue
        sent += 1
        try:
            reply = client.fetch(request)
            with reply.body:
                for row in rows_until_cut(connector, window, reply, []):
                    rows_found += 1
                    yield row
                following = requests_after(connector, window, reply, [])
        except (FetchError, WrongShape) as error:
            if not request.detail:
                raise
            detail_failures.append(error)
            continue
        # Detail pages first: on many platforms only they hold records.
        waiting.extendleft(reversed(sorted(following, key=lambda request: not request.detail)))
    if detail_failures and not rows_found:
        raise detail_failures[0]

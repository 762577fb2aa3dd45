"""A source's health check: a few requests and the first notices, with nothing stored."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.client import FetchError, PoliteClient
from intel_pipeline.sources.connectors import connector_for, is_fetched
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.crawl import requests_after, rows_until_cut
from intel_pipeline.sources.messages import Window, WrongShape
from intel_pipeline.sources.result import CollectionFailed
from intel_pipeline.sources.staging import read_notice, reason_for

MAX_REQUESTS = 8
LEAST_DAYS = 14


def try_source(db: Engine, source: Source, limit: int = 10, since: date | None = None) -> list[RawNotice]:
    """Up to `limit` recent notices. An empty list means that the source answered properly, with nothing recent."""
    if not is_fetched(source):
        raise CollectionFailed(f"{source.slug}: the source has no URL: its notices come in by `intel import`")
    connector = connector_for(source)
    unreadable: list[str] = []
    try:
        with PoliteClient(db, source, patient=False) as client:
            notices = list(
                islice(readable_notices(connector, _first_rows(connector, client, since), unreadable), limit)
            )
    except (FetchError, WrongShape) as error:
        raise CollectionFailed(f"{source.slug}: {error}") from None
    if unreadable and not notices:
        raise CollectionFailed(f"{source.slug}: none of {len(unreadable)} rows could be read: {unreadable[0]}")
    return notices


def readable_notices(connector: Connector, rows: Iterator[Row], unreadable: list[str]) -> Iterator[RawNotice]:
    for row in rows:
        try:
            notice = read_notice(connector, row)
        except Exception as error:
            unreadable.append(reason_for(error))
            continue
        if notice:
            yield notice


def _first_rows(connector: Connector, client: PoliteClient, since: date | None) -> Iterator[Row]:
    return Walk(connector, client, recent_window(connector, since), MAX_REQUESTS).rows()


def recent_window(connector: Connector, since: date | None = None) -> Window:
    end = clock.day_end(clock.today())
    start = (
        clock.day_start(since) if since else end - timedelta(days=max(LEAST_DAYS, connector.first_lookback_days) + 1)
    )
    return Window(start, end)


@dataclass
class Walk:
    """A short crawl with no checkpoint. Without details, what a list says of a record is enough."""

    connector: Connector
    client: PoliteClient
    window: Window
    most_requests: int
    with_details: bool = False
    reached_end: bool = False

    def rows(self) -> Iterator[Row]:
        waiting = deque(self.connector.first_requests(self.window))
        sent, rows_found, gaps, detail_failures = 0, 0, list[str](), []
        while waiting and sent < self.most_requests:
            request = waiting.popleft()
            listed = list(self.connector.rows_without_detail(request)) if request.detail else []
            if listed and not self.with_details:
                yield from listed
                continue
            sent += 1
            try:
                reply = self.client.fetch(request)
                with reply.body:
                    for row in rows_until_cut(self.connector, self.window, reply, gaps):
                        rows_found += 1
                        yield row
                    following = requests_after(self.connector, self.window, reply, gaps)
            except (FetchError, WrongShape) as error:
                if not request.detail:
                    raise
                yield from listed
                detail_failures += [] if listed else [error]
                continue
            # Detail pages first: on many platforms only they hold records.
            waiting.extendleft(sorted(following, key=lambda request: not request.detail)[::-1])
        if detail_failures and not rows_found:
            raise detail_failures[0]
        self.reached_end = not (waiting or gaps or detail_failures)

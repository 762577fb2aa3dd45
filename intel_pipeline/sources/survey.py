"""Asks each source once, and says which work and why the others do not. No notice is stored."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from itertools import chain, islice
from urllib.parse import urlsplit

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.extraction.text import to_line
from intel_pipeline.records import Source
from intel_pipeline.sources.client import PoliteClient
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.crawl import requests_after, rows_until_cut
from intel_pipeline.sources.fetching import failures
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape
from intel_pipeline.sources.trial import readable_notices, recent_window
from intel_pipeline.store.database import settings_of

HOSTS_AT_ONCE = 8
LONGEST_WAIT_SECONDS = 30  # For a host that asked for a pause while another of its sources was tried.
_ROWS_READ = 10
_QUOTED_BYTES = 2000

_CAUSES: dict[type[Exception], str] = {
    failures.OutOfTime: "The server is too slow.",
    failures.Stopped: "Collection is paused or switched off.",
    failures.NeedsContact: "The service's terms demand a contact. Set INTEL_CONTACT to an e-mail address.",
    failures.Barred: "robots.txt or the address guard bars it. Bring its notices in with `intel import`.",
    failures.Throttled: "The service wants fewer requests. Try again later.",
    failures.Unreachable: "No connection: this machine's network, a wrong address or a bad certificate.",
    failures.TooSlow: "The server is too slow. Try again later.",
    failures.Dropped: "The connection broke: a firewall, or a fault of the server.",
    failures.Refused: "The service refuses this source's address, key or options.",
    WrongShape: "The reply is not what the connector expects: a block page, or a changed format.",
    UserError: "A setting or an option of the source is missing or wrong.",
}
_CAUSES_BY_STATUS = {
    (401,): "A key is missing or wrong.",
    (403, 451): "The service refuses this client, or wants a key.",
    (404, 410): "The address has moved or is misspelt.",
    range(400, 500): "The service refuses the request as we write it: an option, or a fault of the connector.",
    range(500, 600): "The service is in trouble. Try again later.",
}


@dataclass(frozen=True)
class Finding:
    """`cause` is one of this module's sentences, or None if the source works. `reply` may quote the server."""

    source: Source
    request: str
    reply: str
    status: int | None = None
    cause: str | None = None


def survey(db: Engine, sources: Sequence[Source]) -> Iterator[Finding]:
    """Hosts are asked side by side, and one host's sources in turn. Findings come as their hosts finish."""
    by_host = defaultdict(list)
    for source in sources:
        by_host[urlsplit(source.url).netloc.lower()].append(source)
    pool = ThreadPoolExecutor(HOSTS_AT_ONCE)
    try:
        longest_first = sorted(by_host.values(), key=len, reverse=True)
        for asked in as_completed([pool.submit(_ask_in_turn, db, group) for group in longest_first]):
            yield from asked.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _ask_in_turn(db: Engine, sources: list[Source]) -> list[Finding]:
    return [_ask(db, source) for source in sources]


def _ask(db: Engine, source: Source) -> Finding:
    asked, reply = "", None
    try:
        connector = connector_for(source)
        window = recent_window(connector)
        if (request := next(iter(connector.first_requests(window)), None)) is None:
            return Finding(source, "", "it has nothing to ask for")
        asked = settings_of(db).scrub(
            f"{request.method} {request.full_url} {request.data or request.json or ''}".strip()
        )
        reply = _fetch(db, source, request)
        return Finding(source, asked, _read(connector, window, reply), reply.status)
    except SQLAlchemyError:
        raise
    except Exception as error:  # One connector's fault must not hide the other sources.
        reply = reply or getattr(error, "reply", None)
        status = reply.status if reply else 429 if isinstance(error, failures.Throttled) else None
        said = f"{error}{_opening(db, reply)}" if reply and reply.status < 300 else str(error)
        return Finding(
            source, asked, settings_of(db).scrub(" ".join(said.split())), status, _likely_cause(error, status)
        )
    finally:
        if reply:
            reply.body.close()


def _fetch(db: Engine, source: Source, request: Request) -> Reply:
    with PoliteClient(db, source, patient=False) as client:
        try:
            return client.fetch(request)
        except failures.Throttled as throttle:
            wait = (throttle.until - clock.now()).total_seconds()
            if client.requests_sent or wait > LONGEST_WAIT_SECONDS:
                raise
            time.sleep(max(wait, 0) + 1)
            return client.fetch(request)


def _read(connector: Connector, window: Window, reply: Reply) -> str:
    rows = list(islice(rows_until_cut(connector, window, reply, []), _ROWS_READ))
    details = [request for request in requests_after(connector, window, reply, []) if request.detail]
    rows += islice(chain.from_iterable(map(connector.rows_without_detail, details)), _ROWS_READ)
    unreadable: list[str] = []
    if notices := list(readable_notices(connector, iter(rows), unreadable)):
        return f"such as: {to_line(notices[0].title)[:80]}"
    if unreadable:
        raise WrongShape(f"none of {len(unreadable)} rows could be read: {unreadable[0]}")
    return f"leads to {len(details):,} further pages" if details else "its first page lists nothing recent"


def _opening(db: Engine, reply: Reply) -> str:
    words = to_line(reply.stream().read(_QUOTED_BYTES).decode(errors="replace"))
    return f" (HTTP {reply.status}: {re.sub(r'[^ -~]', '?', settings_of(db).scrub(words))[:150]})"


def _likely_cause(error: Exception, status: int | None) -> str:
    by_kind = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    by_status = (cause for statuses, cause in _CAUSES_BY_STATUS.items() if status in statuses)
    if isinstance(error, failures.FetchError):
        return next(chain(by_kind, by_status), "The site's robots.txt, a redirect or the reply's size stopped it.")
    return next(by_kind, "A fault of the connector.")

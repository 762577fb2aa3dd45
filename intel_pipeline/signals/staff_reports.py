"""Fetches and reads the attachments of agenda items that are relevant or watched."""

import logging
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import ColumnElement, Connection, Engine, Row, insert, or_, select, update

from intel_pipeline import clock
from intel_pipeline.extraction.pdf import UnreadablePdf, is_pdf, read_pdf
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.signals.known_names import KnownNames, load_known_names
from intel_pipeline.signals.normalise import Junk, clean
from intel_pipeline.signals.rederive import derive_again, mark_stale
from intel_pipeline.sources.client import Barred, FetchError, PoliteClient, Stopped, Throttled
from intel_pipeline.sources.connectors import connector_for, is_fetched
from intel_pipeline.sources.connectors.meetings import MeetingConnector
from intel_pipeline.sources.fetching.failures import TooLarge
from intel_pipeline.sources.hashing import storable
from intel_pipeline.sources.messages import Reply, Request, WrongShape
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.store.attachments import MOST_READ, VERSION_LINKS, as_links, tried, versions_with
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.erasure import load_eraser
from intel_pipeline.store.full_text import typed_phrase
from intel_pipeline.store.locks import advisory_lock, lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK
from intel_pipeline.store.tables.attachments import attachments
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import notice_versions, notices

log = logging.getLogger(__name__)

FIRST_PAGES = 20
RUN_SECONDS = 900
RETRY_AFTER = (timedelta(hours=1), timedelta(hours=6), timedelta(days=2))
PREVIEW_ROWS = 10
_OTHER_FORMAT = re.compile(r"(?i)\.(docx?|xlsx?|pptx?|csv|zip|jpe?g|png|gif|tiff?|mp[34])$")


class NotReadable(Exception):
    """Another try would give the same."""


@dataclass
class ReportsResult:
    read: int = 0
    left: int = 0  # Barred, too large, or no PDF.
    failed: int = 0
    preview: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Due:
    """A file of an item, or the list of its files."""

    request: Request
    item: Row
    attempts: int
    is_list: bool


def read_staff_reports(db: Engine, keywords: Sequence[str], spared: Iterable[str] = ()) -> ReportsResult:
    """`keywords` are the watchlist. What the run has no time for waits for the next."""
    result, ends = ReportsResult(), time.monotonic() + RUN_SECONDS
    with advisory_lock(db, "staff reports"):
        with db.connect() as conn:
            councils, known = list(_councils(conn, keywords)), load_known_names(conn, spared)
        for place, council in enumerate(councils):
            # An equal share of the time that is left, so that one council's backlog starves no other.
            now = time.monotonic()
            _read_council(db, council, keywords, known, now + (ends - now) / (len(councils) - place), result)
    return result


def has_due_attachments(conn: Connection, keywords: Sequence[str]) -> bool:
    return any(_due(conn, council, keywords) for council in _councils(conn, keywords))


def _councils(conn: Connection, keywords: Sequence[str]) -> Iterator[MeetingConnector]:
    """Those that have an item worth reading about."""
    worthy = select(notices.c.source).select_from(notice_versions.join(notices).outerjoin(labels))
    slugs = set() if why_all_stopped(conn) else set(conn.scalars(worthy.where(_is_worth_reading(keywords)).distinct()))
    for source in list_sources(conn, "active"):
        if source.slug in slugs and is_fetched(source):
            connector = connector_for(source)
            if isinstance(connector, MeetingConnector):
                yield connector


def _is_worth_reading(keywords: Sequence[str]) -> ColumnElement[bool]:
    words = notice_versions.c.words
    return or_(labels.c.relevant, *(words.op("@@")(typed_phrase(keyword)) for keyword in keywords))


def _due(conn: Connection, council: MeetingConnector, keywords: Sequence[str]) -> list[Due]:
    """The newest items' first."""
    version = notice_versions.c
    query = select(*version["notice_id", "title", "buyer"], notices.c.native_id, VERSION_LINKS.label("links"))
    query = query.select_from(notice_versions.join(notices).outerjoin(labels))
    query = query.where(notices.c.source == council.source.slug, _is_worth_reading(keywords))
    wanted: dict[str, tuple[Request, Row, bool]] = {}
    for item in conn.execute(query.order_by(version.id.desc())):
        if item.links is None and (request := council.attachment_list(item.native_id)):
            wanted.setdefault(request.url, (request, item, True))
        for url in as_links(item.links)[:MOST_READ]:
            wanted.setdefault(url, (Request(url), item, False))
    earlier = tried(conn, wanted)
    return [
        Due(request, item, earlier[url].attempts if url in earlier else 0, is_list)
        for url, (request, item, is_list) in wanted.items()
        if url not in earlier or _is_retried(earlier[url])
    ]


def _is_retried(file: Row) -> bool:
    has_tries_left = file.status == "failed" and file.attempts <= len(RETRY_AFTER)
    return bool(has_tries_left and clock.now() >= file.tried_at + RETRY_AFTER[max(file.attempts - 1, 0)])


def _read_council(
    db: Engine,
    council: MeetingConnector,
    keywords: Sequence[str],
    known: KnownNames,
    ends: float,
    result: ReportsResult,
) -> None:
    with PoliteClient(db, council.source, patient=False) as client:
        for _ in range(2):  # The lists of the first round give the files of the second.
            with db.connect() as conn:
                waiting = _due(conn, council, keywords)
            for due in waiting:
                if time.monotonic() > ends:
                    return
                # Counted beforehand, so that a file which kills the process is given up too.
                _note(db, due, status="failed", reason="reading it has not ended")
                try:
                    values = _outcome(db, council, client, due, known)
                except (Stopped, Throttled) as pause:
                    _note(db, due, status="failed", reason=str(pause), attempts=due.attempts)
                    return
                _note(db, due, **values)
                _count(result, due, values)
            if not any(due.is_list for due in waiting):
                return


def _outcome(
    db: Engine, council: MeetingConnector, client: PoliteClient, due: Due, known: KnownNames
) -> dict[str, Any]:
    try:
        if ending := _OTHER_FORMAT.search(urlsplit(due.request.url).path):
            raise NotReadable(f"only PDFs are read, and this is a {ending[0].lower()} file")
        reply = client.fetch(due.request)
        with reply.body:
            if due.is_list:
                return {"status": "read", "links": council.attachment_links(reply), "notice_id": due.item.notice_id}
            text = _text_of(reply)
    except (Stopped, Throttled):
        raise
    except (Barred, TooLarge, NotReadable) as error:
        return {"status": "left", "reason": str(error)}
    except (FetchError, WrongShape, UnreadablePdf, ValueError) as error:
        log.warning("%s: an attachment was not read: %s", council.source.slug, error)
        is_last = due.attempts >= len(RETRY_AFTER)
        return {"status": "failed", "reason": f"{error}; {'given up' if is_last else 'it will be tried again'}"}
    try:
        return {"status": "read", "text": _cleaned(db, council.source, due.item, text, known)}
    except Junk as error:
        return {"status": "left", "reason": str(error)}


def _text_of(reply: Reply) -> str:
    data = reply.content()
    if not is_pdf(data):
        # A server that is down for a while often answers with a page.
        raise WrongShape(f"expected a PDF, got {reply.content_type or 'something else'}")
    document = read_pdf(data, FIRST_PAGES)
    text = "".join(("\n" if line.starts_paragraph else " ") + line.text for line in document.standing_lines).strip()
    if not text:
        raise NotReadable(next(iter(document.unread_pages), "the PDF holds no text"))
    return text


def _cleaned(db: Engine, source: Source, item: Row, text: str, known: KnownNames) -> str:
    with db.connect() as conn:
        eraser = load_eraser(conn)
    notice = RawNotice(native_id=item.native_id, title=item.title, text=storable(text), buyer=item.buyer)
    return clean(notice, source, eraser, known).text


def _note(db: Engine, due: Due, **values: Any) -> None:
    """Stores how a try ended. A text and the facts that it gives commit together."""
    values = {"reason": None, "attempts": due.attempts + 1} | storable(values) | {"tried_at": clock.now()}
    this = attachments.c.url == due.request.url
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)  # Before any row's, as every writer takes them.
        if values["reason"]:
            values["reason"] = load_eraser(conn).text(settings_of(conn).scrub(values["reason"]))
        if not conn.execute(update(attachments).where(this).values(values)).rowcount:
            conn.execute(insert(attachments).values(url=due.request.url, **values))
        if values["status"] == "read":
            informed = conn.scalars(versions_with(attachments.c.url.in_(values.get("links", [due.request.url])))).all()
            mark_stale(conn, informed)
            derive_again(conn, informed)


def _count(result: ReportsResult, due: Due, values: dict[str, Any]) -> None:
    result.read += "text" in values
    result.left += values["status"] == "left"
    result.failed += values["status"] == "failed"
    if len(result.preview) < PREVIEW_ROWS:
        result.preview.append({"item": due.item.title, "address": due.request.url, "status": values["status"]})

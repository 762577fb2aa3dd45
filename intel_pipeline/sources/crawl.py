"""One page at a time. A page's rows, the requests it leads to and its place in the checkpoint commit together."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Engine, Row, insert, select

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.settings.switches import Switches
from intel_pipeline.sources import replies
from intel_pipeline.sources.checkpoint import Checkpoint, Step, options_key, request_key
from intel_pipeline.sources.client import FetchError, PoliteClient, Stopped, Throttled, Unreachable
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.hashing import digest, map_strings, storable
from intel_pipeline.sources.manners.addresses import same_host
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window, WrongShape
from intel_pipeline.sources.raw import store_body
from intel_pipeline.sources.reshaping import in_known_shape
from intel_pipeline.sources.result import CollectResult
from intel_pipeline.sources.staging import PREVIEW_ROWS, SHAPE_ERRORS, StagedCounts, read_rows, reason_for, stage_rows
from intel_pipeline.store.erasure import load_eraser
from intel_pipeline.store.tables.sources import fetches

SEEN_FOR = timedelta(hours=24)
GONE = (404, 410)
# This many malformed rows and no good one mean that the format has changed.
ROWS_THAT_CONDEMN_A_PAGE = 5


class Crawl:
    def __init__(
        self, db: Engine, connector: Connector, client: PoliteClient, checkpoint: Checkpoint, result: CollectResult
    ) -> None:
        self._db = db
        self._connector = connector
        self._client = client
        self._checkpoint = checkpoint
        self._result = result
        self._deduplicate = Switches().page_dedup_enabled

    def take(self, step: Step) -> None:
        """Raises FetchError or WrongShape if the crawl cannot go on. The step then stays in the checkpoint."""
        if self._known_detail(step):
            return
        reply = None
        try:
            file_covers = step.window.end if self._connector.full_file else None
            obtained = replies.obtain(self._db, self._client, step.request, file_covers)
            reply = obtained.reply
            self._read(step, obtained)
        except Stopped:
            raise
        except (FetchError, WrongShape) as error:
            reply = reply or getattr(error, "reply", None)
            host_is_out = isinstance(error, Throttled | Unreachable)
            fatal = not step.request.detail or (host_is_out and same_host(step.request.url, self._connector.source.url))
            with self._db.begin() as conn:
                records = 0 if fatal else self._do_without_detail(conn, step, error)
                self._log_failure(conn, step, reply, error, records)
            if fatal:
                raise
        finally:
            if reply:
                reply.body.close()
        self._result.pages += 1

    def _known_detail(self, step: Step) -> bool:
        if not (self._deduplicate and step.request.detail) or self._connector.details_change:
            return False
        with self._db.begin() as conn:
            earlier = self._last_parsed(conn, step)
            if earlier is None or earlier.fingerprint != self._fingerprint(step, earlier.raw_hash):
                return False
            self._log(conn, step, "unchanged", records=earlier.records)
            self._checkpoint.complete_step(conn, step, earlier.records)
        self._result.details_known += 1
        return True

    def _read(self, step: Step, obtained: replies.Obtained) -> None:
        reply, gaps = obtained.reply, list[str]()
        with self._db.begin() as conn:
            raw_hash = store_body(conn, reply.body)
            fingerprint = self._fingerprint(step, raw_hash)
            earlier = self._last_parsed(conn, step) if self._deduplicate else None
            if earlier and (earlier.fingerprint != fingerprint or clock.now() - earlier.fetched_at > SEEN_FOR):
                earlier = None
            counts = StagedCounts() if earlier else self._stage(conn, step, reply, raw_hash, gaps)
            following = requests_after(self._connector, step.window, reply, gaps)
            records = earlier.records if earlier else counts.records
            page_key = earlier.page_key if earlier else _page_key(counts, following)
            if page_key and not step.request.detail and self._checkpoint.repeats(conn, step, page_key):
                raise WrongShape("the server sent the same page twice, so paging does not advance")

            self._checkpoint.queue(conn, step.window, following, step.chain)
            self._checkpoint.complete_step(conn, step, records, page_key)
            for gap in gaps:
                self._checkpoint.note_gap(conn, gap)
            # An empty or partial reply is not shared: whoever asks again wants to see if the source has recovered.
            if (page_key or following or self._connector.full_file) and not gaps:
                replies.remember(conn, obtained, raw_hash)
            facts = {"records": records, "page_key": page_key, "fingerprint": None if gaps else fingerprint}
            self._log(conn, step, "unchanged" if earlier else "parsed", reply, raw_hash=raw_hash, **facts)
        self._count(counts)
        self._result.pages_unchanged += earlier is not None
        self._result.requests_shared += obtained.how == "shared"
        self._result.pages_not_modified += obtained.how == "not_modified"

    def _stage(self, conn: Connection, step: Step, reply: Reply, raw_hash: str, gaps: list[str]) -> StagedCounts:
        rows = rows_until_cut(self._connector, step.window, reply, gaps)
        counts = stage_rows(conn, self._connector, rows, self._checkpoint.day, raw_hash, step.window.keyword)
        if counts.set_aside >= ROWS_THAT_CONDEMN_A_PAGE and not counts.records + counts.skipped:
            raise WrongShape(f"none of the reply's {counts.set_aside} rows could be read: {counts.first_reason}")
        return counts

    def _do_without_detail(self, conn: Connection, step: Step, error: Exception) -> int:
        rows = list(self._connector.rows_without_detail(step.request))
        counts = stage_rows(conn, self._connector, rows, self._checkpoint.day, via_keyword=step.window.keyword)
        self._checkpoint.complete_step(conn, step, counts.records)
        if not rows and getattr(error, "status", None) not in GONE:
            self._checkpoint.note_gap(conn, f"{step.request.url} was not read: {error}")
        self._count(counts)
        self._result.details_failed += 1
        return counts.records

    def _count(self, counts: StagedCounts) -> None:
        self._result.set_aside += counts.set_aside
        self._result.preview = (self._result.preview + counts.preview)[:PREVIEW_ROWS]

    def _fingerprint(self, step: Step, raw_hash: str | None) -> str:
        cuts_by_date = type(self._connector).in_window is not Connector.in_window and not step.request.detail
        return digest(raw_hash, options_key(self._connector.source), step.window.to_json() if cuts_by_date else None)

    def _last_parsed(self, conn: Connection, step: Step) -> Row | None:
        """Only the newest counts: a page that changed and changed back is read again."""
        same = (fetches.c.source == self._checkpoint.slug) & (fetches.c.request_key == request_key(step.request))
        newest = select(fetches).where(same, fetches.c.outcome == "parsed").order_by(fetches.c.id.desc()).limit(1)
        return conn.execute(newest).first()

    def _log_failure(self, conn: Connection, step: Step, reply: Reply | None, error: Exception, records: int) -> None:
        outcome = "wrong_shape" if isinstance(error, WrongShape) else "failed"
        outcome = "throttled" if isinstance(error, Throttled) else outcome
        raw_hash = store_body(conn, reply.body) if reply else None
        self._log(conn, step, outcome, reply, raw_hash=raw_hash, error=str(error), records=records)

    def _log(self, conn: Connection, step: Step, outcome: str, reply: Reply | None = None, **facts: Any) -> None:
        values = {
            "url": reply.url if reply else step.request.full_url,
            "request": asdict(step.request),
            "request_key": request_key(step.request),
            "period": step.window.to_json(),
            "outcome": outcome,
            **({"http_status": reply.status, "content_type": reply.content_type} if reply else {}),
            **facts,
        }
        values = map_strings(values, load_eraser(conn).text)
        conn.execute(insert(fetches).values(source=self._checkpoint.slug, day=self._checkpoint.day, **storable(values)))


def rows_until_cut(connector: Connector, window: Window, reply: Reply, gaps: list[str]) -> Iterator[dict[str, Any]]:
    try:
        yield from read_rows(connector, reply, window)
    except CutShort as cut:
        gaps.append(str(cut))


def requests_after(connector: Connector, window: Window, reply: Reply, gaps: list[str]) -> list[Request]:
    following = []
    try:
        for request in connector.next_requests(window, in_known_shape(connector.source, reply)):
            following.append(request)
    except CutShort as cut:
        gaps.append(str(cut))
    except (*SHAPE_ERRORS, UserError) as error:
        raise WrongShape(f"the reply does not say how to go on ({reason_for(error)})") from error
    return following


def _page_key(counts: StagedCounts, following: list[Request]) -> str | None:
    details = [request_key(request) for request in following if request.detail]
    return digest(counts.ids_hash, details) if counts.records or details else None

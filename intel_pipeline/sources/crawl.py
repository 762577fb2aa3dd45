"""One page at a time. A page's rows, the requests it leads to and its place in the checkpoint commit together."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import timedelta
from itertools import takewhile
from typing import Any

from sqlalchemy import ColumnElement, Connection, Engine, Row, and_, cast, insert, select
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline import clock
from intel_pipeline.sources import replies
from intel_pipeline.sources.checkpoint import Checkpoint, Step, options_key, request_key
from intel_pipeline.sources.client import FetchError, PoliteClient, Stopped, Throttled, Unreachable
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.fetching.addresses import same_host
from intel_pipeline.sources.fetching.failures import Barred, Refused
from intel_pipeline.sources.hashing import digest, map_strings, storable
from intel_pipeline.sources.meeting_calendar import SWEEP, may_have_changed, meeting_days, meeting_of
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window, WrongShape
from intel_pipeline.sources.raw import store_body
from intel_pipeline.sources.reshaping import in_known_shape
from intel_pipeline.sources.result import CollectResult
from intel_pipeline.sources.skipping import page_name
from intel_pipeline.sources.staging import PREVIEW_ROWS, StagedCounts, read_rows, reason_for, stage_rows
from intel_pipeline.sources.swaps import why_held_back
from intel_pipeline.sources.withdrawals import stage_withdrawals
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.erasure import load_eraser
from intel_pipeline.store.tables.sources import fetches

SEEN_FOR = timedelta(hours=24)
GONE = (404, 410)
LONGEST_FORM_LOGGED = 4000  # Characters.
# This many malformed rows and no good one mean that the format has changed.
ROWS_THAT_CONDEMN_A_PAGE = 5
# A query is given up after this many bad pages in a row, and a run after this many bad lists.
BAD_PAGES_THAT_END_A_QUERY = 4
BAD_PAGES_THAT_END_A_RUN = 10


class PagingStalled(WrongShape):
    """The server ignores the page that is asked for."""


class Crawl:
    def __init__(
        self,
        db: Engine,
        connector: Connector,
        client: PoliteClient,
        checkpoint: Checkpoint,
        result: CollectResult,
        changes_only: bool = False,
    ) -> None:
        self._db = db
        self._connector = connector
        self._client = client
        self._checkpoint = checkpoint
        self._result = result
        self._deduplicate = settings_of(db).page_dedup_enabled
        self._changes_only = changes_only and self._deduplicate
        self._bad_in_a_row = 0
        self.first_error: Exception | None = None  # Of a list, not of a detail page.
        self.stalled: PagingStalled | None = None

    def take(self, step: Step) -> None:
        """A page that fails becomes a gap. Raises FetchError or WrongShape only if the whole source is out."""
        if self._known_detail(step):
            return
        reply = None
        try:
            file_covers = step.window.end if self._connector.full_file else None
            obtained = replies.obtain(self._db, self._client, step.request, file_covers)
            reply = obtained.reply
            self._read(step, obtained)
            self._bad_in_a_row = 0
        except Stopped:
            raise
        except (FetchError, WrongShape) as error:
            reply = reply or getattr(error, "reply", None)
            self._go_on_without(step, reply, error)
        finally:
            if reply:
                reply.body.close()
        self._result.pages += 1

    def _go_on_without(self, step: Step, reply: Reply | None, error: FetchError | WrongShape) -> None:
        own_host = same_host(step.request.url, self._connector.source.url)
        host_is_out = isinstance(error, Throttled | Unreachable) and own_host
        must_wait = host_is_out or (isinstance(error, Throttled) and not step.request.detail)
        with self._db.begin() as conn:
            records = 0
            if not must_wait:  # Otherwise the step stays in the checkpoint, and the next run starts with it.
                do_without = self._do_without_detail if step.request.detail else self._do_without_list
                records = do_without(conn, step, error)
            self._log_failure(conn, step, reply, error, records)
        if must_wait or self._bad_in_a_row >= BAD_PAGES_THAT_END_A_RUN:
            raise error

    def _do_without_list(self, conn: Connection, step: Step, error: Exception) -> int:
        before = self._checkpoint.pages_before(conn, step, BAD_PAGES_THAT_END_A_QUERY)
        unread = self._checkpoint.unread(conn)
        bad_before = len(list(takewhile(lambda page: page.id in unread, before)))
        self._checkpoint.complete_step(conn, step, 0)
        if bad_before and (_is_client_error(error) or isinstance(error, PagingStalled)):
            return 0  # The guess at a further page went past the last.
        self._bad_in_a_row += 1
        self.first_error = self.first_error or error
        if isinstance(error, PagingStalled):
            self.stalled = error

        # A query of which no page was read is more likely wrong than its pages are, so it gets one more try only.
        has_worked = bad_before < len(before)
        may_go_on = bad_before + 1 < (BAD_PAGES_THAT_END_A_QUERY if has_worked else 2)
        is_this_page = not isinstance(error, Refused | Barred | PagingStalled) and (
            not _is_client_error(error) or (has_worked and getattr(error, "status", None) in GONE)
        )
        following = None
        if may_go_on and is_this_page:
            following = self._connector.page_after(step.request, before[0].request if before else None)
        self._checkpoint.queue(conn, step.window, [following] if following else [], step.chain)
        lost = "was not read" if following else "was not read, nor any page after it"
        self._checkpoint.note_unread(conn, step, _gap(conn, step, lost, error))
        return 0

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
        seen_for = SWEEP if self._changes_only else SEEN_FOR
        with self._db.begin() as conn:
            raw_hash = store_body(conn, reply.body)
            fingerprint = self._fingerprint(step, raw_hash)
            earlier = self._last_parsed(conn, step, self._changes_only) if self._deduplicate else None
            is_stale = earlier and clock.now() - earlier.fetched_at > seen_for and not self._connector.slow_to_read
            if earlier and (earlier.fingerprint != fingerprint or is_stale):
                earlier = None
            counts = StagedCounts() if earlier else self._stage(conn, step, reply, raw_hash, gaps)
            following = requests_after(self._connector, step.window, reply, gaps)
            records = earlier.records if earlier else counts.records
            page_key = earlier.page_key if earlier else _page_key(counts, following)
            if page_key and not step.request.detail and self._checkpoint.repeats(conn, step, page_key):
                raise PagingStalled("the server sent the same page twice, so paging does not advance")

            known = self._known_agendas(conn, step, following) if self._changes_only else {}
            changed = [request for request in following if not known or request_key(request) not in known]
            self._checkpoint.queue(conn, step.window, changed, step.chain)
            self._checkpoint.complete_step(conn, step, records + sum(known.values()), page_key)
            if days := meeting_days(self._connector, in_known_shape(self._connector.source, reply)):
                self._checkpoint.note_meetings(conn, days, step.id)
            for gap in gaps:
                self._checkpoint.note_gap(conn, gap)
            # An empty or partial reply is not shared: whoever asks again wants to see if the source has recovered.
            if (page_key or following or self._connector.full_file or self._connector.slow_to_read) and not gaps:
                replies.remember(conn, obtained, raw_hash)
            # An agenda that goes on in another page or a PDF is never taken as known: that part may yet fail.
            is_whole = not gaps and not (following and meeting_of(step.request))
            facts = {"records": records, "page_key": page_key, "fingerprint": fingerprint if is_whole else None}
            self._log(conn, step, "unchanged" if earlier else "parsed", reply, raw_hash=raw_hash, **facts)
        self._count(counts)
        self._result.details_known += len(known)
        self._result.pages_unchanged += earlier is not None
        self._result.requests_shared += obtained.how == "shared"
        self._result.pages_not_modified += obtained.how == "not_modified"

    def _known_agendas(self, conn: Connection, step: Step, following: list[Request]) -> dict[str, int]:
        """The records of each agenda that need not be fetched again, by its request's key. They are logged as read."""
        agendas = {request_key(request): request for request in following if meeting_of(request)}
        if not agendas:
            return {}
        was_fetched = fetches.c.raw_hash.is_not(None) | (fetches.c.outcome != "unchanged")
        query = select(*fetches.c["request_key", "raw_hash", "fingerprint", "records", "fetched_at"]).where(
            self._recent(), fetches.c.request_key.in_(agendas), was_fetched
        )
        known, logged = {}, []
        for key, last in {row.request_key: row for row in conn.execute(query.order_by(fetches.c.id))}.items():
            agenda = replace(step, request=agendas[key])
            was_read = last.fingerprint == self._fingerprint(agenda, last.raw_hash)
            if was_read and not may_have_changed(agenda.request, last.fetched_at, clock.now()):
                known[key] = last.records
                logged.append(self._entry(conn, agenda, "unchanged", records=last.records))
        if logged:
            conn.execute(insert(fetches), logged)
        return known

    def _recent(self) -> ColumnElement[bool]:
        return (fetches.c.source == self._checkpoint.slug) & (fetches.c.day >= clock.today() - SWEEP)

    def _stage(self, conn: Connection, step: Step, reply: Reply, raw_hash: str, gaps: list[str]) -> StagedCounts:
        rows = rows_until_cut(self._connector, step.window, reply, gaps)
        counts = stage_rows(conn, self._connector, rows, self._checkpoint.day, raw_hash, step.window.keyword)
        if counts.set_aside >= ROWS_THAT_CONDEMN_A_PAGE and not counts.records + counts.skipped:
            raise WrongShape(f"none of the reply's {counts.set_aside} rows could be read: {counts.first_reason}")
        if reason := why_held_back(conn, self._connector.source, reply):
            raise WrongShape(reason)
        stage_withdrawals(conn, self._connector, reply, self._checkpoint.day, raw_hash)
        return counts

    def _do_without_detail(self, conn: Connection, step: Step, error: Exception) -> int:
        if isinstance(error, Barred) and (others := self._connector.instead_of(step.request)):
            self._checkpoint.queue(conn, step.window, others, step.chain)
            self._checkpoint.complete_step(conn, step, 0)
            return 0
        rows = list(self._connector.rows_without_detail(step.request))
        counts = stage_rows(conn, self._connector, rows, self._checkpoint.day, via_keyword=step.window.keyword)
        self._checkpoint.complete_step(conn, step, counts.records)
        # Where the list gave the record, a page that is closed to us, or on another site, is no loss to the source.
        is_closed = isinstance(error, Barred) or _is_client_error(error)
        is_spare = rows and (is_closed or not same_host(step.request.url, self._connector.source.url))
        if not is_spare and getattr(error, "status", None) not in GONE:
            self._checkpoint.note_unread(conn, step, _gap(conn, step, "was not read", error), counts.records)
        self._count(counts)
        self._result.details_failed += 1
        return counts.records

    def _count(self, counts: StagedCounts) -> None:
        self._result.set_aside += counts.set_aside
        self._result.procedure += counts.procedure
        self._result.preview = (self._result.preview + counts.preview)[:PREVIEW_ROWS]

    def _fingerprint(self, step: Step, raw_hash: str | None) -> str:
        cuts_by_date = type(self._connector).in_window is not Connector.in_window and not step.request.detail
        return digest(raw_hash, options_key(self._connector.source), step.window.to_json() if cuts_by_date else None)

    def _last_parsed(self, conn: Connection, step: Step, any_period: bool = False) -> Row | None:
        """Only the newest counts: a page that changed and changed back is read again.

        A query names its period, so it is new each day. With `any_period`, the same address and context will do.
        """
        same = (fetches.c.source == self._checkpoint.slug) & (fetches.c.request_key == request_key(step.request))
        if any_period and step.request.fields:
            asked = storable({"url": step.request.url, "context": step.request.context})
            same = self._recent() & and_(*(fetches.c.request[name] == cast(asked[name], JSONB) for name in asked))
        newest = select(fetches).where(same, fetches.c.outcome == "parsed").order_by(fetches.c.id.desc()).limit(1)
        return conn.execute(newest).first()

    def _log_failure(self, conn: Connection, step: Step, reply: Reply | None, error: Exception, records: int) -> None:
        outcome = "wrong_shape" if isinstance(error, WrongShape) else "failed"
        outcome = "throttled" if isinstance(error, Throttled) else outcome
        raw_hash = store_body(conn, reply.body) if reply else None
        reached = {"url": error.redirected_to} if isinstance(error, FetchError) and error.redirected_to else {}
        self._log(conn, step, outcome, reply, raw_hash=raw_hash, error=str(error), records=records, **reached)

    def _log(self, conn: Connection, step: Step, outcome: str, reply: Reply | None = None, **facts: Any) -> None:
        conn.execute(insert(fetches), self._entry(conn, step, outcome, reply, **facts))

    def _entry(
        self, conn: Connection, step: Step, outcome: str, reply: Reply | None = None, **facts: Any
    ) -> dict[str, Any]:
        values = {
            "url": reply.url if reply else step.request.full_url,
            "request": asdict(_without_long_form(step.request)),
            "request_key": request_key(step.request),
            "period": step.window.to_json(),
            "outcome": outcome,
            **({"http_status": reply.status, "content_type": reply.content_type} if reply else {}),
            **facts,
        }
        values = map_strings(values, load_eraser(conn).text)
        return {"source": self._checkpoint.slug, "day": self._checkpoint.day, **storable(values)}


def rows_until_cut(connector: Connector, window: Window, reply: Reply, gaps: list[str]) -> Iterator[dict[str, Any]]:
    try:
        yield from read_rows(connector, reply, window)
    except CutShort as cut:
        gaps.append(str(cut))
    except (WrongShape, OSError):
        raise
    except Exception as error:  # A connector's parser may raise anything at a bad page.
        raise WrongShape(f"the reply could not be read ({reason_for(error)})") from error


def requests_after(connector: Connector, window: Window, reply: Reply, gaps: list[str]) -> list[Request]:
    following = []
    try:
        for request in connector.next_requests(window, in_known_shape(connector.source, reply)):
            following.append(request)
    except CutShort as cut:
        gaps.append(str(cut))
    except (WrongShape, OSError):
        raise
    except Exception as error:
        raise WrongShape(f"the reply does not say how to go on ({reason_for(error)})") from error
    return following


def _without_long_form(request: Request) -> Request:
    """An ASP.NET postback holds up to 400 KB of view state, and a saved page is read again without it."""
    return replace(request, data=None) if len(request.data or "") > LONGEST_FORM_LOGGED else request


def _is_client_error(error: Exception) -> bool:
    return isinstance(error, FetchError) and 400 <= (error.status or 0) < 500


def _gap(conn: Connection, step: Step, lost: str, error: Exception) -> str:
    return settings_of(conn).scrub(" ".join(f"{page_name(step.request)} {lost}: {error}".split()))


def _page_key(counts: StagedCounts, following: list[Request]) -> str | None:
    details = [request_key(request) for request in following if request.detail]
    return digest(counts.ids_hash, details) if counts.records or details else None

"""Collects one source for one day, going on from wherever an earlier run stopped."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime

from sqlalchemy import Connection, Engine, Row

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.logs import progress
from intel_pipeline.records import Source
from intel_pipeline.sources import backoff
from intel_pipeline.sources.checkpoint import Checkpoint, Step, options_key, unread_in
from intel_pipeline.sources.client import FetchError, PoliteClient, Stopped, Throttled
from intel_pipeline.sources.connectors import connector_for, is_fetched
from intel_pipeline.sources.crawl import SEEN_FOR, Crawl
from intel_pipeline.sources.fetching.failures import OutOfTime
from intel_pipeline.sources.history import search_history
from intel_pipeline.sources.messages import WrongShape
from intel_pipeline.sources.platforms import is_government
from intel_pipeline.sources.registry import get_source
from intel_pipeline.sources.result import CollectionFailed, CollectResult
from intel_pipeline.sources.switch import describe_status, why_stopped
from intel_pipeline.sources.trial import try_source
from intel_pipeline.sources.windows import windows_for
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock

__all__ = ["CollectResult", "CollectionFailed", "collect_day", "note_failed", "try_source"]

GAPS_NAMED = 5


def collect_day(
    db: Engine, slug: str, day: date, run_id: str | None = None, patient: bool = True, changes_only: bool = False
) -> CollectResult:
    """With `changes_only`, a government's pages that seem unchanged are left to the weekly sweep."""
    checkpoint = Checkpoint(slug, day)
    with advisory_lock(db, f"collect {slug} {day}"):
        with db.begin() as conn:
            source = get_source(conn, slug)
            if reason := _why_skipped(conn, source, day):
                checkpoint.skip(conn, reason, run_id)
                return CollectResult("skipped", reason)
            earlier = _earlier_with_same_options(conn, source, checkpoint)
            if earlier and _just_finished(conn, earlier):
                detail = "this day was collected in full within the last 24 hours, so it was not asked for again"
                return CollectResult("complete", detail, earlier.records)
            if earlier and _lacks_only_details(earlier) and checkpoint.has_steps(conn):
                checkpoint.reopen_unread(conn, earlier, _retries(earlier))
            if earlier and checkpoint.next_step(conn):
                checkpoint.resume(conn, run_id)
            else:
                _start(conn, source, checkpoint, run_id)
        result = _crawl(db, source, checkpoint, patient, changes_only and is_government(source))
        if day == clock.today() and result.status in ("complete", "incomplete"):
            search_history(db, source, result, patient)
        return result


def _why_skipped(conn: Connection, source: Source, day: date) -> str | None:
    if reason := why_stopped(conn, source):
        return reason
    if source.status != "active":
        return describe_status(source.status, source.status_reason)
    if not is_fetched(source):
        return "the source has no URL: its notices come in by `intel import`"
    if day > clock.today():
        return "the day has not begun"
    if day < clock.today() and not connector_for(source).shows_past_days():
        return "the source shows only what is current, so past days cannot be collected"
    return None


def _earlier_with_same_options(conn: Connection, source: Source, checkpoint: Checkpoint) -> Row | None:
    earlier = checkpoint.stored(conn)
    return earlier if earlier and (earlier.checkpoint or {}).get("options") == options_key(source) else None


def _just_finished(conn: Connection, earlier: Row) -> bool:
    """A backfill that is started again does not ask for its finished days again."""
    whole_day = earlier.status == "complete" and earlier.started_at >= clock.day_end(earlier.day)
    recent = whole_day and clock.now() - earlier.finished_at < SEEN_FOR
    return bool(recent and earlier.records and settings_of(conn).page_dedup_enabled)


def _lacks_only_details(earlier: Row) -> bool:
    """Then the lists of a day that had ended need not be read again."""
    unread = unread_in(earlier).values()
    return bool(unread) and all(one.detail for one in unread) and earlier.started_at >= clock.day_end(earlier.day)


def _retries(earlier: Row) -> int:
    """How often the day's gaps will have been tried again since it ended."""
    return int(earlier.checkpoint.get("retries", 0)) + (earlier.day < clock.today())


def _start(conn: Connection, source: Source, checkpoint: Checkpoint, run_id: str | None) -> None:
    connector = connector_for(source)
    windows, retries = windows_for(conn, connector, checkpoint.day), 0
    if (earlier := checkpoint.stored(conn)) and earlier.status != "complete" and "since" in (earlier.checkpoint or {}):
        # The whole period again, not the failed request alone: cursors expire, and rows move between pages.
        since, retries = datetime.fromisoformat(earlier.checkpoint["since"]), _retries(earlier)
        windows = [replace(window, start=min(window.start, since)) for window in windows]
    checkpoint.start(conn, source, run_id, min(window.start for window in windows), retries)
    for window in windows:
        try:
            checkpoint.queue(conn, window, connector.first_requests(window))
        except (UserError, WrongShape) as error:
            raise CollectionFailed(f"{source.slug}: {error}") from None


def _crawl(db: Engine, source: Source, checkpoint: Checkpoint, patient: bool, changes_only: bool) -> CollectResult:
    connector = connector_for(source)
    result = CollectResult(keyword_runs_saved=0 if connector.searches_by_keyword else len(source.keywords[1:]))
    max_pages = settings_of(db).max_pages
    with PoliteClient(db, source, patient) as client:
        crawl = Crawl(db, connector, client, checkpoint, result, changes_only)
        try:
            for step in progress(_steps(db, checkpoint), f"{source.slug} {checkpoint.day}, pages"):
                if result.pages >= max_pages:
                    result.status = "incomplete"
                    result.detail = f"stopped at {max_pages} pages (INTEL_MAX_PAGES); the next run goes on from here"
                    break
                client.require_time_left()
                crawl.take(step)
        except OutOfTime as stop:
            result.status, result.detail = "incomplete", f"{stop}; the next run goes on from here"
        except Stopped as stop:
            result.status, result.detail = "incomplete" if result.pages else "skipped", str(stop)
        except Throttled as throttle:
            result.status, result.detail = "throttled", str(throttle)
            with db.begin() as conn:
                backoff.rest_until(conn, source.slug, throttle.until)
        except (FetchError, WrongShape, UserError) as error:
            raise note_failed(db, checkpoint, error) from None
        result.requests_sent = client.requests_sent
    with db.connect() as conn:
        stored = checkpoint.stored(conn)
    assert stored is not None
    # Gaps with nothing around them are a failure of the source.
    if result.status == "complete" and (cause := crawl.stalled or (None if stored.records else crawl.first_error)):
        raise note_failed(db, checkpoint, cause)
    with db.begin() as conn:
        _finish(conn, checkpoint, stored, result)
    return result


def _steps(db: Engine, checkpoint: Checkpoint) -> Iterator[Step]:
    while True:
        with db.connect() as conn:
            step = checkpoint.next_step(conn)
        if step is None:
            return
        yield step


def _finish(conn: Connection, checkpoint: Checkpoint, stored: Row, result: CollectResult) -> None:
    result.records = stored.records
    unread = [one.gap for _, one in sorted(unread_in(stored).items())]
    gaps = unread + stored.checkpoint["gaps"]
    more = [f"and {len(gaps) - GAPS_NAMED:,} more"] if gaps[GAPS_NAMED:] else []
    said = [result.detail, *gaps[:GAPS_NAMED], *more, "a later run tries again" if unread else None]
    result.detail = "; ".join(filter(None, said)) or None
    if result.status == "complete":
        result.status = "incomplete" if gaps else "complete"
        if not unread:
            checkpoint.drop_steps(conn)
        current = stored.started_at if stored.started_at < clock.day_end(checkpoint.day) else None
        backoff.note_reached_end(conn, checkpoint.slug, complete=not gaps, collected_until=current)
    checkpoint.finish(conn, result.status, result.detail)


def note_failed(db: Engine, checkpoint: Checkpoint, error: Exception) -> CollectionFailed:
    cause = settings_of(db).scrub(" ".join(str(error).split()))
    with db.begin() as conn:
        checkpoint.finish(conn, "failed", cause)
        backoff.note_failure(conn, checkpoint.slug, checkpoint.day, cause)
    return CollectionFailed(f"{checkpoint.slug}: {cause}")

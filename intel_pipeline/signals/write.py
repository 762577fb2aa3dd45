"""The one write path: staged records become notices, versions and signals, a batch a transaction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlalchemy import Connection, Engine, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.days import is_far_ahead
from intel_pipeline.facts.deriver import Draft
from intel_pipeline.facts.record import Record
from intel_pipeline.governments.stored import stored_registry
from intel_pipeline.llm.costs import record_saving
from intel_pipeline.logs import progress
from intel_pipeline.records import Source
from intel_pipeline.signals.boilerplate import learn_boilerplate, strip_boilerplate
from intel_pipeline.signals.continuity import in_continuity
from intel_pipeline.signals.derive import derive
from intel_pipeline.signals.known_names import KnownNames, load_known_names
from intel_pipeline.signals.merge import own_signal_id
from intel_pipeline.signals.normalise import Junk, clean, content_hash, zone_of
from intel_pipeline.signals.readers import note_readers
from intel_pipeline.signals.redact import Redactor
from intel_pipeline.signals.rederive import merge_anew
from intel_pipeline.signals.versions import Arrival, stored_versions
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.registry import get_source
from intel_pipeline.sources.staging import SHAPE_ERRORS, reason_for, set_row_aside, staged_notice
from intel_pipeline.store.erasure import load_eraser
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK, refresh_readings
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import notice_versions, notices, signals
from intel_pipeline.store.tables.sources import raw_bodies, staged_notices

BATCH_ROWS = 1000
PREVIEW_ROWS = 10
MAX_ID_CHARACTERS = 500

Kept = list[tuple[Arrival, Record]]


@dataclass
class WriteResult:
    seen: int = 0
    new: int = 0
    amended: int = 0
    unchanged: int = 0
    junk: int = 0
    merged: int = 0
    preview: list[dict[str, Any]] = field(default_factory=list)


def normalize_staged(db: Engine, slug: str, day: date, spared: Iterable[str] = ()) -> WriteResult:
    """Also takes what a failed or killed run left staged on an earlier day.

    Redaction leaves the registry's vendors, and the products and companies in `spared`.
    """
    result = WriteResult()
    with db.connect() as conn:
        source, known = get_source(conn, slug), load_known_names(conn, spared)
        waiting = conn.scalar(select(func.count()).where(staged_notices.c.source == slug, staged_notices.c.day <= day))
    for _ in progress(_write_batches(db, source, day, known, result), "Normalising", waiting):
        result.seen += 1
    return result


def _write_batches(db: Engine, source: Source, day: date, known: KnownNames, result: WriteResult) -> Iterator[Arrival]:
    while True:
        with db.begin() as conn:
            lock_transaction(conn, f"normalize {source.slug}")
            arrivals = _take_staged(conn, source, day)
            if not arrivals:
                return
            related = in_continuity(conn, source, arrivals, known)
            result.unchanged += len(arrivals) - len(related)
            if kept := _new_versions(conn, source, related, known, result):
                _store(conn, source, kept, result)
            note_readers(conn, source.slug, related)
            _clear_keyword_marks(conn, source, arrivals)
        yield from arrivals


def _take_staged(conn: Connection, source: Source, day: date) -> list[Arrival]:
    staged = staged_notices.c
    batch = (
        select(staged.id).where(staged.source == source.slug, staged.day <= day).order_by(staged.id).limit(BATCH_ROWS)
    )
    rows = sorted(
        conn.execute(delete(staged_notices).where(staged.id.in_(batch)).returning(staged_notices)),
        key=lambda row: row.id,
    )
    files = select(raw_bodies.c.hash).where(raw_bodies.c.keep_until.is_(None))
    imported = set(conn.scalars(files.where(raw_bodies.c.hash.in_({row.raw_hash for row in rows}))))
    arrivals = []
    for row in rows:
        notice = staged_notice(row.record)
        if notice.updated_at and is_far_ahead(notice.updated_at):
            notice.updated_at = None
        if len(notice.native_id) > MAX_ID_CHARACTERS:
            notice.native_id = digest(notice.native_id)
        is_imported = row.raw_hash in imported or not (source.url or source.config.get("live"))
        hashed, read_by = content_hash(notice, source), None if is_imported else row.read_by
        arrivals.append(
            Arrival(notice, hashed, row.day, row.raw_hash, row.via_keyword, row.staged_at, is_imported, read_by)
        )
    return arrivals


def _new_versions(
    conn: Connection, source: Source, arrivals: Sequence[Arrival], known: KnownNames, result: WriteResult
) -> Kept:
    history = stored_versions(conn, source.slug, {arrival.notice.native_id for arrival in arrivals})
    hashes, eraser = {arrival.content_hash for arrival in arrivals}, load_eraser(conn)
    registry = stored_registry(conn)
    kept, unchanged = [], []
    for arrival in arrivals:
        earlier = history[arrival.notice.native_id]
        if arrival.is_known(earlier, hashes):
            unchanged.append(arrival.notice.native_id)
            continue
        try:
            record = clean(arrival.notice, source, eraser, known, registry)
        except (Junk, *SHAPE_ERRORS) as error:
            redactor = Redactor(arrival.notice.contacts, [arrival.notice.vendor], known)
            row = redactor.json(arrival.notice.model_dump(mode="json", exclude={"contacts"}))
            set_row_aside(conn, source.slug, arrival.day, row, reason_for(error))
            result.junk += 1
            continue
        result.amended += bool(earlier)
        result.new += not earlier
        earlier.append(arrival.as_version(earlier, zone_of(record, registry)))
        record.public_at, record.effective_at = earlier[-1].published_at, earlier[-1].effective_at
        kept.append((arrival, record))
    result.unchanged += len(unchanged)
    _record_avoided_calls(conn, source, unchanged)
    return kept


def _store(conn: Connection, source: Source, kept: Kept, result: WriteResult) -> None:
    boilerplate = learn_boilerplate(conn, source.slug, ((record.title, record.text) for _, record in kept))
    lock_transaction(conn, WRITE_LOCK)
    stored, rows = _store_notices(conn, source, kept), []
    for arrival, record in kept:
        record.text = strip_boilerplate(record.text, boilerplate)
        origin = {name: getattr(arrival, name) for name in ("content_hash", "day", "raw_hash")}
        origin |= {"notice_id": stored[arrival.notice.native_id], "stamped_at": arrival.notice.updated_at}
        origin["read_by"] = [arrival.read_by] if arrival.read_by else []
        rows.append(record.as_row(arrival.imported) | origin)
    ids = conn.scalars(
        insert(notice_versions).returning(notice_versions.c.id, sort_by_parameter_order=True), rows
    ).all()
    drafts = {version_id: Draft(record) for version_id, (_, record) in zip(ids, kept, strict=True)}
    derive(conn, source, drafts)
    result.merged += merge_anew(conn, source, set(stored.values()))
    result.preview += [
        {"title": draft.record.title, "buyer": draft.record.buyer}
        | {name: draft.facts[name] for name in ("published_at", "stage", "intent")}
        for draft in list(drafts.values())[: PREVIEW_ROWS - len(result.preview)]
    ]


def _store_notices(conn: Connection, source: Source, kept: Kept) -> dict[str, int]:
    """Returns their ids, by native id."""
    found_by = {arrival.notice.native_id: arrival.via_keyword for arrival, _ in kept}
    ids = select(notices.c.native_id, notices.c.id).where(notices.c.source == source.slug)
    stored = dict(conn.execute(ids.where(notices.c.native_id.in_(found_by))).all())
    new = [
        {"source": source.slug, "native_id": one, "signal_id": own_signal_id(source.slug, one), "via_keyword": keyword}
        for one, keyword in found_by.items()
        if one not in stored
    ]
    if new:
        conn.execute(insert(signals), [{"id": row["signal_id"], "side": source.side} for row in new])
        stored.update(conn.execute(insert(notices).returning(notices.c.native_id, notices.c.id), new).all())
    return stored


def _clear_keyword_marks(conn: Connection, source: Source, arrivals: Sequence[Arrival]) -> None:
    """A notice that also came without a search no longer owes its place to a keyword."""
    found = [arrival.notice.native_id for arrival in arrivals if arrival.via_keyword is None]
    marked = (notices.c.source == source.slug, notices.c.via_keyword.is_not(None), notices.c.native_id.in_(found))
    if conn.scalar(select(func.count()).where(*marked)):
        lock_transaction(conn, WRITE_LOCK)  # Before any row's, as a merge takes them.
        cleared = update(notices).where(*marked).values(via_keyword=None).returning(notices.c.signal_id)
        refresh_readings(conn, set(conn.scalars(cleared)))


def _record_avoided_calls(conn: Connection, source: Source, native_ids: Sequence[str]) -> None:
    if not native_ids:
        return
    asked = select(func.count(notices.c.id.distinct())).select_from(notices.join(notice_versions).join(labels))
    asked = asked.where(notices.c.source == source.slug, notices.c.native_id.in_(native_ids), labels.c.asked_llm)
    if calls := conn.scalar(asked):
        record_saving(conn, "categorize", calls, source.slug)

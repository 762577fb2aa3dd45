"""Finds stale facts and derives them again from the stored record, with the keys and merges that follow."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any
from zoneinfo import available_timezones

from pydantic import AwareDatetime, Field, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python
from sqlalchemy import ColumnElement, Connection, Engine, Select, func, insert, or_, select, text, update
from sqlalchemy.dialects.postgresql import JSONB, distinct_on

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.facts.deriver import Draft
from intel_pipeline.facts.record import COLUMNS, Record
from intel_pipeline.governments.aliases import Moves, record_moves
from intel_pipeline.governments.doubts import withdraw_settled
from intel_pipeline.logs import progress
from intel_pipeline.records import Action, Intent, Level, Outcome, Route, SignalType, Source, Stage
from intel_pipeline.signals.derive import DERIVERS, MERGING, STORED, current_bases, current_versions, derive
from intel_pipeline.signals.history import record_correction
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.signals.matters import join_matters
from intel_pipeline.signals.merge import merge_notices
from intel_pipeline.signals.reported import OPENING_CHARACTERS
from intel_pipeline.signals.sameness import bid_number
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.registry import get_source, list_sources
from intel_pipeline.store.attachments import openings_of
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK, refresh_readings
from intel_pipeline.store.tables.facts import VERSION, fact_corrections, facts, llm_answers, versions
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import buyers, kept_apart, notices

BATCH_ROWS = 1000
_DOLLARS = Annotated[Decimal, Field(max_digits=18, decimal_places=2)]
_KINDS: dict[str, Any] = {"intent": Intent, "level": Level, "signal_type": SignalType, "stage": Stage}
_KINDS |= {"action": Action, "route": Route, "outcome": Outcome, "vendors": list[str]}
_MERGING_READS = {"buyer_id", "state", "signal_type", "stage", "vendor", "published_at", "deadline"}
_STORE_KEYS = text(
    """UPDATE notices SET procurement_key = key FROM unnest(CAST(:ids AS bigint[]), CAST(:keys AS text[])) new(id, key)
    WHERE notices.id = new.id AND procurement_key IS DISTINCT FROM key"""
)


def derive_stale(db: Engine) -> int:
    """A batch a transaction, so a run that is killed loses one batch. Returns how many versions were stale."""
    done = 0
    # A merge may bring a notice under another's correction, so there can be a second round.
    for _ in range(2):
        with db.connect() as conn:
            stale = conn.scalars(select(facts.c.version_id).where(is_stale(conn)).order_by(facts.c.version_id)).all()
        derive_versions(db, stale)
        if not stale:
            break
        done += len(stale)
    return done


def derive_versions(db: Engine, version_ids: Sequence[int]) -> None:
    moves: Moves = Counter()
    starts = range(0, len(version_ids), BATCH_ROWS)
    for start in progress(starts, "Deriving, thousands", len(starts)):
        with db.begin() as conn:
            moves += derive_again(conn, version_ids[start : start + BATCH_ROWS])
    if len(starts) > 1:  # The last batch may have held only a buyer's strays.
        with db.begin() as conn:
            lock_transaction(conn, WRITE_LOCK)
            record_moves(conn, moves)


def is_stale(conn: Connection) -> ColumnElement[bool]:
    """Of facts that other code, word lists or registries made, or that miss or outlive a correction."""
    current = current_bases(conn, list_sources(conn))
    outdated = set(conn.scalars(select(facts.c.basis).distinct())) - current - {None}
    at_odds: set[int] = set()
    if conn.scalar(select(fact_corrections.c.id).limit(1)):
        due = _corrections(conn, notices.c.id > 0)
        is_touched = or_(notices.c.signal_id.in_(due), notices.c.id.in_(select(kept_apart.c.notice_id)))
        touched = select(facts, notices.c.signal_id).join_from(versions, notices).where(is_touched)
        for row in conn.execute(touched.where(facts.c.basis.is_not(None))).mappings():
            if _corrected(row) != due.get(row["signal_id"], {}):
                at_odds.add(row["version_id"])
    return or_(facts.c.basis.in_(outdated), facts.c.version_id.in_(at_odds))


def mark_stale(conn: Connection, version_ids: Collection[Any] | Select) -> None:
    """For versions whose record, or what the models said of it, has changed: every deriver runs again."""
    theirs = update(facts).where(facts.c.version_id.in_(version_ids), facts.c.basis.is_not(None))
    merging = func.jsonb_build_object(MERGING, facts.c.derived_by[MERGING], type_=JSONB)
    conn.execute(theirs.values(basis="", derived_by=merging))


def derive_again(conn: Connection, version_ids: Collection[int]) -> Moves:
    """Runs the derivers that are due on these versions. Returns those that changed buyer."""
    lock_transaction(conn, WRITE_LOCK)
    query = select(*VERSION[*COLUMNS, "stated", "notice_id"], *STORED, *notices.c["source", "signal_id"])
    query = query.add_columns(llm_answers.c.answer, labels.c.relevant, labels.c.entities.label("model_entities"))
    query = query.select_from(versions.join(notices).outerjoin(llm_answers).outerjoin(labels))
    query = query.where(VERSION.id.in_(version_ids), facts.c.basis.is_not(None)).order_by(VERSION.id)
    by_source = defaultdict(list)
    moves: Moves = Counter()
    for row in conn.execute(query).mappings():
        by_source[row["source"]].append(row)
    for slug, rows in by_source.items():
        source = get_source(conn, slug)
        corrections = _corrections(conn, notices.c.signal_id.in_({row["signal_id"] for row in rows}))
        drafts = {row["version_id"]: _draft(row, source, corrections.get(row["signal_id"], {})) for row in rows}
        for version_id, openings in openings_of(conn, drafts.keys(), OPENING_CHARACTERS).items():
            drafts[version_id].attachments = openings
        changed, merging = derive(conn, source, drafts), current_versions(conn, source)[MERGING]
        pairs = ((row["buyer_id"], drafts[row["version_id"]].facts["buyer_id"]) for row in rows)
        moves.update((old, new) for old, new in pairs if old and new and old != new)
        to_merge = {
            row["notice_id"]
            for row in rows
            if changed[row["version_id"]] & _MERGING_READS or row["derived_by"].get(MERGING) != merging
        }
        if others := {
            row["signal_id"] for row in rows if changed[row["version_id"]] and row["notice_id"] not in to_merge
        }:
            refresh_readings(conn, others)
        if to_merge:
            merge_anew(conn, source, to_merge)
    if moves:
        withdraw_settled(conn, record_moves(conn, moves))
    return moves


def merge_anew(conn: Connection, source: Source, notice_ids: Collection[int]) -> int:
    """Keys these notices by their facts and joins them to their twins. Returns how many signals were taken in."""
    query = select(notices.c.id, notices.c.signal_id, *VERSION["buyer_id", "solicitation_number", "title"])
    query = query.join_from(versions, notices).where(notices.c.id.in_(notice_ids)).ext(distinct_on(notices.c.id))
    newest = conn.execute(query.order_by(notices.c.id, VERSION.id.desc())).all()
    keys = [
        digest(row.buyer_id or source.slug, number)[:24]
        if (number := bid_number(row.solicitation_number, row.title))
        else None
        for row in newest
    ]
    conn.execute(_STORE_KEYS, {"ids": [row.id for row in newest], "keys": keys})
    refresh_readings(conn, {row.signal_id for row in newest})
    if source.side != "demand" or not settings_of(conn).content_dedup_enabled:
        return 0
    return merge_notices(conn, source.slug, notice_ids) + join_matters(conn, source.slug, notice_ids)


def correct_fact(
    db: Engine, signal_id: str, field: str, value: Any, by: str, review_item_id: int | None = None
) -> None:
    """A person's word on one fact of a signal. It holds for every version, and the facts that read it follow."""
    fields = [name for deriver in DERIVERS for name in deriver.writes]
    if field not in fields:
        raise NotFound(f"There is no fact {field!r}. The facts are: {', '.join(fields)}.")
    with db.begin() as conn:
        is_buyer = field != "buyer_id" or value is None or conn.scalar(select(buyers.c.id).where(buyers.c.id == value))
        if not is_buyer or (field == "timezone" and value not in available_timezones()):
            raise UserError(f"{value!r} is no known {field}.")
        lock_transaction(conn, WRITE_LOCK)
        signal_id, value = resolve_signal_id(conn, signal_id), _typed(field, value)
        members = notices.c.signal_id == signal_id
        standing = _corrections(conn, members)[signal_id]
        if field in standing and standing[field] == value and not review_item_id:
            return
        correction = {"field": field, "value": to_jsonable_python(value), "corrected_by": by}
        notice_ids = conn.scalars(select(notices.c.id).where(members)).all()
        rows = [correction | {"notice_id": one} for one in notice_ids]
        row_ids = conn.scalars(insert(fact_corrections).returning(fact_corrections.c.id), rows).all()
        record_correction(conn, signal_id, field, value, row_ids, by, review_item_id)
        derive_again(conn, conn.scalars(select(VERSION.id).where(VERSION.notice_id.in_(notice_ids))).all())


def _draft(row: Any, source: Source, corrections: dict[str, Any]) -> Draft:
    stored = {column.name: row[column.name] for column in STORED}
    if _corrected(row) != corrections:
        stored["derived_by"] = {}
    answer, entities = row["answer"] or {}, row["model_entities"] or {}
    return Draft(Record.from_row(row, source), stored, answer, entities, corrections, row["relevant"])


def _corrected(row: Any) -> dict[str, Any]:
    """A decision about a buyer quotes the name that it covers, and is no correction of this one signal."""
    by_person = (name for name, made in row["origins"].items() if made["origin"] == "person" and "passage" not in made)
    return {name: row[name] for name in by_person}


def _corrections(conn: Connection, which: ColumnElement[bool]) -> dict[str, dict[str, Any]]:
    """By signal, the newest value of each corrected field."""
    query = select(notices.c.signal_id, *fact_corrections.c["field", "value"]).join_from(fact_corrections, notices)
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for signal_id, field, value in conn.execute(query.where(which).order_by(fact_corrections.c.id)):
        found[signal_id][field] = _typed(field, value)
    return found


def _typed(field: str, value: Any) -> Any:
    column = facts.c[field]
    kind: Any = {datetime: AwareDatetime, Decimal: _DOLLARS}.get(column.type.python_type, column.type.python_type)
    kind = _KINDS.get(field, kind)
    try:
        return TypeAdapter(kind | None if column.nullable else kind).validate_python(value)
    except ValidationError as error:
        raise UserError(f"{value!r} is no value for {field}: {error.errors()[0]['msg']}.") from None

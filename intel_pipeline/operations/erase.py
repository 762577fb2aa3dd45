"""Erases a person's details from everything stored, and keeps them out from then on."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import (
    ARRAY,
    URL,
    Column,
    Connection,
    Engine,
    MetaData,
    NullPool,
    Table,
    Text,
    and_,
    cast,
    create_engine,
    delete,
    or_,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.logs import progress
from intel_pipeline.signals.rederive import mark_stale
from intel_pipeline.sources.hashing import map_strings
from intel_pipeline.sources.raw import erase_in_body
from intel_pipeline.store.database import create_database, dagster_database_url, settings_of
from intel_pipeline.store.erasure import Eraser, load_eraser, remember_terms, words_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK, rebuild_readings
from intel_pipeline.store.tables import all_tables
from intel_pipeline.store.tables.labels import embeddings, labels
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.tables.sources import raw_bodies

# Our own users are removed with `intel users remove`.
_ACCOUNTS = ("users", "credentials", "saved_searches")
_REBUILT = ("readings", "daily_counts")


@dataclass
class Erased:
    rows: int = 0
    bodies: int = 0


def erase(db: Engine, terms: Sequence[str]) -> Erased:
    words, erased = [words_of(term) for term in terms], Erased()
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)  # Before any row's, as every writer takes them.
        remember_terms(conn, terms)
        eraser = load_eraser(conn)
        for table in (table for table in all_tables().sorted_tables if table.name not in (*_ACCOUNTS, *_REBUILT)):
            changed = _erase_in(conn, table, words, eraser)
            erased.rows += len(changed)
            if table is notice_versions:  # Their vectors and keywords were made from the old words.
                mark_stale(conn, changed)
                hashes = conn.scalars(
                    delete(labels).where(labels.c.version_id.in_(changed)).returning(labels.c.text_hash)
                ).all()
                conn.execute(delete(labels).where(labels.c.text_hash.in_(hashes)))
                conn.execute(delete(embeddings).where(embeddings.c.text_hash.in_(hashes)))
        if erased.rows:
            rebuild_readings(conn)
        bodies = conn.scalars(select(raw_bodies.c.hash)).all()
    for body_hash in progress(bodies, "Searching raw bodies", len(bodies)):
        with db.begin() as conn:
            erased.bodies += erase_in_body(conn, body_hash, eraser)
    erased.rows += _erase_in_dagster(dagster_database_url(settings_of(db)), words, eraser)
    return erased


def _erase_in(conn: Connection, table: Table, words: list[list[str]], eraser: Eraser) -> list[object]:
    """Returns the first key of each row that changed."""
    keys = list(table.primary_key)
    columns = [column for column in table.columns if _holds_words(column)]
    if not columns:
        return []
    holds = [and_(*(cast(column, Text).icontains(word) for word in term)) for column in columns for term in words]
    changed = []
    for row in conn.execute(select(*keys, *columns).where(or_(*holds))).mappings().all():
        values = {
            column.name: new for column in columns if (new := map_strings(row[column], eraser.text)) != row[column]
        }
        if values:
            conn.execute(update(table).where(*(key == row[key] for key in keys)).values(values))
            changed.append(row[keys[0]])
    return changed


def _holds_words(column: Column[object]) -> bool:
    """Keys are left alone: other rows point at them."""
    is_key = column.primary_key or bool(column.foreign_keys) or column.name in ("key", "native_id")
    kind = column.type.item_type if isinstance(column.type, ARRAY) else column.type
    return isinstance(kind, Text | JSONB) and not is_key


def _erase_in_dagster(url: URL, words: list[list[str]], eraser: Eraser) -> int:
    """Its event log holds previews and reports."""
    create_database(url)
    with create_engine(url, poolclass=NullPool).begin() as conn:
        tables = MetaData()
        tables.reflect(conn, only=lambda name, _: name in ("event_logs", "asset_keys", "asset_check_executions"))
        return sum(len(_erase_in(conn, table, words, eraser)) for table in tables.tables.values())

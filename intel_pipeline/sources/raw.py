"""Bodies as they arrived: compressed, stored once by hash, and kept for 90 days."""

import gzip
import hashlib
import io
import shutil
from datetime import timedelta
from tempfile import SpooledTemporaryFile
from typing import IO

from sqlalchemy import Connection, case, delete, func, select, union, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.sources.messages import Reply, Request
from intel_pipeline.sources.scrubbing import copy_without
from intel_pipeline.store.erasure import Eraser, load_eraser
from intel_pipeline.store.tables.health import incident_events
from intel_pipeline.store.tables.sources import fetches, raw_bodies

KEEP = timedelta(days=90)
CHUNK_BYTES = 1 << 20


def temporary_body() -> IO[bytes]:
    """A buffer that moves to disk once it is large."""
    return SpooledTemporaryFile(max_size=8 * CHUNK_BYTES)


def store_body(conn: Connection, stream: IO[bytes], keep_forever: bool = False) -> str:
    """Store a seekable stream, or extend the life of the same bytes, and return their hash."""
    stream.seek(0)
    checksum = hashlib.sha256()
    while chunk := stream.read(CHUNK_BYTES):
        checksum.update(chunk)
    body_hash, size = checksum.hexdigest(), stream.tell()

    keep_until = None if keep_forever else clock.now() + KEEP
    extended = case((raw_bodies.c.keep_until.is_not(None), keep_until))  # What is kept for good stays so.
    lifetime = {"keep_until": None if keep_forever else extended}
    if not conn.execute(update(raw_bodies).where(raw_bodies.c.hash == body_hash).values(lifetime)).rowcount:
        packed = _compress_without(stream, load_eraser(conn))
        packed = _compress(stream) if packed is None else packed
        new = insert(raw_bodies).values(hash=body_hash, body=packed, size_bytes=size, keep_until=keep_until)
        conn.execute(new.on_conflict_do_update(index_elements=["hash"], set_=lifetime))
    stream.seek(0)
    return body_hash


def open_body(conn: Connection, body_hash: str) -> IO[bytes] | None:
    """The plain bytes as a seekable stream, or None once they have expired or were erased."""
    packed = conn.scalar(select(raw_bodies.c.body).where(raw_bodies.c.hash == body_hash))
    if not packed:
        return None
    body = temporary_body()
    with gzip.GzipFile(fileobj=io.BytesIO(packed)) as plain:
        shutil.copyfileobj(plain, body, CHUNK_BYTES)
    body.seek(0)
    return body


def saved_reply(conn: Connection, fetch_id: int) -> Reply | None:
    fetch = conn.execute(select(fetches).where(fetches.c.id == fetch_id)).first()
    body = open_body(conn, fetch.raw_hash) if fetch and fetch.raw_hash else None
    if fetch is None or body is None:
        return None
    request = Request(**{"url": fetch.url} | fetch.request)
    return Reply(request, body, fetch.url, fetch.http_status or 200, fetch.content_type or "")


def expire_bodies(conn: Connection) -> int:
    """Delete bodies past their time. Notices, the record of each fetch, and the pages that incidents show stay."""
    shown = union(select(incident_events.c.before_fetch_id), select(incident_events.c.after_fetch_id))
    kept = select(fetches.c.raw_hash).where(fetches.c.id.in_(shown), fetches.c.raw_hash.is_not(None))
    expired = delete(raw_bodies).where(raw_bodies.c.keep_until < func.now(), raw_bodies.c.hash.not_in(kept))
    return conn.execute(expired).rowcount


def erase_in_body(conn: Connection, body_hash: str, eraser: Eraser) -> bool:
    """Whether the body held an erased detail. It keeps its hash, so the same bytes are not stored afresh."""
    body = open_body(conn, body_hash)
    if body is None:
        return False
    with body:
        packed = _compress_without(body, eraser)
    if packed is not None:
        conn.execute(update(raw_bodies).where(raw_bodies.c.hash == body_hash).values(body=packed))
    return packed is not None


def _compress_without(stream: IO[bytes], eraser: Eraser) -> bytes | None:
    """None if it holds no erased detail. Empty if it holds one and cannot be edited."""
    if not eraser:
        return None
    with temporary_body() as cleaned:
        found = copy_without(stream, cleaned, eraser)
        return (_compress(cleaned) if cleaned.tell() else b"") if found else None


def _compress(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3, mtime=0) as packer:
        shutil.copyfileobj(stream, packer, CHUNK_BYTES)
    return packed.getvalue()

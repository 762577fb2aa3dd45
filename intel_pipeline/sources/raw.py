"""Bodies as they arrived: compressed, stored once by hash, and kept for 90 days."""

import gzip
import hashlib
import io
import shutil
from datetime import timedelta
from tempfile import SpooledTemporaryFile
from typing import IO

from sqlalchemy import Connection, case, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.sources.messages import Reply, Request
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
        new = insert(raw_bodies).values(hash=body_hash, body=_compress(stream), size_bytes=size, keep_until=keep_until)
        conn.execute(new.on_conflict_do_update(index_elements=["hash"], set_=lifetime))
    stream.seek(0)
    return body_hash


def open_body(conn: Connection, body_hash: str) -> IO[bytes] | None:
    """The plain bytes as a seekable stream, or None once they have expired."""
    packed = conn.scalar(select(raw_bodies.c.body).where(raw_bodies.c.hash == body_hash))
    if packed is None:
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
    """Delete bodies past their time. Notices, and the record of each fetch, stay."""
    return conn.execute(delete(raw_bodies).where(raw_bodies.c.keep_until < func.now())).rowcount


def _compress(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3, mtime=0) as packer:
        shutil.copyfileobj(stream, packer, CHUNK_BYTES)
    return packed.getvalue()

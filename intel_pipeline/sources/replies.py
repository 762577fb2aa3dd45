"""Replies that need no new download: one that is recent enough to share, or one that the server calls unchanged."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import Connection, Engine, Row, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.sources.client import NOT_MODIFIED, FetchError, PoliteClient
from intel_pipeline.sources.hashing import digest, storable
from intel_pipeline.sources.messages import Reply, Request
from intel_pipeline.sources.raw import open_body
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.sources import latest_replies

SHARE_API_REPLY = timedelta(minutes=15)
SHARE_FULL_FILE = timedelta(hours=24)  # For a day that had ended when the file was fetched.


@dataclass(frozen=True)
class Obtained:
    reply: Reply
    how: Literal["downloaded", "shared", "not_modified"]


def obtain(db: Engine, client: PoliteClient, request: Request, file_covers: datetime | None = None) -> Obtained:
    """`file_covers` is given for a full-file feed: any copy fetched after that instant will do."""
    with db.connect() as conn:
        latest = None
        if settings_of(db).page_dedup_enabled and not request.render:
            latest = conn.execute(select(latest_replies).where(latest_replies.c.request_key == _key(request))).first()
        if latest and _shareable(latest, file_covers) and (reply := _stored(conn, request, latest)):
            return Obtained(reply, "shared")

    conditions = _conditions(latest) if latest and request.method == "GET" else {}
    reply = client.fetch(replace(request, headers=request.headers | conditions))
    if reply.status == NOT_MODIFIED and latest:
        with db.connect() as conn:
            if unchanged := _stored(conn, request, latest):
                return Obtained(unchanged, "not_modified")
        reply = client.fetch(request)
    if reply.status == NOT_MODIFIED:
        raise FetchError("the server says that nothing changed, though it was asked for the whole page", reply)
    return Obtained(replace(reply, request=request), "downloaded")


def remember(conn: Connection, obtained: Obtained, raw_hash: str) -> None:
    """Offer a reply that proved good to later requests. Sharing does not make it younger."""
    reply = obtained.reply
    if obtained.how == "shared" or reply.request.render:
        return
    values: dict[str, Any] = {"fetched_at": func.now()}
    facts = {"raw_hash": raw_hash, "url": reply.url, "content_type": reply.content_type}
    if obtained.how == "downloaded":
        values |= storable(
            facts | {"etag": reply.headers.get("etag"), "last_modified": reply.headers.get("last-modified")}
        )
    new = insert(latest_replies).values(storable(facts) | values | {"request_key": _key(reply.request)})
    conn.execute(new.on_conflict_do_update(index_elements=["request_key"], set_=values))


def _key(request: Request) -> str:
    return digest(request.method, request.url, request.params, request.json, request.data, request.headers)


def _shareable(latest: Row, file_covers: datetime | None) -> bool:
    age = clock.now() - latest.fetched_at
    if file_covers is None:
        return "json" in latest.content_type and age < SHARE_API_REPLY
    return bool(age < (SHARE_FULL_FILE if latest.fetched_at >= file_covers else SHARE_API_REPLY))


def _conditions(latest: Row) -> dict[str, str]:
    known = {"If-None-Match": latest.etag, "If-Modified-Since": latest.last_modified}
    return {header: value for header, value in known.items() if value}


def _stored(conn: Connection, request: Request, latest: Row) -> Reply | None:
    body = open_body(conn, latest.raw_hash)
    return None if body is None else Reply(request, body, latest.url, content_type=latest.content_type)

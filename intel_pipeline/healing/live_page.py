"""A source's list as it is now, and keeping it among the saved pages."""

from dataclasses import asdict, replace
from io import BytesIO

from sqlalchemy import Connection, Engine, insert

from intel_pipeline import clock
from intel_pipeline.healing import pages
from intel_pipeline.healing.reading import list_request
from intel_pipeline.records import Source
from intel_pipeline.sources.checkpoint import request_key
from intel_pipeline.sources.client import PoliteClient
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.hashing import storable
from intel_pipeline.sources.messages import Reply
from intel_pipeline.sources.raw import store_body
from intel_pipeline.sources.trial import recent_window
from intel_pipeline.store.tables.sources import fetches


def live_reply(db: Engine, source: Source) -> Reply:
    with PoliteClient(db, source, patient=False) as client:
        return in_memory(client.fetch(list_request(source)))


def in_memory(reply: Reply) -> Reply:
    """A copy that needs no closing."""
    with reply.body:
        return replace(reply, body=BytesIO(reply.content()))


def save_unread(conn: Connection, source: Source, reply: Reply) -> int:
    """For a page that the source's rules do not read: a person can look at it, and new rules read it."""
    raw_hash, newest = store_body(conn, reply.body), conn.execute(pages.saved_pages(source.slug).limit(1)).first()
    if newest and newest.raw_hash == raw_hash:
        return int(newest.id)
    asked = {"url": reply.url, "request": asdict(reply.request), "request_key": request_key(reply.request)}
    got = {"http_status": reply.status, "content_type": reply.content_type, "raw_hash": raw_hash}
    values = storable(asked | got | {"period": recent_window(connector_for(source)).to_json()})
    fault = {"outcome": "wrong_shape", "error": "no stored rules read it"}
    statement = insert(fetches).values(source=source.slug, day=clock.today(), **values, **fault)
    return int(conn.execute(statement.returning(fetches.c.id)).scalar_one())

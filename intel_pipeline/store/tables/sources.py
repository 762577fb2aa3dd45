"""The source registry and what collection leaves behind."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    func,
)
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Words, metadata

sources = Table(
    "sources",
    metadata,
    Column("slug", Text, primary_key=True),
    Column("connector", Text, nullable=False),
    Column("url", Text, nullable=False, server_default=""),
    Column("name", Text, nullable=False, server_default=""),
    Column("side", Text, nullable=False, server_default="demand"),
    Column("status", Text, nullable=False, server_default="active"),
    Column("status_reason", Text),
    Column("frequency", Text, nullable=False, server_default="daily"),
    Column("priority", Integer, nullable=False, server_default="0"),
    Column("timezone", Text, nullable=False, server_default="UTC"),
    Column("buyer", Text),
    Column("state", Text),
    Column("country", Text),
    Column("level", Text),
    Column("keywords", Words, nullable=False, server_default="{}"),
    Column("config", JSONB, nullable=False, server_default="{}"),
    Column("health", Text),
    Column("last_success_at", Instant),
    Column("collected_until", Instant),  # When the last complete collection of the current day began.
    Column("failures", Integer, nullable=False, server_default="0"),  # In a row.
    Column("failing_since", Instant),
    Column("last_error", Text),
    Column("retry_at", Instant),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
)

# One row a source and day. `status` is running, complete, incomplete, failed, throttled or skipped.
collections = Table(
    "collections",
    metadata,
    Column("source", Text, ForeignKey("sources.slug"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("status", Text, nullable=False),
    Column("detail", Text),
    Column("records", Integer, nullable=False, server_default="0"),
    Column("checkpoint", JSONB),  # The source's options when the crawl began, and what it could not read.
    Column("run_id", Text),
    Column("started_at", Instant, nullable=False, server_default=func.now()),
    Column("finished_at", Instant),
)

# The requests of an unfinished collection. A page is marked done in the transaction that stages its rows.
crawl_steps = Table(
    "crawl_steps",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False),
    Column("day", Date, nullable=False),
    Column("key", Text, nullable=False),
    Column("chain", Text, nullable=False),  # The key of the query's first page.
    Column("period", JSONB, nullable=False),
    Column("request", JSONB, nullable=False),
    Column("done", Boolean, nullable=False, server_default="false"),
    Column("page_key", Text),
    UniqueConstraint("source", "day", "key"),
)

# What every process must know of a host: when it was last asked, and until when it wants no requests.
hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    Column("asked_at", Instant),
    Column("held_until", Instant),
)

robots_files = Table(
    "robots_files",
    metadata,
    Column("origin", Text, primary_key=True),
    Column("rules", Text, nullable=False),
    Column("fetched_at", Instant, nullable=False),
)

# The newest good reply to each request, for sharing and for conditional requests.
latest_replies = Table(
    "latest_replies",
    metadata,
    Column("request_key", Text, primary_key=True),
    Column("raw_hash", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("content_type", Text, nullable=False),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("fetched_at", Instant, nullable=False),
)

# Compressed, and stored once by the hash of the plain bytes.
raw_bodies = Table(
    "raw_bodies",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
    Column("size_bytes", BigInteger, nullable=False),
    Column("keep_until", Instant, index=True),  # Null for imported files, which are kept for good.
)

# One row a request. `outcome` is parsed, unchanged, wrong_shape, failed or throttled.
fetches = Table(
    "fetches",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False),
    Column("day", Date, nullable=False),
    Column("url", Text, nullable=False),
    Column("request", JSONB, nullable=False, server_default="{}"),
    Column("request_key", Text),
    Column("outcome", Text, nullable=False),
    Column("http_status", Integer),
    Column("content_type", Text),
    Column("error", Text),
    Column("raw_hash", Text, index=True),
    Column("records", Integer, nullable=False, server_default="0"),
    Column("period", JSONB),
    Column("fingerprint", Text),  # Of all that decides the rows: the body, the source's options, the window.
    Column("page_key", Text),  # Of the records' ids, to notice a server that repeats a page.
    Column("fetched_at", Instant, nullable=False, server_default=func.now()),
    Index(None, "source", "day"),
    Index(None, "source", "request_key"),
)

# Parsed records that wait for the write path, which deletes them: they are not yet redacted.
staged_notices = Table(
    "staged_notices",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False),
    Column("day", Date, nullable=False),
    Column("record", JSONB, nullable=False),
    Column("raw_hash", Text),
    Column("via_keyword", Text),
    Column("read_by", Integer),  # The version of the source's rules.
    Column("staged_at", Instant, nullable=False, server_default=func.now()),
    Index(None, "source", "day"),
)

set_aside = Table(
    "set_aside",
    metadata,
    Column("source", Text, ForeignKey("sources.slug"), primary_key=True),
    Column("row_hash", Text, primary_key=True),
    Column("day", Date, nullable=False),
    Column("reason", Text, nullable=False),
    Column("row", JSONB, nullable=False),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
)

"""The one queue of decisions for people."""

from sqlalchemy import BigInteger, Column, Float, Table, Text, UniqueConstraint, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, metadata

review_items = Table(
    "review_items",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("key", Text, nullable=False),  # What the item is about: a decided key is never proposed again.
    Column("title", Text, nullable=False),
    Column("evidence", JSONB, nullable=False),
    Column("payload", JSONB, nullable=False),
    Column("priority", Float, nullable=False),
    Column("status", Text, nullable=False, server_default="open", index=True),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
    Column("decided_at", Instant),
    Column("decided_by", Text),
    Column("note", Text),
    UniqueConstraint("kind", "key"),
)

"""What is asked for once and not day by day: agenda items' attachments, and searches of a source's history."""

from typing import Any

from sqlalchemy import BigInteger, Column, Computed, ForeignKey, Index, Integer, Table, Text
from sqlalchemy.dialects.postgresql import TSVECTOR

from intel_pipeline.store.full_text import stored_words
from intel_pipeline.store.tables.base import Instant, Words, metadata


def _tries() -> list[Column[Any]]:
    return [
        Column("status", Text, nullable=False),  # read, failed (it is tried again) or left.
        Column("reason", Text),
        Column("attempts", Integer, nullable=False),
        Column("tried_at", Instant, nullable=False),
    ]


# One row an address: a file with its `text`, or the list of a notice's files, where a platform serves that apart.
attachments = Table(
    "attachments",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("url", Text, nullable=False),
    *_tries(),
    Column("text", Text),
    Column("links", Words),
    Column("notice_id", BigInteger, ForeignKey("notices.id", ondelete="CASCADE"), index=True),
    Column("words", TSVECTOR, Computed(stored_words("text"), persisted=True)),
    Index(None, "url", postgresql_using="hash"),
    Index(None, "words", postgresql_using="gin"),
)

history_searches = Table(
    "history_searches",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False, index=True),
    Column("keyword", Text, nullable=False),
    *_tries(),
)

"""Concepts, the watchlist's history, and the sources that were tried."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, ForeignKey, Integer, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Words, metadata

concepts = Table(
    "concepts",
    metadata,
    Column("day", Date, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("phrases", Words, nullable=False),
    Column("first_seen", Date, nullable=False),
    Column("last_seen", Date, nullable=False),
    Column("signals", Integer, nullable=False),
    Column("buyers", Integer, nullable=False),
    Column("velocity", Float, nullable=False),
    Column("density", Float, nullable=False),
    Column("emerging", Boolean, nullable=False),
    Column("category", Text),
    Column("signal_ids", Words, nullable=False),
)

keyword_suggestions = Table(
    "keyword_suggestions",
    metadata,
    Column("week", Date, primary_key=True),
    Column("keyword", Text, primary_key=True),
    Column("evidence", JSONB, nullable=False),
)

# Rows are only ever added: an undo is a change of its own.
keyword_changes = Table(
    "keyword_changes",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("keyword", Text, nullable=False, index=True),
    Column("action", Text, nullable=False),  # add or remove
    Column("origin", Text, nullable=False),
    Column("sources", Words, nullable=False),  # Those whose keywords changed.
    Column("everywhere", Boolean, nullable=False),  # It also holds for sources that are added later.
    Column("evidence", JSONB, nullable=False),
    Column("changed_by", Text, nullable=False),
    Column("changed_at", Instant, nullable=False, server_default=func.now()),
    Column("undoes", BigInteger, ForeignKey("keyword_changes.id"), unique=True),
)

source_probes = Table(
    "source_probes",
    metadata,
    Column("url", Text, primary_key=True),
    Column("week", Date, nullable=False),
    Column("problem", Text),  # Null if the source gave records and was suggested.
    Column("probed_at", Instant, nullable=False, server_default=func.now()),
)

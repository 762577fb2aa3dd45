"""The reports as they were built."""

from sqlalchemy import Column, Date, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, metadata

reports = Table(
    "reports",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("day", Date, primary_key=True),  # The day, the week's Monday or the month's first day.
    Column("as_of", Date, nullable=False),
    Column("title", Text, nullable=False),
    Column("markdown", Text, nullable=False),
    Column("html", Text, nullable=False),
    Column("blocks", JSONB, nullable=False),
    Column("charts", JSONB, nullable=False),
    Column("shown", JSONB, nullable=False),  # Each item's key and state, so that it returns only if it changes.
    Column("facts", JSONB, nullable=False),  # What later reports are made from.
    Column("published", JSONB(none_as_null=True)),  # `shown` as it was when the report was sent; null until then.
    Column("built_at", Instant, nullable=False, server_default=func.now()),
)

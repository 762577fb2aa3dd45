"""How a startup's leads reach it: briefs, a calendar feed and a webhook."""

from sqlalchemy import Boolean, Column, Date, ForeignKey, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, metadata


def _startup_id() -> Column[str]:
    return Column("startup_id", Text, ForeignKey("vendors.id", ondelete="CASCADE"), primary_key=True)


startup_briefs = Table(
    "startup_briefs",
    metadata,
    _startup_id(),
    Column("week", Date, primary_key=True),  # Its Monday.
    Column("as_of", Date, nullable=False),
    Column("title", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("markdown", Text, nullable=False),
    Column("html", Text, nullable=False),
    Column("blocks", JSONB, nullable=False),
    Column("leads", JSONB, nullable=False),  # As they were when it was written.
    Column("sent_at", Instant),  # When it was handed to the ledger. From then on it stays as it is.
)

calendar_feeds = Table(
    "calendar_feeds",
    metadata,
    _startup_id(),
    Column("hash", Text, nullable=False, unique=True),  # Of the secret in its address.
    Column("created_by", Text, nullable=False),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
)

webhooks = Table(
    "webhooks",
    metadata,
    _startup_id(),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),  # Signing needs it whole, so it cannot be hashed.
    Column("may_be_private", Boolean, nullable=False),  # Only an operator's command allows it.
    Column("created_by", Text, nullable=False),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
)

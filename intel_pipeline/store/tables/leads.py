"""Each startup's leads by day, and people's marks on them. `lead` holds a `leads.model.Lead`."""

from sqlalchemy import BigInteger, Column, Date, ForeignKey, Integer, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, metadata

# The days on which a startup's leads were looked for, so that a day with none is told from a day with no analysis.
lead_days = Table(
    "lead_days",
    metadata,
    Column("startup_id", Text, ForeignKey("vendors.id", ondelete="CASCADE"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("found_at", Instant, nullable=False, server_default=func.now()),
)

leads = Table(
    "leads",
    metadata,
    Column("startup_id", Text, ForeignKey("vendors.id", ondelete="CASCADE"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("id", Text, primary_key=True, index=True),
    Column("rank", Integer, nullable=False),
    Column("first_seen_on", Date, nullable=False),
    Column("lead", JSONB, nullable=False),
)

lead_marks = Table(
    "lead_marks",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("startup_id", Text, ForeignKey("vendors.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("lead", JSONB, nullable=False),
    Column("mark", Text, nullable=False),
    Column("marked_by", Text, nullable=False),
    Column("marked_at", Instant, nullable=False, server_default=func.now()),
    Column("undone_by", Text),  # Who took it back, or marked the lead again.
)

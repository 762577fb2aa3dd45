"""Today's pursuits, their signals and former ids, and people's decisions about them."""

from sqlalchemy import BigInteger, Boolean, Column, Date, ForeignKey, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Words, metadata

pursuits = Table(
    "pursuits",
    metadata,
    Column("id", Text, primary_key=True),
    Column("buyer_id", Text, nullable=False, index=True),
    Column("title", Text, nullable=False),
    Column("needs", Words, nullable=False),
    Column("categories", Words, nullable=False),
    Column("status", Text, nullable=False),
    Column("incumbent", Text),
    Column("next_decision_on", Date),
    Column("next_decision_is_estimate", Boolean),
    Column("next_decision_reason", Text),
    Column("last_signal_on", Date),
    Column("signal_ids", Words, nullable=False),  # Oldest first.
    Column("basis", Text, nullable=False),  # Of all that its buyer was grouped from: a change means grouping again.
)

pursuit_signals = Table(
    "pursuit_signals",
    metadata,
    Column("signal_id", Text, primary_key=True),
    Column("pursuit_id", Text, ForeignKey("pursuits.id", ondelete="CASCADE"), nullable=False, index=True),
)

pursuit_aliases = Table(
    "pursuit_aliases",
    metadata,
    Column("alias", Text, primary_key=True),
    Column("pursuit_id", Text, nullable=False),
)

pursuit_decisions = Table(
    "pursuit_decisions",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("action", Text, nullable=False),  # join, part or undo
    Column("groups", JSONB, nullable=False),  # Lists of signal ids: each stays together, and apart from the others.
    Column("summary", Text, nullable=False),
    Column("decided_by", Text, nullable=False),
    Column("decided_at", Instant, nullable=False, server_default=func.now()),
    Column("undone_by", Text),
)

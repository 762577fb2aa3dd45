"""What people decided about signals, and the analyses that changes have asked for."""

from sqlalchemy import ARRAY, BigInteger, Column, ForeignKey, Table, Text, func

from intel_pipeline.store.tables.base import Instant, metadata

analysis_requests = Table(
    "analysis_requests",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("reason", Text, nullable=False),
    Column("requested_at", Instant, nullable=False, server_default=func.clock_timestamp()),
    Column("status", Text, nullable=False, server_default="waiting"),  # waiting, taken or served
)

# It points at a notice, so that it follows the signal through merges.
signal_decisions = Table(
    "signal_decisions",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("notice_id", BigInteger, ForeignKey("notices.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("field", Text, nullable=False),  # category, a fact's name, or notices for an unmerge
    Column("was", Text),
    Column("value", Text),
    Column("row_ids", ARRAY(BigInteger), nullable=False),  # In `corrections`, `fact_corrections` or `notices`.
    Column("review_item_id", BigInteger),
    Column("decided_by", Text, nullable=False),
    Column("decided_at", Instant, nullable=False, server_default=func.now()),
    Column("undone_by", Text),
    Column("undone_at", Instant),
)

"""The ledger of everything sent, and the notifications that the console shows."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Table, Text, UniqueConstraint, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, metadata

# One row a message. `status` is pending, sending, sent, failed, unknown or superseded.
deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("channel", Text, nullable=False),  # slack, slack_chart, linear, email or webhook
    Column("key", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("payload", JSONB, nullable=False),
    Column("after_id", Integer, ForeignKey("deliveries.id"), index=True),  # A chart waits for its message.
    Column("status", Text, nullable=False, server_default="pending", index=True),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("error", Text),
    Column("retry_at", Instant),  # Null on a failed row: only a person sends it again.
    Column("receipt", JSONB, nullable=False, server_default="{}"),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
    Column("sent_at", Instant),
    Column("resent_by", Text),
    UniqueConstraint("channel", "key"),
)

notifications = Table(
    "notifications",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("key", Text, nullable=False),
    Column("recipient", Text, nullable=False, server_default=""),  # Empty for everybody.
    Column("is_alert", Boolean, nullable=False, server_default="false"),  # Meant for operators.
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False, server_default=""),
    Column("link", Text),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
    UniqueConstraint("key", "recipient"),
)

notification_reads = Table(
    "notification_reads",
    metadata,
    Column("notification_id", BigInteger, ForeignKey("notifications.id", ondelete="CASCADE"), primary_key=True),
    Column("reader", Text, primary_key=True),
)

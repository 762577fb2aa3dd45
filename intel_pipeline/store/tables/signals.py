"""Buyers, signals, their notices, and each notice's versions."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    func,
)
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Money, Words, metadata

buyers = Table(
    "buyers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("level", Text),
    Column("state", Text),
    Column("country", Text),
    Column("population", Integer),
)

signals = Table(
    "signals",
    metadata,
    Column("id", Text, primary_key=True),
    Column("side", Text, nullable=False),
    Column("version_id", BigInteger, index=True),  # The version that speaks for the signal today.
    Column("published_at", Instant, index=True),  # The earliest of its notices: an amendment is not new.
    Column("first_seen_at", Instant, nullable=False, server_default=func.now()),
)

signal_aliases = Table(
    "signal_aliases",
    metadata,
    Column("alias", Text, primary_key=True),
    Column("signal_id", Text, ForeignKey("signals.id"), nullable=False, index=True),
)

notices = Table(
    "notices",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False),
    Column("native_id", Text, nullable=False),
    Column("signal_id", Text, ForeignKey("signals.id"), nullable=False, index=True),
    Column("via_keyword", Text),  # Set while only a keyword search has found it.
    UniqueConstraint("source", "native_id"),
)

notice_versions = Table(
    "notice_versions",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("notice_id", BigInteger, ForeignKey("notices.id"), nullable=False),
    Column("content_hash", Text, nullable=False),
    Column("day", Date, nullable=False, index=True),  # The partition that collected it.
    Column("observed_at", Instant, nullable=False, server_default=func.now()),
    Column("effective_at", Instant),  # When the source says this version appeared; null for undated history.
    Column("raw_hash", Text),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False, server_default=""),
    Column("url", Text),
    Column("buyer", Text),
    Column("buyer_id", Text, ForeignKey("buyers.id"), index=True),
    Column("published_at", Instant),
    Column("deadline", Instant),
    Column("amount_usd", Money),
    Column("amount_max_usd", Money),
    Column("amount_original", Text),
    Column("is_ceiling", Boolean, nullable=False, server_default="false"),
    Column("notice_type", Text),
    Column("signal_type", Text, nullable=False),
    Column("stage", Text),
    Column("intent", Text, nullable=False, server_default="unknown"),
    Column("solicitation_number", Text),
    Column("codes", Words, nullable=False, server_default="{}"),
    Column("vendor", Text),
    Column("contract_end", Instant),
    Column("state", Text),
    Column("country", Text),
    Column("level", Text),
    Column("language", Text),
    Column("tags", JSONB, nullable=False, server_default="{}"),
    Column("entities", JSONB, nullable=False, server_default="{}"),
    Column("extra", JSONB, nullable=False, server_default="{}"),
    Index(None, "notice_id"),
)

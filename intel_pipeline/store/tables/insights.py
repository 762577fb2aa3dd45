"""Insights, the measures behind them, forecasts, and what people decided."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    func,
)
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Money, Words, metadata

# One row an analysed day, even one without insights. `notes` say what could not be judged.
analyses = Table(
    "analyses",
    metadata,
    Column("day", Date, primary_key=True),
    Column("signals", Integer, nullable=False, server_default="0"),
    Column("notes", Words, nullable=False, server_default="{}"),
    Column("overview", JSONB, nullable=False, server_default="{}"),
    Column("analyzed_at", Instant, nullable=False, server_default=func.now()),
)

insights = Table(
    "insights",
    metadata,
    Column("id", Text, primary_key=True),
    Column("as_of", Date, primary_key=True, index=True),
    Column("type", Text, nullable=False),
    Column("window_days", Integer),
    Column("title", Text, nullable=False),
    Column("summary", Text, nullable=False, server_default=""),
    Column("categories", Words, nullable=False, server_default="{}"),
    Column("direction", Text),
    Column("score", Float, nullable=False),
    Column("signal_ids", Words, nullable=False, server_default="{}"),
    Column("internal", Boolean, nullable=False, server_default="false"),
    Column("details", JSONB, nullable=False, server_default="{}"),
)

# Every category and frequent keyword in each window, whether or not it is a trend.
topic_measures = Table(
    "topic_measures",
    metadata,
    Column("as_of", Date, primary_key=True),
    Column("kind", Text, primary_key=True),  # category or keyword
    Column("topic", Text, primary_key=True),
    Column("window_days", Integer, primary_key=True),
    Column("signals", Integer, nullable=False),
    Column("buyers", Integer, nullable=False),
    Column("states", Integer, nullable=False),
    Column("sentiment", Float),
    Column("velocity", Float),  # Signals a week above or below the usual; null with too little history.
)

category_snapshots = Table(
    "category_snapshots",
    metadata,
    Column("week", Date, primary_key=True),
    Column("category", Text, primary_key=True),
    Column("signals", Integer, nullable=False),  # Public demand that is not routine.
    Column("buyers", Integer, nullable=False),
    Column("states", Integer, nullable=False),
    Column("routine_signals", Integer, nullable=False, server_default="0"),
    Column("internal_signals", Integer, nullable=False, server_default="0"),
    Column("median_amount_usd", Money),  # Ceilings are left out.
    Column("sentiment", Float),
    Column("vendors", Integer, nullable=False, server_default="0"),
)

forecasts = Table(
    "forecasts",
    metadata,
    Column("made_on", Date, primary_key=True),  # The last day of the history used.
    Column("category", Text, primary_key=True),
    Column("week", Date, primary_key=True),
    Column("expected", Float, nullable=False),
    Column("low", Float, nullable=False),
    Column("high", Float, nullable=False),
    Column("sources", Words, nullable=False, server_default="{}"),  # What it covers, and so what it is judged on.
)

# Every decision is kept; an opportunity's newest is its status.
outcomes = Table(
    "outcomes",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("insight_id", Text, nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("parts", JSONB, nullable=False),  # The score's parts when the decision was made.
    Column("note", Text),
    Column("decided_by", Text, nullable=False),
    Column("decided_at", Instant, nullable=False, server_default=func.now()),
)

follow_ups = Table(
    "follow_ups",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("outcome_id", BigInteger, ForeignKey("outcomes.id", ondelete="CASCADE"), nullable=False),
    Column("after_days", Integer, nullable=False),
    Column("due_on", Date, nullable=False),
    Column("answer", Text),
    Column("note", Text),
    Column("answered_by", Text),
    Column("answered_at", Instant),
    Column("moved", JSONB(none_as_null=True)),  # What its answer added to each weight, while that stands.
    UniqueConstraint("outcome_id", "after_days"),
)

weight_changes = Table(
    "weight_changes",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("before", JSONB, nullable=False),
    Column("after", JSONB, nullable=False),
    Column("reason", Text, nullable=False),
    Column("changed_by", Text, nullable=False),
    Column("changed_at", Instant, nullable=False, server_default=func.now()),
)

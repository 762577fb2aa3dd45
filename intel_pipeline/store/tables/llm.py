"""The gateway's call log, cache, budgets and pacing."""

from sqlalchemy import BigInteger, Column, Date, Index, Integer, Numeric, Table, Text, func

from intel_pipeline.store.tables.base import Instant, metadata

Cost = Numeric(18, 10)  # A call costs a small fraction of a cent.

# `outcome` is reserved (under way), answered, invalid, timeout, failed, cached, capped or avoided.
llm_calls = Table(
    "llm_calls",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("called_at", Instant, nullable=False, server_default=func.now(), index=True),
    Column("module", Text, nullable=False),
    Column("source", Text),
    Column("keyword", Text),
    Column("requester", Text),
    Column("startup_id", Text),
    Column("provider", Text),
    Column("model", Text),
    Column("outcome", Text, nullable=False),
    Column("calls", Integer, nullable=False, server_default="1"),  # One row stands for many avoided calls.
    Column("input_tokens", Integer, nullable=False, server_default="0"),
    Column("output_tokens", Integer, nullable=False, server_default="0"),
    Column("cost_usd", Cost, nullable=False, server_default="0"),
    Column("saved_usd", Cost, nullable=False, server_default="0"),
    Column("duration_ms", Integer, nullable=False, server_default="0"),
    Column("error", Text),
    Index(None, "module", "outcome", "id"),
)

llm_cache = Table(
    "llm_cache",
    metadata,
    Column("key", Text, primary_key=True),  # A hash: prompts are never stored.
    Column("answer", Text, nullable=False),
    Column("cost_usd", Cost, nullable=False),
    Column("created_at", Instant, nullable=False, server_default=func.now(), index=True),
)

# Running totals, reservations included, so that checking a cap does not add up the log.
llm_budgets = Table(
    "llm_budgets",
    metadata,
    Column("scope", Text, primary_key=True),  # total, module or requester
    Column("name", Text, primary_key=True),
    Column("period", Date, primary_key=True),  # The day, or the first of the month.
    Column("spent_usd", Cost, nullable=False),
)

llm_pacing = Table(
    "llm_pacing",
    metadata,
    Column("route", Text, primary_key=True),
    Column("next_call_at", Instant, nullable=False),
    Column("failures", Integer, nullable=False, server_default="0"),  # In a row.
    Column("resting_until", Instant),
)

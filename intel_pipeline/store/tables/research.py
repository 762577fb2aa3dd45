"""Research requests, the runs that answer them, and what those runs have collected."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, ForeignKey, Integer, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Words, metadata

# `status` is queued, running, done or failed.
research_jobs = Table(
    "research_jobs",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("subject_key", Text, nullable=False, index=True),
    Column("first_day", Date, nullable=False),
    Column("last_day", Date, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("opened_by", Text, nullable=False),
    Column("status", Text, nullable=False, server_default="queued", index=True),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
    Column("started_at", Instant),
    Column("seconds", Float),
)

research_briefs = Table(
    "research_briefs",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("scope_key", Text, nullable=False, index=True),
    Column("markdown", Text, nullable=False),
    Column("html", Text, nullable=False),
    Column("signal_ids", Words, nullable=False),
    Column("fresh_until", Instant, nullable=False),
)

research_requests = Table(
    "research_requests",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("question", Text, nullable=False),
    Column("requester", Text, nullable=False, index=True),
    Column("scope", JSONB, nullable=False),
    Column("job_id", BigInteger, ForeignKey("research_jobs.id"), index=True),
    Column("brief_id", BigInteger, ForeignKey("research_briefs.id")),
    Column("from_cache", Boolean, nullable=False, server_default="false"),
    Column("seconds", Float, nullable=False, server_default="0"),  # Its share of the run.
    Column("created_at", Instant, nullable=False, server_default=func.now()),
)

research_coverage = Table(
    "research_coverage",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False, index=True),
    Column("keyword", Text, nullable=False),
    Column("first_day", Date, nullable=False),
    Column("last_day", Date, nullable=False),
)

"""Verdicts of the audit, incidents, and the history of each source's rules."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, ForeignKey, Index, Integer, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, metadata

# One row a source and day that could be judged. `findings` has an entry for each dimension.
source_health = Table(
    "source_health",
    metadata,
    Column("source", Text, ForeignKey("sources.slug"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("verdict", Text, nullable=False),
    Column("findings", JSONB, nullable=False),
    Column("fetch_id", BigInteger),  # The saved page that shows the fault.
    Column("audited_at", Instant, nullable=False, server_default=func.now()),
)

# `scope` is "source:<slug>", "host:<host>", "platform:<name>" or "network".
incidents = Table(
    "incidents",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("scope", Text, nullable=False),
    Column("opened_on", Date, nullable=False),
    Column("closed_on", Date),
    Column("alerted_at", Instant),
)

incident_sources = Table(
    "incident_sources",
    metadata,
    Column("incident_id", BigInteger, ForeignKey("incidents.id"), primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), primary_key=True),
    Column("closed_on", Date),
    Column("day", Date, nullable=False),  # Of the newest bad verdict, which the next three columns repeat.
    Column("verdict", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("fetch_id", BigInteger),
    Column("acted_on", Date),  # The newest day whose verdict led to a relearn or a disabling.
)

# What happened to one source in an incident. `healing.events` names the kinds. Its two pages are never pruned.
incident_events = Table(
    "incident_events",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("incident_id", BigInteger, ForeignKey("incidents.id"), nullable=False, index=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("before_fetch_id", BigInteger),  # The last page that was read well.
    Column("after_fetch_id", BigInteger),
    Column("version", Integer),  # Of the rules that it is about.
    Column("sample", JSONB, nullable=False, server_default="[]"),
    Column("happened_at", Instant, nullable=False),
    Column("summarised_on", Date),  # The day of the summary that told of it.
    Column("checked_by", Text),  # Who found the sample right.
    Column("checked_at", Instant),
)

# `options` is the part of a source's configuration that says how to read it: selectors or a field mapping.
rule_versions = Table(
    "rule_versions",
    metadata,
    Column("source", Text, ForeignKey("sources.slug"), primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("options", JSONB, nullable=False),
    Column("origin", Text, nullable=False),
    Column("created_by", Text, nullable=False),
    Column("confidence", Float),
    Column("sample", JSONB, nullable=False, server_default="[]"),
    Column("fetch_id", BigInteger),  # The newest page at the time. Earlier pages had another structure.
    Column("created_at", Instant, nullable=False, server_default=func.now()),
    Column("standing", Text, nullable=False, server_default="trusted"),  # Or "probation".
    Column("reason", Text),  # Why it was withdrawn, or else why its probation ended.
    Column("withdrawn_at", Instant),  # The newest version that is not withdrawn is live.
    Column("withdrawn_by", Text),
)

# A request waits while `outcome` is null.
relearn_requests = Table(
    "relearn_requests",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("source", Text, ForeignKey("sources.slug"), nullable=False),
    Column("requested_by", Text, nullable=False),
    Column("is_manual", Boolean, nullable=False),
    Column("requested_at", Instant, nullable=False, server_default=func.now()),
    Column("outcome", Text),
    Column("detail", Text),
    Column("finished_at", Instant),
)
Index(None, relearn_requests.c.source, unique=True, postgresql_where=relearn_requests.c.outcome.is_(None))

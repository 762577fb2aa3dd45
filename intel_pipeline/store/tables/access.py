"""Who may use the console and the API, and what they changed."""

from sqlalchemy import BigInteger, Column, ForeignKey, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, metadata

users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("startup_id", Text, ForeignKey("vendors.id")),  # A founder's.
    Column("password_hash", Text),
    Column("signed_in_at", Instant),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
)

# `kind` is session, link, token or slack. A token has a role and startup of its own; the others have their user's.
credentials = Table(
    "credentials",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("role", Text),
    Column("startup_id", Text, ForeignKey("vendors.id")),
    Column("expires_at", Instant),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
)

sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("name", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("tried_at", Instant, nullable=False, server_default=func.now(), index=True),
)

change_log = Table(
    "change_log",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("changed_at", Instant, nullable=False, server_default=func.now()),
)

saved_searches = Table(
    "saved_searches",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("search", JSONB, nullable=False),
    Column("created_at", Instant, nullable=False, server_default=func.now()),
)

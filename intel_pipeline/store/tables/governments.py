"""The registry of governments, the directories that it is built from, and what people decided about buyers."""

from sqlalchemy import BigInteger, Column, Integer, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Words, metadata

# What each directory said when it was last read, so that one can be replaced and the others kept.
government_directories = Table(
    "government_directories",
    metadata,
    Column("name", Text, primary_key=True),
    Column("listings", JSONB, nullable=False),
    Column("read_at", Instant, nullable=False, server_default=func.now()),
)

# Built from all the directories, and replaced whole. A body that signals name has the same id in `buyers`.
governments = Table(
    "governments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("level", Text),
    Column("state", Text, index=True),
    Column("country", Text),
    Column("parent_id", Text),
    Column("population", Integer),
    Column("timezone", Text),
    Column("website", Text),
    Column("domains", Words, nullable=False, server_default="{}"),
    Column("aliases", Words, nullable=False, server_default="{}"),
    Column("census_id", Text),
    Column("nces_id", Text),
    Column("directories", Words, nullable=False, server_default="{}"),
)

buyer_decisions = Table(
    "buyer_decisions",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("action", Text, nullable=False),  # merge, part, assign or edit
    Column("buyer_id", Text, nullable=False),
    Column("other_id", Text),
    Column("written", Text),  # A buyer's name as notices write it.
    Column("state", Text),
    Column("source", Text),
    Column("values", JSONB, nullable=False, server_default="{}"),
    Column("decided_by", Text, nullable=False),
    Column("decided_at", Instant, nullable=False, server_default=func.now()),
    Column("undone_at", Instant),
)

# Ids that buyers once had.
buyer_aliases = Table(
    "buyer_aliases",
    metadata,
    Column("alias", Text, primary_key=True),
    Column("buyer_id", Text, nullable=False, index=True),
)

"""Embeddings, the label of each notice version, and what people taught the classifier."""

from pgvector.sqlalchemy import Vector
from sqlalchemy import BigInteger, Boolean, Column, Date, Float, ForeignKey, Index, Integer, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, Words, metadata

embeddings = Table(
    "embeddings",
    metadata,
    Column("text_hash", Text, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("vector", Vector(), nullable=False),
)

labels = Table(
    "labels",
    metadata,
    Column("version_id", BigInteger, ForeignKey("notice_versions.id", ondelete="CASCADE"), primary_key=True),
    Column("text_hash", Text, nullable=False, index=True),
    Column("relevant", Boolean, nullable=False),
    Column("categories", Words, nullable=False, server_default="{}"),  # Best first.
    Column("needs", Words, nullable=False, server_default="{}"),  # Best first.
    Column("confidence", Float, nullable=False),
    Column("relevance", Float, nullable=False, server_default="1"),  # The chance of that alone.
    Column("unfit", Boolean, nullable=False, server_default="false"),
    Column("keywords", Words, nullable=False, server_default="{}"),
    Column("entities", JSONB, nullable=False, server_default="{}"),  # Those that spaCy found.
    Column("method", Text, nullable=False, server_default="local"),  # local, codes, translated, llm or correction
    Column("likeliest", Text),  # The category that it would have if it were relevant.
    Column("asked_llm", Boolean, nullable=False, server_default="false"),
    Column("wording_hash", Text, index=True),  # Of the text and the code that keywords and entities came from.
    Column("basis", Text, index=True),  # Of the code, word lists and models: a change means labelling again.
    Column("labelled_at", Instant, nullable=False, server_default=func.now()),
    Index(None, "keywords", postgresql_using="gin"),
)

added_categories = Table(
    "added_categories",
    metadata,
    Column("slug", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("examples", Words, nullable=False),
    Column("terms", Words, nullable=False),
    Column("added_at", Instant, nullable=False, server_default=func.now()),
)

# A correction points at the version that the person read, so it follows that notice through merges.
corrections = Table(
    "corrections",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("version_id", BigInteger, ForeignKey("notice_versions.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("category", Text),  # Null means not relevant.
    Column("corrected_by", Text, nullable=False),
    Column("corrected_at", Instant, nullable=False, server_default=func.now()),
)

refits = Table(
    "refits",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("week", Date, nullable=False),
    Column("last_correction_id", BigInteger, nullable=False, unique=True),
    Column("corrections", Integer, nullable=False),
    Column("accuracy_before", Float, nullable=False),
    Column("accuracy_after", Float, nullable=False),
    Column("live", Boolean, nullable=False),
    Column("fitted_at", Instant, nullable=False, server_default=func.now()),
)

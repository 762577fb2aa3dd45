"""Embeddings, and the label of each notice version."""

from pgvector.sqlalchemy import Vector
from sqlalchemy import BigInteger, Boolean, Column, Float, ForeignKey, Table, Text, func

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
    Column("confidence", Float, nullable=False),
    Column("unfit", Boolean, nullable=False, server_default="false"),
    Column("keywords", Words, nullable=False, server_default="{}"),
    Column("method", Text, nullable=False, server_default="local"),  # local, llm or correction
    Column("labelled_at", Instant, nullable=False, server_default=func.now()),
)

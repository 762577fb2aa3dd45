"""Small facts about the installation."""

from sqlalchemy import Column, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import metadata

home_state = Table(
    "home_state",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", JSONB, nullable=False),
)

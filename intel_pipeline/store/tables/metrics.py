"""Readings of the pipeline's own health."""

from sqlalchemy import Column, Table
from sqlalchemy.dialects.postgresql import JSONB

from intel_pipeline.store.tables.base import Instant, metadata

# `samples` is a list of [name, labels, value].
metric_readings = Table(
    "metric_readings",
    metadata,
    Column("read_at", Instant, primary_key=True),
    Column("samples", JSONB, nullable=False),
)

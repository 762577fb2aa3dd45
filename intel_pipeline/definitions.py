"""The Dagster code location."""

from intel_pipeline.orchestration.assembly import build_definitions
from intel_pipeline.orchestration.partitions import first_source_day

defs = build_definitions(first_source_day())

"""The Dagster code location. Importing it reads the settings, and neither writes nor starts anything."""

from intel_pipeline.orchestration.assembly import build_definitions
from intel_pipeline.orchestration.partitions import peek_first_source_day
from intel_pipeline.settings import Settings

_settings = Settings()
defs = build_definitions(_settings, peek_first_source_day(_settings))

"""File import: a connector's own format, a PDF or any table, staged for the one write path."""

from intel_pipeline.sources.importing.options import ImportOptions
from intel_pipeline.sources.importing.result import ImportResult
from intel_pipeline.sources.importing.stage import stage_file
from intel_pipeline.sources.importing.tables import read_table

__all__ = ["ImportOptions", "ImportResult", "read_table", "stage_file"]

"""Assembles every area's assets, jobs, schedules and sensors."""

from datetime import date
from functools import lru_cache

import dagster as dg

from intel_pipeline.orchestration import (
    analysis,
    delivery,
    healing,
    improve,
    insights,
    learning,
    reports,
    research,
    scheduling,
    upkeep,
    vendors,
)
from intel_pipeline.orchestration.collection import collection_definitions
from intel_pipeline.orchestration.partitions import source_days
from intel_pipeline.orchestration.resources import RESOURCES

_AREAS = (scheduling, analysis, learning, insights, reports, delivery, healing, vendors, improve, research, upkeep)


@lru_cache(maxsize=2)
def build_definitions(first_source_day: date) -> dg.Definitions:
    return dg.Definitions.merge(
        collection_definitions(source_days(first_source_day)),
        *(area.defs for area in _AREAS),
        # One process a run loads the models once. More cores and machines come from running several runs.
        dg.Definitions(resources=RESOURCES, executor=dg.in_process_executor),
    )

"""Assembles every area's assets, jobs, schedules and sensors."""

from datetime import date

import dagster as dg

from intel_pipeline.orchestration import (
    analysis,
    delivery,
    following,
    governments,
    healing,
    improve,
    insights,
    leads,
    learning,
    market,
    outlets,
    reports,
    research,
    scheduling,
    staff_reports,
    upkeep,
    vendors,
)
from intel_pipeline.orchestration.collection import collection_definitions
from intel_pipeline.orchestration.partitions import source_days
from intel_pipeline.orchestration.resources import resources_for
from intel_pipeline.settings import Settings

_AREAS = (
    *(scheduling, analysis, staff_reports, learning, market, insights, leads, reports),
    *(healing, vendors, improve, research, governments, following, upkeep),
)


def build_definitions(settings: Settings, first_source_day: date, **resources: object) -> dg.Definitions:
    """The whole code location. A resource that is given takes the place of the one with its name."""
    return dg.Definitions.merge(
        collection_definitions(source_days(first_source_day)),
        delivery.delivery_definitions(settings.report_hour),
        outlets.outlet_definitions(settings.report_hour),
        *(area.defs for area in _AREAS),
        # One process a run loads the models once. More cores and machines come from running several runs.
        dg.Definitions(resources=resources_for(settings) | resources, executor=dg.in_process_executor),
    )

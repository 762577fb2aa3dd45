"""Assembles every area's assets, jobs, schedules and sensors."""

import importlib
import pkgutil
from datetime import date
from functools import lru_cache

import dagster as dg

from intel_pipeline import orchestration
from intel_pipeline.orchestration.collection import collection_definitions
from intel_pipeline.orchestration.partitions import source_days
from intel_pipeline.orchestration.resources import RESOURCES


@lru_cache(maxsize=2)
def build_definitions(first_source_day: date) -> dg.Definitions:
    modules = [
        importlib.import_module(f"{orchestration.__name__}.{m.name}")
        for m in pkgutil.iter_modules(orchestration.__path__)
    ]
    return dg.Definitions.merge(
        collection_definitions(source_days(first_source_day)),
        *(module.defs for module in modules if hasattr(module, "defs")),
        # One process a run loads the models once. More cores and machines come from running several runs.
        dg.Definitions(resources=RESOURCES, executor=dg.in_process_executor),
    )

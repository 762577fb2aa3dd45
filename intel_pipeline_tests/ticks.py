"""Evaluates the real sensors and schedules, and runs what they ask for, as the daemon does."""

from types import SimpleNamespace

import dagster as dg

from intel_pipeline import clock
from intel_pipeline.orchestration import launch
from intel_pipeline.orchestration.assembly import build_definitions
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.orchestration.partitions import first_source_day
from intel_pipeline.orchestration.resources import resources_for
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database


def evaluate(name, cursor=None):
    settings = Settings()
    db, resources = open_database(settings), resources_for(settings)
    repository = build_definitions(settings, first_source_day(db)).get_repository_def()
    if repository.has_sensor_def(name):
        definition = repository.get_sensor_def(name)
        context = dg.build_sensor_context(open_instance(db), cursor, repository_def=repository, resources=resources)
    else:
        definition = repository.get_schedule_def(name)
        context = dg.build_schedule_context(
            open_instance(db), clock.now(), repository_def=repository, resources=resources
        )
    with context:
        result = definition.evaluate_tick(context)
    requests = [
        one.with_replaced_attrs(job_name=one.job_name or definition.job_name) for one in result.run_requests or []
    ]
    return SimpleNamespace(run_requests=requests, cursor=getattr(result, "cursor", None))


def tick(name, cursor=None, run=True):
    """Returns the run requests."""
    db = open_database(Settings())
    requests = evaluate(name, cursor).run_requests
    for request in requests if run else ():
        launch.run_job(db, request.job_name, request.partition_key, request.run_config)
    return requests

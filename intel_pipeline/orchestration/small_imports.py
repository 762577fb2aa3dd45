"""Records the materialisations and checks of small imports, which do their work outside a run."""

from time import perf_counter

import dagster as dg
from sqlalchemy import Engine

from intel_pipeline.categorize.stage import LabelResult
from intel_pipeline.operations.small_imports import Step, take_unreported
from intel_pipeline.orchestration import results
from intel_pipeline.orchestration.partitions import first_source_day, source_day_key
from intel_pipeline.orchestration.shared_runs import NOT_ASKED
from intel_pipeline.orchestration.sharing import plan_runs
from intel_pipeline.signals.write import WriteResult
from intel_pipeline.sources.collect import CollectResult
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.store.database import settings_of


def report_small_imports(db: Engine, instance: dg.DagsterInstance) -> None:
    with db.begin() as conn:
        for step in take_unreported(conn):
            started = perf_counter() - step.seconds
            if step.asset == "categorized_signals":
                result = results.categorized(LabelResult(**step.figures), started)
                _report(instance, step.asset, step.day.isoformat(), result)
            else:
                _report_stored(db, instance, step, results.normalized(WriteResult(**step.figures), started))


def _report_stored(db: Engine, instance: dg.DagsterInstance, step: Step, stored: dg.MaterializeResult) -> None:
    first_source_day(db, at_latest=step.day)
    with db.connect() as conn:
        sources = list_sources(conn)
    imported = [(source, step.day) for source in sources if source.slug == step.slug]  # None, if it has been removed.
    for run in plan_runs(instance, imported, sources, settings_of(db)):
        partition = source_day_key(run.partition, run.day)
        raw = results.collected(db, step.slug, step.day, CollectResult("skipped", NOT_ASKED), perf_counter())
        _report(instance, "raw_scrapes", partition, raw)
        _report(instance, step.asset, partition, stored)


def _report(instance: dg.DagsterInstance, asset: str, partition: str, result: dg.MaterializeResult) -> None:
    instance.report_runless_asset_event(
        dg.AssetMaterialization(asset, "By `intel import`.", result.metadata, partition=partition)
    )
    for check in result.check_results:
        instance.report_runless_asset_event(
            dg.AssetCheckEvaluation(
                asset_key=dg.AssetKey(asset),
                check_name=str(check.check_name),
                passed=check.passed,
                severity=check.severity,
                description=check.description,
                partition=partition,
            )
        )

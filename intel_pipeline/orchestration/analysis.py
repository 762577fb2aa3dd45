"""`categorized_signals`, and the job and sensor that carry new versions on to the insights."""

from collections.abc import Iterator
from datetime import timedelta
from time import perf_counter

import dagster as dg

from intel_pipeline.categorize.stage import days_with_unlabelled, label_pending
from intel_pipeline.clock import now, today
from intel_pipeline.orchestration import results
from intel_pipeline.orchestration.metadata import DAILY
from intel_pipeline.orchestration.partitions import DAYS, partition_day
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.orchestration.runs import RUNNING, SCHEDULER_OFF, partitions_under_way
from intel_pipeline.orchestration.scheduling import COLLECT_JOB
from intel_pipeline.store.analysis_requests import waiting_requests

ANALYSIS_ASSETS = ["categorized_signals", "keyword_clusters", "pursuits", "market_insights", "startup_leads"]
_ANALYSIS_OWED = "analysis owed"


@dg.asset(
    deps=["normalized_signals"],
    partitions_def=DAYS,
    group_name="analyze",
    pool="models",
    freshness_policy=DAILY,
    check_specs=[
        dg.AssetCheckSpec(
            "most_are_categorised",
            asset="categorized_signals",
            description="At most two thirds of the relevant signals fit no category with confidence.",
            partitions_def=DAYS,
        )
    ],
)
def categorized_signals(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row a version collected that day, with its embedding, relevance, categories and keywords."""
    day = partition_day(context)
    started = perf_counter()
    result = label_pending(database.engine(), day, day)
    return results.categorized(result, started)


analysis_job = dg.define_asset_job(
    "analysis",
    ANALYSIS_ASSETS,
    description="Categorises a day's new versions, then builds its pursuits, insights and leads. Sends nothing.",
    tags={"dagster/retry_on_asset_or_op_failure": "true"},
)

categorize_job = dg.define_asset_job(
    "categorize", [categorized_signals], description="Categorises a backfilled day's new versions, and no more."
)


@dg.sensor(jobs=[analysis_job, categorize_job], minimum_interval_seconds=60, default_status=RUNNING)
def unlabelled_days(context: dg.SensorEvaluationContext, database: Database) -> Iterator[dg.RunRequest | dg.SkipReason]:
    """Analyses today and yesterday as versions arrive. Earlier days are categorised, and then today analysed once.

    One analysis of today also serves all the decisions and imports that have requested one.
    """
    if not database.settings.scheduling:
        yield SCHEDULER_OFF
        return
    with database.engine().connect() as conn:
        waiting, requested = days_with_unlabelled(conn), waiting_requests(conn)
    jobs = (COLLECT_JOB, categorize_job.name, analysis_job.name)
    under_way = {name: partitions_under_way(context.instance, name) for name in jobs}
    for day, newest_version in sorted(waiting.items()):
        job = analysis_job if day >= today() - timedelta(days=1) else categorize_job
        if job is categorize_job:
            context.update_cursor(_ANALYSIS_OWED)
        if day.isoformat() not in under_way[job.name]:
            # A run key is spent for good: the version admits late data, and the hour a new try after a failure.
            key = f"{day}:{newest_version}:{now():%Y%m%d%H}"
            yield dg.RunRequest(key, partition_key=day.isoformat(), job_name=job.name)
    if context.cursor == _ANALYSIS_OWED and not waiting and not any(under_way.values()):
        context.update_cursor("analysed")
        yield dg.RunRequest(partition_key=today().isoformat(), job_name=analysis_job.name)
    elif requested and not waiting and not under_way[analysis_job.name] | under_way[categorize_job.name]:
        key = f"request:{requested[-1].id}:{now():%Y%m%d%H}"
        yield dg.RunRequest(key, partition_key=today().isoformat(), job_name=analysis_job.name)


defs = dg.Definitions(assets=[categorized_signals], jobs=[analysis_job, categorize_job], sensors=[unlabelled_days])

"""`market_insights` and `category_snapshots`."""

from dataclasses import asdict
from datetime import timedelta
from time import perf_counter

import dagster as dg

from intel_pipeline.clock import today
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.insights.checks import uncited_insights
from intel_pipeline.insights.forecasts import store_forecasts
from intel_pipeline.insights.snapshots import store_snapshots
from intel_pipeline.orchestration.metadata import (
    DAILY,
    WEEKLY,
    check_spec,
    counts_and_preview,
    fault_check,
    share_check,
)
from intel_pipeline.orchestration.partitions import DAYS, WEEKS, depends_on, partition_day
from intel_pipeline.orchestration.resources import Database


@dg.asset(
    deps=[depends_on(parent) for parent in ("keyword_clusters", "pursuits", "vendor_entrants", "vendor_changes")],
    partitions_def=DAYS,
    group_name="analyze",
    pool="models",
    freshness_policy=DAILY,
    check_specs=check_spec("market_insights", "insights_are_cited", "Every insight cites stored evidence.", DAYS),
)
def market_insights(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row an insight as of that day: clusters, matches, gaps, trends, expiries, moves, opportunities and alerts."""
    started = perf_counter()
    analysis = analyze_day(database.engine(), partition_day(context))
    found = sorted(analysis.insights, key=lambda insight: (insight.type != "cluster", -insight.score))
    figures = {
        "signals": analysis.signals,
        "insights": len(found),
        **analysis.counts(),
        "notes": " ".join(analysis.notes),
        "preview": ({"type": one.type, "title": one.title, "score": one.score} for one in found),
    }
    with database.engine().connect() as conn:
        uncited = uncited_insights(conn, partition_day(context))
    return dg.MaterializeResult(
        metadata=counts_and_preview(figures, started),
        check_results=[fault_check("insights_are_cited", uncited)],
    )


@dg.asset(
    deps=[depends_on("categorized_signals")],
    partitions_def=WEEKS,
    group_name="improve",
    freshness_policy=WEEKLY,
    check_specs=check_spec(
        "category_snapshots", "supply_is_known", "At most a quarter of the categories have no vendor.", WEEKS
    ),
)
def category_snapshots(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row a category and week: its demand and its supply. A week that has ended also gets its forecasts."""
    db, monday, started = database.engine(), partition_day(context), perf_counter()
    with db.begin() as conn:
        snapshots = store_snapshots(conn, monday)
    sunday = monday + timedelta(days=6)
    figures = {"categories": len(snapshots), "forecasts": store_forecasts(db, sunday) if sunday < today() else 0}
    unknown = sum(not snapshot.vendors for snapshot in snapshots)
    return dg.MaterializeResult(
        metadata=counts_and_preview(figures | {"preview": map(asdict, snapshots)}, started),
        check_results=[share_check("supply_is_known", unknown, len(snapshots), at_most=0.25)],
    )


defs = dg.Definitions(assets=[market_insights, category_snapshots])

"""The three reports as assets. Materialising one never sends it."""

from datetime import date, timedelta
from time import perf_counter
from typing import Any

import dagster as dg
from sqlalchemy import Engine

from intel_pipeline.clock import today
from intel_pipeline.orchestration.metadata import DAILY, fault_check
from intel_pipeline.orchestration.partitions import DAYS, MONTHS, WEEKS, depends_on, partition_day
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.reports.build import write_report
from intel_pipeline.reports.checks import checks_for
from intel_pipeline.reports.model import Kind
from intel_pipeline.reports.store import period_end, period_start, save_report

ASSETS: dict[Kind, str] = {"daily": "daily_digest", "weekly": "weekly_synthesis", "monthly": "monthly_brief"}


class ReportOptions(dg.Config):
    as_of: str | None = None  # A day within the period. Default: its last day, or today.
    to_send: bool = False  # Take up from the last report that was sent, not from the last one built.


def report_config(kind: Kind, as_of: date, to_send: bool = False) -> dict[str, Any]:
    return {"ops": {ASSETS[kind]: {"config": {"as_of": as_of.isoformat(), "to_send": to_send}}}}


def _options(kind: Kind, partitions: Any, late_after_days: int = 0) -> dict[str, Any]:
    late = timedelta(days=late_after_days)
    return {
        "partitions_def": partitions,
        "group_name": "report",
        "freshness_policy": dg.FreshnessPolicy.time_window(late + timedelta(days=2), late) if late else DAILY,
        "check_specs": [
            dg.AssetCheckSpec(
                one.name, asset=ASSETS[kind], description=one.expected, blocking=one.blocking, partitions_def=partitions
            )
            for one in checks_for(kind)
        ],
    }


@dg.asset(deps=["market_insights"], **_options("daily", DAYS))
def daily_digest(context: dg.AssetExecutionContext, config: ReportOptions, database: Database) -> dg.MaterializeResult:
    """The day's digest: top new signals, shared needs, competitor moves, deadlines and missing sources."""
    return _materialize(context, database, "daily", config)


@dg.asset(deps=[depends_on("market_insights")], **_options("weekly", WEEKS, 8))
def weekly_synthesis(
    context: dg.AssetExecutionContext, config: ReportOptions, database: Database
) -> dg.MaterializeResult:
    """The week's problems to back, introductions to make, trends, new scores and category heat map."""
    return _materialize(context, database, "weekly", config)


@dg.asset(
    deps=[depends_on("market_insights"), depends_on("weekly_synthesis"), depends_on("category_snapshots")],
    **_options("monthly", MONTHS, 32),
)
def monthly_brief(context: dg.AssetExecutionContext, config: ReportOptions, database: Database) -> dg.MaterializeResult:
    """The month's product bets, earlier predictions against what happened, and shifts in the landscape."""
    return _materialize(context, database, "monthly", config)


def _materialize(
    context: dg.AssetExecutionContext, database: Database, kind: Kind, config: ReportOptions
) -> dg.MaterializeResult:
    first_day = partition_day(context)
    as_of = date.fromisoformat(config.as_of) if config.as_of else min(period_end(kind, first_day), today())
    if period_start(kind, as_of) != first_day:
        raise dg.Failure(f"as_of {as_of} is outside the partition {first_day}.", allow_retries=False)
    return build_and_check(database.engine(), kind, as_of, config.to_send)


def build_and_check(db: Engine, kind: Kind, as_of: date, to_send: bool) -> dg.MaterializeResult:
    started = perf_counter()
    report = write_report(db, kind, as_of, to_send)
    stored = save_report(db, report)
    with db.connect() as conn:
        results = [fault_check(check.name, check.find(conn, stored), check.blocking) for check in checks_for(kind)]
    metadata: dict[str, Any] = {
        "items": len(report.items),
        "slack_blocks": len(stored.blocks),
        "as_of": as_of.isoformat(),
        "seconds": round(perf_counter() - started, 2),
        "report": dg.MetadataValue.md(stored.markdown),
    }
    return dg.MaterializeResult(metadata=metadata, check_results=results)


defs = dg.Definitions(assets=[daily_digest, weekly_synthesis, monthly_brief])

"""The three reports as assets. Materialising one never sends it."""

from datetime import date, timedelta
from time import perf_counter
from typing import Any

import dagster as dg

from intel_pipeline.clock import today
from intel_pipeline.orchestration.metadata import DAILY
from intel_pipeline.orchestration.partitions import DAYS, MONTHS, WEEKS, depends_on, partition_day
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.reports import checks
from intel_pipeline.reports.build import write_report
from intel_pipeline.reports.model import Kind
from intel_pipeline.reports.render.blocks import blocks_problems
from intel_pipeline.reports.store import period_end, period_start, save_report

_CHECKS = {
    "items_are_cited": "Every finding links to its evidence.",
    "nothing_repeats": "No finding appears twice.",
    "fits_slack": "The blocks keep to Slack's limits.",
    "five_minutes": f"At most {checks.WORDS_IN_FIVE_MINUTES:,} words.",
}
_DIGEST_CHECKS = _CHECKS | {
    "leads_are_live": "Only relevant, live RFIs and bids lead, and none is routine buying.",
    "sources_are_in": "No source is missing.",
}
_WARNINGS = ("five_minutes", "sources_are_in")


class ReportOptions(dg.Config):
    as_of: str | None = None  # A day within the period. Default: its last day, or today.


def _options(name: str, partitions: Any, described: dict[str, str], late_after_days: int = 0) -> dict[str, Any]:
    late = timedelta(days=late_after_days)
    return {
        "partitions_def": partitions,
        "group_name": "report",
        "freshness_policy": dg.FreshnessPolicy.time_window(late + timedelta(days=2), late) if late else DAILY,
        "check_specs": [
            dg.AssetCheckSpec(check, asset=name, description=description, partitions_def=partitions)
            for check, description in described.items()
        ],
    }


@dg.asset(deps=["market_insights"], **_options("daily_digest", DAYS, _DIGEST_CHECKS))
def daily_digest(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """The day's digest: top new signals, shared needs, competitor moves, deadlines and missing sources."""
    return _materialize(context, database, "daily")


@dg.asset(deps=[depends_on("market_insights")], **_options("weekly_synthesis", WEEKS, _CHECKS, 8))
def weekly_synthesis(
    context: dg.AssetExecutionContext, config: ReportOptions, database: Database
) -> dg.MaterializeResult:
    """The week's problems to back, introductions to make, trends, new scores and category heat map."""
    return _materialize(context, database, "weekly", config.as_of)


@dg.asset(
    deps=[depends_on("market_insights"), depends_on("weekly_synthesis")],
    **_options("monthly_brief", MONTHS, _CHECKS, 32),
)
def monthly_brief(context: dg.AssetExecutionContext, config: ReportOptions, database: Database) -> dg.MaterializeResult:
    """The month's product bets, earlier predictions against what happened, and shifts in the landscape."""
    return _materialize(context, database, "monthly", config.as_of)


def _materialize(
    context: dg.AssetExecutionContext, database: Database, kind: Kind, asked_day: str | None = None
) -> dg.MaterializeResult:
    db, started, first_day = database.engine(), perf_counter(), partition_day(context)
    as_of = date.fromisoformat(asked_day) if asked_day else min(period_end(kind, first_day), today())
    if period_start(kind, as_of) != first_day:
        raise dg.Failure(f"as_of {as_of} is outside the partition {first_day}.", allow_retries=False)
    report = write_report(db, kind, as_of)
    stored = save_report(db, report)
    faults = {
        "items_are_cited": checks.uncited_items(report),
        "nothing_repeats": checks.repeated_items(report),
        "fits_slack": blocks_problems(stored.blocks),
        "five_minutes": checks.excess_length(report),
    }
    if kind == "daily":
        with db.connect() as conn:
            faults |= {"leads_are_live": checks.unfit_leads(conn, report), "sources_are_in": report.facts["missing"]}
    return dg.MaterializeResult(
        metadata={
            "items": len(report.items),
            "slack_blocks": len(stored.blocks),
            "as_of": as_of.isoformat(),
            "seconds": round(perf_counter() - started, 2),
            "report": dg.MetadataValue.md(stored.markdown),
        },
        check_results=[_result(name, found) for name, found in faults.items()],
    )


def _result(name: str, faults: list[str]) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=name,
        passed=not faults,
        severity=dg.AssetCheckSeverity.WARN if name in _WARNINGS else dg.AssetCheckSeverity.ERROR,
        description=f"Expected: {_DIGEST_CHECKS[name]} Found: {'; '.join(faults[:20])}." if faults else None,
    )


defs = dg.Definitions(assets=[daily_digest, weekly_synthesis, monthly_brief])

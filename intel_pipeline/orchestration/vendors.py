"""`vendor_entrants` and `vendor_changes`."""

from dataclasses import asdict
from time import perf_counter
from typing import Any

import dagster as dg

from intel_pipeline.learning.mentions import last_day_of
from intel_pipeline.orchestration.metadata import WEEKLY, check_spec, counts_and_preview, share_check
from intel_pipeline.orchestration.partitions import WEEKS, depends_on, partition_day
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.vendors.awardees import link_awardees
from intel_pipeline.vendors.capabilities import embed_vendors
from intel_pipeline.vendors.changes.tracker import track_changes
from intel_pipeline.vendors.entrants import find_entrants

_WEEKLY: dict[str, Any] = {
    "deps": [depends_on("categorized_signals")],
    "partitions_def": WEEKS,
    "group_name": "improve",
    "pool": "models",
    "freshness_policy": WEEKLY,
}


@dg.asset(
    **_WEEKLY,
    check_specs=check_spec(
        "vendor_entrants", "few_need_a_person", "At most a third of the companies go to review.", WEEKS
    ),
)
def vendor_entrants(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row a new company in our market, and the registry's entries for the vendors that governments name."""
    db, sunday, started = database.engine(), last_day_of(partition_day(context)), perf_counter()
    entrants, awardees = find_entrants(db, sunday), link_awardees(db, sunday)
    embed_vendors(db)
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(entrants) | asdict(awardees), started),
        check_results=[share_check("few_need_a_person", entrants.proposed, entrants.companies, at_most=1 / 3)],
    )


@dg.asset(
    **_WEEKLY,
    check_specs=check_spec(
        "vendor_changes", "sites_are_read", "At most a quarter of the watched sites were never read.", WEEKS
    ),
)
def vendor_changes(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row a meaningful change at a vendor by the week's end, from its pages or the news, with before and after."""
    started = perf_counter()
    result = track_changes(database.engine(), last_day_of(partition_day(context)))
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(result), started),
        check_results=[share_check("sites_are_read", result.sites_unread, result.sites, at_most=0.25)],
    )


defs = dg.Definitions(assets=[vendor_entrants, vendor_changes])

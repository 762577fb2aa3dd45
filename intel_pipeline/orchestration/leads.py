"""`startup_leads`."""

from time import perf_counter

import dagster as dg

from intel_pipeline.insights.queries import insights_on
from intel_pipeline.leads import checks
from intel_pipeline.leads.finding import Prospects, refresh_leads
from intel_pipeline.orchestration.metadata import DAILY, check_spec, counts_and_preview, fault_check
from intel_pipeline.orchestration.partitions import DAYS, depends_on, partition_day
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.store.analysis_requests import serve_requests
from intel_pipeline.vendors.startups import list_startups

_CHECKS = {
    "leads_are_in_territory": "No startup is sent outside its territory.",
    "leads_are_public": "Every lead cites only public records that were known on its day.",
    "leads_are_not_just_awarded": f"No lead's buyer bought for its need in the last {checks.JUST_AWARDED.days} days.",
}


@dg.asset(
    deps=[depends_on("pursuits"), depends_on("market_insights")],
    partitions_def=DAYS,
    group_name="analyze",
    pool="models",
    freshness_policy=DAILY,
    check_specs=[spec for name, what in _CHECKS.items() for spec in check_spec("startup_leads", name, what, DAYS)],
)
def startup_leads(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row a startup and lead as of that day, and how many of the day's opportunities no startup is sent to."""
    db, day, started = database.engine(), partition_day(context), perf_counter()
    with db.connect() as conn:
        startups = list_startups(conn)
    prospects = Prospects(db, day) if startups else None
    for startup in startups:
        refresh_leads(db, startup, day, prospects)
    with db.begin() as conn:
        serve_requests(conn, day)
        found = checks.stored_leads(conn, day)
        faults = (
            checks.outside_territory(found),
            checks.not_public(conn, found, day),
            checks.just_awarded(conn, found, day),
        )
        results = [fault_check(name, its, is_error=True) for name, its in zip(_CHECKS, faults, strict=True)]
        opportunities = [one for one in insights_on(conn, day) if one.type == "opportunity"]
    cited = {id for _, lead in found for id in lead.signal_ids}
    figures = {
        "startups": len(startups),
        "leads": len(found),
        "opportunities_with_no_lead": sum(cited.isdisjoint(one.signal_ids) for one in opportunities),
        "preview": ({"startup": one.name, "buyer": lead.buyer_name, "title": lead.title} for one, lead in found),
    }
    return dg.MaterializeResult(metadata=counts_and_preview(figures, started), check_results=results)


defs = dg.Definitions(assets=[startup_leads])

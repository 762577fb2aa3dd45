"""`pursuits`."""

from time import perf_counter

import dagster as dg

from intel_pipeline.market.contracts import store_contracts
from intel_pipeline.market.stored_pursuits import MOST_SIGNALS, overgrown_pursuits, store_pursuits
from intel_pipeline.orchestration.metadata import DAILY, check_spec, counts_and_preview, fault_check
from intel_pipeline.orchestration.partitions import DAYS, depends_on, partition_day
from intel_pipeline.orchestration.resources import Database
from intel_pipeline.store.analysis_requests import take_requests


@dg.asset(
    deps=[depends_on("categorized_signals")],
    partitions_def=DAYS,
    group_name="analyze",
    pool="models",
    freshness_policy=DAILY,
    check_specs=check_spec(
        "pursuits", "pursuits_are_one_story", f"No pursuit holds more than {MOST_SIGNALS} signals.", DAYS
    ),
)
def pursuits(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row a pursuit and one a contract, as they stand today. An earlier day is read under these ids."""
    started = perf_counter()
    with database.engine().begin() as conn:
        take_requests(conn, partition_day(context))
        stored = store_pursuits(conn)
        contracts = store_contracts(conn)
        overgrown = list(overgrown_pursuits(conn))
    newest = sorted(stored.pursuits, key=lambda one: one.signals[-1].day, reverse=True)
    figures = {
        "pursuits": len(newest),
        "contracts": contracts,
        "changed": stored.changed,
        "buyers": stored.buyers,
        "buyers_regrouped": stored.buyers_regrouped,
        "preview": ({"buyer": one.buyer_name, "title": one.title, "status": one.status} for one in newest),
    }
    return dg.MaterializeResult(
        metadata=counts_and_preview(figures, started),
        check_results=[fault_check("pursuits_are_one_story", overgrown)],
    )


defs = dg.Definitions(assets=[pursuits])

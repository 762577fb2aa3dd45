"""Builds and stores all of one day's insights."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Engine

from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.insights.alerts import find_alerts
from intel_pipeline.insights.competitors import competitor_moves
from intel_pipeline.insights.demand import recent_demand
from intel_pipeline.insights.expiries import find_expiries
from intel_pipeline.insights.gaps import find_gaps
from intel_pipeline.insights.holdings import read_holdings
from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.need_insights import need_insights
from intel_pipeline.insights.overview import counted_demand, market_overview
from intel_pipeline.insights.queries import replace_day
from intel_pipeline.insights.supply import active_vendors, with_winners
from intel_pipeline.insights.trends.loading import load_history
from intel_pipeline.insights.trends.reporting import report_trends
from intel_pipeline.learning.concepts import cluster_names
from intel_pipeline.learning.openings import ask_about_openings
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.vendors.capabilities import embed_vendors
from intel_pipeline.vendors.profile import current_profile
from intel_pipeline.vendors.registry import install_vendors


@dataclass(frozen=True)
class Analysis:
    signals: int  # The demand of the last 90 days.
    insights: list[Insight]
    notes: list[str]

    def counts(self) -> dict[str, int]:
        return dict(sorted(Counter(insight.type for insight in self.insights).items()))


def analyze_day(db: Engine, day: date) -> Analysis:
    """Uses only what was published by the end of `day`, and replaces that day's earlier analysis."""
    with db.connect() as conn:
        profile = current_profile(conn)
    with db.begin() as conn:
        install_vendors(conn)
        ask_about_openings(conn, profile)
        taxonomy, registry = load_taxonomy(conn), active_vendors(conn)
    # One snapshot, so that an import that is running cannot make the counts and their evidence disagree.
    with db.connect().execution_options(isolation_level="REPEATABLE READ") as conn:
        clusters = cluster_names(conn, day)
        demand, history = recent_demand(conn, day, profile), load_history(conn, day, clusters)
        holdings = read_holdings(conn, day)
        wanted = [signal for signal in demand if holdings.is_wanted(signal)]
        found = find_expiries(conn, day, wanted, holdings, profile) + competitor_moves(conn, day, holdings.contracts)

    if demand:
        embed_vendors(db)
        with db.connect() as conn:
            registry = active_vendors(conn)
    registry = with_winners(registry, holdings.contracts, day)
    about_needs, notes = need_insights(db, day, wanted, registry, profile, NeedFinder(taxonomy))
    trends = report_trends(db, history, demand, taxonomy, clusters)
    found += about_needs + trends.insights + find_gaps(demand, registry, taxonomy, history)
    found += find_alerts(found)
    notes += trends.notes
    overview = market_overview(day, demand, registry, taxonomy) | {"counted": counted_demand(demand, clusters)}
    with db.begin() as conn:
        lock_transaction(conn, f"insights:{day}")
        replace_day(conn, day, found, trends.measures, len(demand), notes, overview)
    return Analysis(len(demand), found, notes)

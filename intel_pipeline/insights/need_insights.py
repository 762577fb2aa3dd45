"""A day's clusters, opportunities and matches: three views of the same needs."""

from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy import Engine

from intel_pipeline.categorize.embeddings import embed_stored, load_vectors
from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.demand import Signal
from intel_pipeline.insights.clusters import FEWEST_BUYERS, cluster, match, need_details
from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.needs.grouping import Need, group_needs
from intel_pipeline.insights.opportunities import ON_ROADMAP_SIMILARITY, Scorer, is_opportunity
from intel_pipeline.insights.queries import previous_insights
from intel_pipeline.insights.supply import Vendor, fitting_vendors
from intel_pipeline.insights.weights import weights_on
from intel_pipeline.vendors.profile import CompanyProfile

MOST_NEEDS = 500


def need_insights(
    db: Engine,
    day: date,
    wanted: Sequence[Signal],
    registry: Sequence[Vendor],
    profile: CompanyProfile,
    tree: NeedFinder,
) -> tuple[list[Insight], list[str]]:
    """The insights, and notes on what was left out."""
    with db.connect() as conn:
        scorer = Scorer(profile, weights_on(conn, day))
        vectors = load_vectors(conn, {signal.text_hash for signal in wanted})
        before = previous_insights(conn, day, "opportunity", timedelta(days=90))
    earlier = {id: insight.details["need_id"] for insight in before for id in insight.signal_ids}
    needs = [need for need in group_needs(wanted, tree.needs, vectors, earlier) if is_opportunity(need)]
    needs.sort(key=lambda need: (need.buyers < FEWEST_BUYERS, -scorer.score(scorer.parts(need)), need.id))
    notes = [f"Only the strongest {MOST_NEEDS} of {len(needs):,} needs were kept."] if len(needs) > MOST_NEEDS else []
    needs = needs[:MOST_NEEDS]

    fits = fitting_vendors(db, needs, registry, tree)
    found = []
    for need, plan in zip(needs, _similar_plans(db, needs, profile), strict=True):
        shared = need_details(need)
        opportunity = scorer.opportunity(need, shared, fits[need.id], plan)
        found.append(opportunity)
        if need.buyers >= FEWEST_BUYERS:
            found.append(cluster(need, shared))
        if fits[need.id]:
            found.append(match(need, shared, fits[need.id], opportunity.score))
    return found, notes


def _similar_plans(db: Engine, needs: Sequence[Need], profile: CompanyProfile) -> list[str | None]:
    plans = [*profile.roadmap, *profile.capabilities]
    if not plans or not needs:
        return [None] * len(needs)
    similarities = embed_stored(db, [need.name.lower() for need in needs]) @ embed_stored(db, plans).T
    return [plans[row.argmax()] if row.max() >= ON_ROADMAP_SIMILARITY else None for row in similarities]

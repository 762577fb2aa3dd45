"""`keyword_clusters`, and the weekly assets that turn what was collected into what is collected next."""

from dataclasses import asdict
from time import perf_counter

import dagster as dg

from intel_pipeline.learning.concepts import build_concepts
from intel_pipeline.learning.discovery import discover_sources
from intel_pipeline.learning.feedback import run_feedback
from intel_pipeline.learning.need_proposals import propose_needs
from intel_pipeline.learning.proposals import PROPOSALS_PER_WEEK, propose_categories
from intel_pipeline.learning.refit import live_against_untaught, refit
from intel_pipeline.orchestration.metadata import (
    DAILY,
    WEEKLY,
    check_spec,
    counts_and_preview,
    fault_check,
    share_check,
)
from intel_pipeline.orchestration.partitions import DAYS, WEEKS, depends_on, partition_day
from intel_pipeline.orchestration.resources import Database, SourceConfig

_LOOSE_BELOW = 0.25
_SHOWN = ("name", "phrases", "signals", "buyers", "velocity", "trending", "emerging", "category")


def _at_most(name: str, found: int, limit: int) -> dg.AssetCheckResult:
    return fault_check(name, [f"Found {found}; expected at most {limit}."] if found > limit else [])


@dg.asset(
    deps=[depends_on("categorized_signals")],
    partitions_def=DAYS,
    group_name="analyze",
    pool="models",
    freshness_policy=DAILY,
    check_specs=check_spec(
        "keyword_clusters", "concepts_are_coherent", "At most half of the concepts join unrelated signals.", DAYS
    ),
)
def keyword_clusters(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row a concept as of that day: phrases that mean the same, with first and last seen, count and velocity."""
    started = perf_counter()
    concepts = build_concepts(database.engine(), partition_day(context))
    figures = {
        "concepts": len(concepts),
        "trending": sum(concept.trending for concept in concepts),
        "emerging": sum(concept.emerging for concept in concepts),
        "preview": ({name: getattr(concept, name) for name in _SHOWN} for concept in concepts),
    }
    loose = sum(concept.density < _LOOSE_BELOW for concept in concepts)
    return dg.MaterializeResult(
        metadata=counts_and_preview(figures, started),
        check_results=[share_check("concepts_are_coherent", loose, len(concepts), at_most=0.5)],
    )


@dg.asset(
    deps=[depends_on("keyword_clusters")],
    partitions_def=WEEKS,
    group_name="improve",
    freshness_policy=WEEKLY,
    pool="models",
    check_specs=check_spec(
        "keyword_feedback", "watchlist_is_bounded", "Learned keywords are within INTEL_MAX_LEARNED_KEYWORDS.", WEEKS
    ),
)
def keyword_feedback(
    context: dg.AssetExecutionContext, database: Database, source_config: SourceConfig
) -> dg.MaterializeResult:
    """One row a keyword that passed every guard that week. INTEL_KEYWORD_FEEDBACK says whether sources get it."""
    started = perf_counter()
    result = run_feedback(database.engine(), partition_day(context), source_config.set_keywords)
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(result), started),
        check_results=[_at_most("watchlist_is_bounded", result.learned, database.settings.max_learned_keywords)],
    )


@dg.asset(
    deps=[depends_on("categorized_signals"), depends_on("keyword_clusters")],
    partitions_def=WEEKS,
    group_name="improve",
    freshness_policy=WEEKLY,
    pool="models",
    check_specs=check_spec(
        "category_proposals", "taxonomy_keeps_up", "No more topics lack a category than a week may propose.", WEEKS
    ),
)
def category_proposals(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One review item a dense topic that fits no category, or a keyword cluster that names no need."""
    started = perf_counter()
    result = propose_categories(database.engine(), partition_day(context))
    needs = propose_needs(database.engine(), partition_day(context))
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(result) | {"needs": needs}, started),
        check_results=[_at_most("taxonomy_keeps_up", result.topics, PROPOSALS_PER_WEEK)],
    )


@dg.asset(
    deps=[depends_on("categorized_signals")],
    partitions_def=WEEKS,
    group_name="improve",
    freshness_policy=WEEKLY,
    pool="models",
    check_specs=check_spec(
        "classifier_refit", "no_worse", "The live classifier is no worse than an untaught one.", WEEKS
    ),
)
def classifier_refit(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One row a refit on people's corrections, with its accuracy on kept-back ones before and after."""
    started = perf_counter()
    result = refit(database.engine(), partition_day(context))
    live, untaught = live_against_untaught(database.engine())
    faults = [f"Accuracy {live:.0%} on kept-back corrections, and {untaught:.0%} untaught."] if live < untaught else []
    outcome = fault_check("no_worse", faults)
    return dg.MaterializeResult(metadata=counts_and_preview(asdict(result), started), check_results=[outcome])


@dg.asset(
    deps=[depends_on("categorized_signals")],
    partitions_def=WEEKS,
    group_name="improve",
    freshness_policy=WEEKLY,
    check_specs=check_spec("source_suggestions", "leads_are_useful", "At most nine in ten probes fail.", WEEKS),
)
def source_suggestions(context: dg.AssetExecutionContext, database: Database) -> dg.MaterializeResult:
    """One review item a new source that gave sample records when it was probed."""
    started = perf_counter()
    result = discover_sources(database.engine(), partition_day(context))
    return dg.MaterializeResult(
        metadata=counts_and_preview(asdict(result), started),
        check_results=[share_check("leads_are_useful", result.probed - result.suggested, result.probed, at_most=0.9)],
    )


defs = dg.Definitions(
    assets=[keyword_clusters, keyword_feedback, category_proposals, classifier_refit, source_suggestions]
)

"""The market at a glance, worked out with each analysis so that the console need not."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from intel_pipeline.categorize.model import Category
from intel_pipeline.clock import week_start
from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import buyer_count
from intel_pipeline.insights.supply import Vendor, sellers_in
from intel_pipeline.insights.trends.loading import topics_of

WEEKS = 12


class Counted(NamedTuple):
    """A signal as the market's numbers counted it."""

    signal_id: str
    buyer_id: str | None
    state: str | None
    published_on: str
    topics: list[str]  # Such as "category:public-safety".


def counted_demand(demand: Sequence[Signal], clusters: Mapping[str, str]) -> list[Counted]:
    return [
        Counted(
            one.id,
            one.buyer_id,
            one.state,
            one.published_on.isoformat(),
            [":".join(topic) for topic in topics_of(one.categories, one.needs, one.keywords, clusters)],
        )
        for one in demand
        if not one.internal and one.published_on
    ]


def market_overview(
    day: date, demand: Sequence[Signal], registry: Sequence[Vendor], taxonomy: Sequence[Category]
) -> dict[str, Any]:
    """Distinct buyers by category and week, and by state, over the demand of the last 90 days."""
    mondays = [week_start(day) - timedelta(weeks=age) for age in reversed(range(WEEKS))]
    grouped: dict[object, list[Signal]] = defaultdict(list)
    for signal in demand:
        if not signal.internal and signal.published_on:
            for key in (
                signal.state,
                *signal.categories[:1],
                (*signal.categories[:1], week_start(signal.published_on)),
            ):
                grouped[key].append(signal)
    categories = [
        {
            "slug": category.slug,
            "name": category.name,
            "weekly": [buyer_count(grouped[category.slug, monday]) for monday in mondays],
            "buyers": buyer_count(grouped[category.slug]),
            "vendors": len(sellers_in(category.slug, registry)),
        }
        for category in taxonomy
        if grouped[category.slug]
    ]
    return {
        "weeks": [monday.isoformat() for monday in mondays],
        "categories": sorted(categories, key=lambda row: -buyer_count(grouped[row["slug"]])),
        "states": {state: buyer_count(grouped[state]) for state in {signal.state for signal in demand} if state},
    }

"""The market at a glance, worked out with each analysis so that the console need not."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from intel_pipeline.categorize.model import Category
from intel_pipeline.clock import week_start
from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import buyer_count
from intel_pipeline.insights.supply import Vendor, sellers_in

WEEKS = 12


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

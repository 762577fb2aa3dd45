"""Categories where demand outruns the supply that we know of."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

from intel_pipeline.categorize.model import Category
from intel_pipeline.clock import day_end
from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import buyer_count, buyers_by_window, weighted_demand
from intel_pipeline.insights.evidence import cite_buyers
from intel_pipeline.insights.model import GapDetails, Insight, insight_id
from intel_pipeline.insights.supply import Vendor, sellers_in, winners_in
from intel_pipeline.insights.trends.history import History
from intel_pipeline.text.wording import counted, listed

FEWEST_BUYERS = 3
HALF_DAYS = 45
CLEAR_RATIO, CLEAR_BUYERS = 1.5, 3
COVERED_SHARE = 0.8

Movement = Literal["widening", "narrowing", "steady", "unknown"]


def find_gaps(
    demand: Sequence[Signal], registry: Sequence[Vendor], taxonomy: Sequence[Category], history: History
) -> list[Insight]:
    """A general category is no market of its own, so it has no gap."""
    by_category = defaultdict(list)
    for signal in demand:
        if (signal.still_wanted or signal.is_purchase) and signal.categories and not signal.unfit:
            by_category[signal.categories[0]].append(signal)
    covered = _covered_sources(history)
    gaps = []
    for category in taxonomy:
        signals, sellers = by_category[category.slug], sellers_in(category.slug, registry)
        if not category.general and buyer_count(signals) >= FEWEST_BUYERS and weighted_demand(signals) > len(sellers):
            movement = _movement([signal for signal in signals if signal.source in covered], sellers)
            gaps.append(_gap(category, signals, sellers, *movement))
    return gaps


def _covered_sources(history: History) -> set[str]:
    """Sources with a stream that was collected through both halves of the window, and none that began in it."""
    seen = history.exposure[:, -2 * HALF_DAYS :].reshape(-1, 2, HALF_DAYS).sum(axis=2) / HALF_DAYS
    steady = {
        stream.source for stream, halves in zip(history.streams, seen, strict=True) if min(halves) >= COVERED_SHARE
    }
    volume: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for stream, halves, days in zip(history.streams, seen, history.volume[:, -2 * HALF_DAYS :], strict=True):
        volume[stream.source][int(min(halves) >= COVERED_SHARE)] += int(days.sum())
    return {source for source in steady if volume[source][1] >= COVERED_SHARE * sum(volume[source])}


def _movement(signals: Sequence[Signal], sellers: Sequence[Vendor]) -> tuple[Movement, str]:
    if not signals:
        return "unknown", "Too little history to say whether it is widening."
    now = buyer_count(signal for signal in signals if signal.within(HALF_DAYS))
    before = buyer_count(signal for signal in signals if not signal.within(HALF_DAYS))
    halfway = day_end(signals[0].as_of - timedelta(days=HALF_DAYS))
    # A registry that is younger than the window says nothing about how supply moved.
    sellers_before = sum(vendor.added_at < halfway for vendor in sellers) or len(sellers)
    scaled = now * max(sellers_before, 1) / max(len(sellers), 1)
    movement: Movement = "steady"
    if abs(scaled - before) >= CLEAR_BUYERS and max(scaled, before) >= CLEAR_RATIO * min(scaled, before):
        movement = "widening" if scaled > before else "narrowing"
    joined = f", and {counted(len(sellers) - sellers_before, 'vendor')} joined" if len(sellers) > sellers_before else ""
    return movement, (
        f"It is {movement}: in sources covered throughout, {counted(now, 'buyer')} asked or bought in the last "
        f"{HALF_DAYS} days and {before} in the {HALF_DAYS} before{joined}."
    )


def _gap(
    category: Category, signals: Sequence[Signal], sellers: Sequence[Vendor], movement: Movement, why: str
) -> Insight:
    buyers, demand = buyer_count(signals), weighted_demand(signals)
    targets = buyer_count(signal for signal in signals if signal.in_target)
    names = [vendor.name for vendor in sellers]
    if sellers:
        title = f"{category.name}: {counted(buyers, 'buyer')} against {counted(len(sellers), 'known vendor')}"
        winners = [vendor.name for vendor in winners_in(category.slug, sellers)]
        others = names[len(winners) :]
        holding = f"Contracts are held by {listed(winners)}." if winners else ""
        listing = f"The registry {'also ' * bool(winners)}lists {listed(others)}." if others else ""
        supply = f"{holding} {listing}".strip()
    else:
        title = f"{category.name}: {counted(buyers, 'buyer')}, supply unknown"
        supply = "The registry lists no vendor, which does not show that nobody sells."
    ours = "" if targets == buyers else f", {targets} of them our target governments"
    return Insight(
        id=insight_id("gap", category.slug),
        as_of=signals[0].as_of,
        type="gap",
        title=title,
        summary=f"{counted(buyers, 'buyer')} in 90 days{ours}. {supply} {why}",
        # Unknown supply is weaker evidence than thin supply.
        score=round(100 * demand / (demand + (len(sellers) or demand + FEWEST_BUYERS)), 1),
        categories=[category.slug],
        signal_ids=[signal.id for signal in signals],
        window_days=2 * HALF_DAYS,
        internal=any(signal.internal for signal in signals),
        details=GapDetails(
            category=category.slug,
            buyers=buyers,
            buyers_by_window=buyers_by_window(signals),
            in_target=targets > 0,
            demand=demand,
            vendors=len(sellers),
            vendor_names=names,
            supply="thin" if sellers else "unknown",
            buyers_per_vendor=round(buyers / len(sellers), 1) if sellers else None,
            movement=movement,
            evidence=cite_buyers(signals),
        ),
    )

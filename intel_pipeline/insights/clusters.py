"""Clusters of buyers with one need, and the vendors that match it."""

from collections.abc import Mapping, Sequence
from typing import Any

from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import buyers_by_window, states_of, weighted_demand
from intel_pipeline.insights.evidence import amounts_of, cite_buyers
from intel_pipeline.insights.model import (
    WINDOWS,
    ClusterDetails,
    Insight,
    InsightType,
    MatchDetails,
    NeedDetails,
    VendorFit,
)
from intel_pipeline.insights.needs.grouping import Need
from intel_pipeline.insights.supply import MOST_FITS
from intel_pipeline.insights.wording import buyers_in_words, wanting
from intel_pipeline.text.wording import counted, listed

FEWEST_BUYERS = 2
HALFWAY_DEMAND = 1.5


def saturation(demand: float) -> float:
    """From 0 to 1: one buyer gives 0.37, three 0.75, five 0.9."""
    return 1 - 0.5 ** (demand / HALFWAY_DEMAND)


def need_details(need: Need) -> NeedDetails:
    return NeedDetails(
        need_id=need.id,
        need=need.name,
        buyers=need.buyers,
        states=states_of(signal for signal in need.speakers if signal.buyer_id),
        in_target=need.in_target,
        evidence=cite_buyers(need.signals, need.name),
    )


def need_insight(
    type: InsightType, need: Need, title: str, summary: str, score: float, details: Mapping[str, Any]
) -> Insight:
    return Insight(
        id=f"{type}-{need.id}",
        as_of=need.signals[0].as_of,
        type=type,
        title=title,
        summary=summary,
        score=round(score, 1),
        categories=need.categories,
        signal_ids=[signal.id for signal in need.signals],
        window_days=next(days for days in WINDOWS if all(signal.within(days) for signal in need.signals)),
        internal=any(signal.internal for signal in need.signals),
        details=details,
    )


def who_wants(need: Need) -> str:
    """ "5 cities in 4 states want permitting software"."""
    named = [signal for signal in need.speakers if signal.buyer_id]
    if len(named) > 1:
        who = buyers_in_words([signal.level for signal in named], states_of(named))
        return f"{who} {wanting(need.signals, several=True)} {need.name}"
    first = need.speakers[0]
    if first.internal and not first.buyer:
        return f"Internal signals ask for {need.name}"
    return f"{first.buyer or 'An unnamed buyer'} {wanting(need.signals, several=False)} {need.name}"


def cluster(need: Need, shared: NeedDetails) -> Insight:
    by_window = buyers_by_window(need.signals)
    names = listed([signal.buyer for signal in need.speakers if signal.buyer_id and signal.buyer])
    live = sum(signal.live for signal in need.signals)
    summary = (
        f"{names}: {counted(len(need.signals), 'signal')} in 90 days, {live or 'none'} still open. "
        f"{by_window['30']} of the buyers asked in the last 30 days, {by_window['7']} in the last 7."
    )
    details = ClusterDetails(**shared, buyers_by_window=by_window, amounts=amounts_of(need.signals))
    score = 100 * saturation(weighted_demand(need.signals))
    return need_insight("cluster", need, who_wants(need), summary, score, details)


def match(need: Need, shared: NeedDetails, fits: Sequence[VendorFit], opportunity_score: float) -> Insight:
    best = fits[0]
    names = listed([fit["name"] for fit in fits], most=2)
    title = f"{names} {'fits' if len(fits) == 1 else 'fit'} the demand for {need.name}"
    summary = f"{who_wants(need)}. {best['name']}{' (portfolio)' if best['portfolio'] else ''}: {best['reason']}"
    details = MatchDetails(**shared, vendors=list(fits[:MOST_FITS]), next_step=next_step(need.speakers[0], fits))
    return need_insight("match", need, title, summary, opportunity_score, details)


def next_step(signal: Signal, fits: Sequence[VendorFit]) -> str:
    ours = next((fit["name"] for fit in fits if fit["portfolio"] or fit["kind"] == "startup"), None)
    startup, buyer = ours or "a startup", signal.buyer or "the buyer"
    by = f" by {signal.due_on.day} {signal.due_on:%B %Y}" if signal.due_on else ""
    if signal.internal:
        return f"Go back to {buyer} and offer an introduction to {startup}."
    if signal.live and signal.stage == "rfi":
        return f"Have {startup} answer the request for information from {buyer}{by}, before a bid is written."
    if signal.live:
        return f"Send the bid from {buyer} to {startup}, to decide whether to respond{by}."
    if signal.stage == "standing":
        return f"Have {startup} apply to the standing solicitation of {buyer}."
    if signal.early_sign and signal.action == "solicit":
        return f"Introduce {startup} to {buyer} now, before its bid is published."
    if signal.early_sign and signal.action == "fund":
        return f"Ask {buyer} how it will spend the money, and offer an introduction to {startup}."
    if signal.early_sign:
        return f"Ask {buyer} whether a bid will follow, and offer an introduction to {startup}."
    return f"Bids have closed: ask {buyer} what it chose, and look for similar governments."

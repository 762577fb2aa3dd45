"""Scores a need: urgency × frequency × strategic fit × feasibility, each raised to its weight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod

from intel_pipeline.demand import INTERNAL_WEIGHT, OTHER_BUYER_WEIGHT, Signal
from intel_pipeline.insights.clusters import FEWEST_BUYERS, need_insight, next_step, saturation, who_wants
from intel_pipeline.insights.demand import weighted_demand
from intel_pipeline.insights.evidence import amounts_of, iso_day
from intel_pipeline.insights.model import Insight, NeedDetails, OpportunityDetails, VendorFit
from intel_pipeline.insights.needs.grouping import Need
from intel_pipeline.insights.supply import MOST_FITS
from intel_pipeline.text.wording import counted, listed
from intel_pipeline.vendors.profile import CompanyProfile

URGENCY_BY_DAYS_LEFT = ((14, 1.0), (30, 0.9), (60, 0.8))
URGENCY_OTHERWISE_OPEN, URGENCY_EARLY, URGENCY_STANDING, URGENCY_CLOSED = 0.7, 0.6, 0.4, 0.3
FIT_TARGET_CATEGORY, FIT_OTHER_CATEGORY, FIT_BONUS = 0.8, 0.4, 0.2
FIT_SHARE_OUTSIDE_TARGET = 0.5
ON_ROADMAP_SIMILARITY = 0.55

Part = tuple[float, str]  # From 0 to 1, and why.


@dataclass(frozen=True)
class Scorer:
    profile: CompanyProfile
    weights: Mapping[str, float]

    def parts(self, need: Need, fits: Sequence[VendorFit] = (), plan: str | None = None) -> dict[str, Part]:
        """`plan` is the line of our roadmap or capabilities that the need resembles."""
        return {
            "urgency": max(
                (_discounted(signal, *_urgency(signal)) for signal in _ours(need)), key=lambda part: part[0]
            ),
            "frequency": _frequency(need),
            "fit": self._fit(need, fits, plan),
            "feasibility": self._feasibility(need),
        }

    def score(self, parts: Mapping[str, Part]) -> float:
        return 100 * prod(value ** self.weights[name] for name, (value, _) in parts.items())

    def opportunity(self, need: Need, shared: NeedDetails, fits: Sequence[VendorFit], plan: str | None) -> Insight:
        parts = self.parts(need, fits, plan)
        deadlines = [signal.due_on for signal in _ours(need) if signal.live and signal.due_on]
        public = [signal for signal in need.signals if not signal.internal]
        details = OpportunityDetails(
            **shared,
            parts={name: value for name, (value, _) in parts.items()},
            weights=dict(self.weights),
            reasons={name: reason for name, (_, reason) in parts.items()},
            supply=_supply(need, fits),
            vendors=list(fits[:MOST_FITS]),
            amounts=amounts_of(need.signals),
            deadline=iso_day(min(deadlines, default=None)),
            early_sign=bool(public) and all(signal.early_sign for signal in public),
            next_step=next_step(need.speakers[0], fits),
        )
        summary = f"{parts['urgency'][1]} {details['supply']}"
        return need_insight("opportunity", need, who_wants(need), summary, self.score(parts), details)

    def _fit(self, need: Need, fits: Sequence[VendorFit], plan: str | None) -> Part:
        targeted = [category for category in need.categories if category in self.profile.target_categories]
        value = FIT_TARGET_CATEGORY if targeted else FIT_OTHER_CATEGORY
        reasons = [f"{targeted[0]} is a target category" if targeted else "it is outside our target categories"]
        if ours := [fit["name"] for fit in fits if fit["portfolio"]]:
            value += FIT_BONUS
            reasons.append(f"the portfolio has {listed(ours)}")
        if plan:
            value += FIT_BONUS
            reasons.append(f"it resembles our own “{plan}”")
        value = min(value, 1.0)
        if not need.in_target:
            value *= FIT_SHARE_OUTSIDE_TARGET
            reasons.append("no buyer is one of our target governments")
        return round(value, 2), f"By the company profile, {'; '.join(reasons)}."

    def _feasibility(self, need: Need) -> Part:
        for category in need.categories:
            if category in self.profile.feasibility:
                return self.profile.feasibility[category], "The company profile's figure for this category."
        return self.profile.default_feasibility, "The company profile's default."


def is_opportunity(need: Need) -> bool:
    """Several buyers, or one that can still be approached."""
    return need.buyers >= FEWEST_BUYERS or any(
        signal.live or signal.early_sign or signal.internal for signal in need.signals
    )


def _ours(need: Need) -> list[Signal]:
    """A federal deadline makes nothing urgent where cities have the same need."""
    return [signal for signal in need.speakers if signal.in_target == need.in_target]


def _discounted(signal: Signal, urgency: float, reason: str) -> Part:
    """A bid that is not surely an opening ranks down."""
    if signal.openness == 1:
        return urgency, reason
    chance = f"It may be routine: the chance that a new vendor can win it is {signal.opening_chance:.0%}."
    return round(urgency * signal.openness, 2), f"{reason} {chance}"


def _urgency(signal: Signal) -> Part:
    buyer = signal.buyer or "an unnamed buyer"
    if signal.internal:
        is_urgent = signal.tags.get("urgency") == "high"
        return (1.0 if is_urgent else URGENCY_OTHERWISE_OPEN), f"An internal signal reports the need of {buyer}."
    if signal.live:
        what = f"The {'request for information' if signal.stage == 'rfi' else 'bid'} from {buyer}"
        if signal.due_on is None:
            return URGENCY_EARLY, f"{what} states no deadline."
        left = (signal.due_on - signal.as_of).days
        value = next((value for days, value in URGENCY_BY_DAYS_LEFT if left <= days), URGENCY_OTHERWISE_OPEN)
        return value, f"{what} closes {'in ' + counted(left, 'day') if left else 'today'}."
    if signal.early_sign:
        return URGENCY_EARLY, f"It is on the agenda of {buyer}, an early sign of a purchase."
    if signal.stage == "standing":
        return URGENCY_STANDING, f"The solicitation from {buyer} is a standing one."
    return URGENCY_CLOSED, "No bid is open now."


def _frequency(need: Need) -> Part:
    demand = weighted_demand(need.signals)
    weights = {signal.weight for signal in need.signals}
    rules = {INTERNAL_WEIGHT: "one known from an internal signal", OTHER_BUYER_WEIGHT: "one outside our targets"}
    notes = [f"{who} counts {weight:g}" for weight, who in rules.items() if weight in weights]
    weighed = f", weighing {demand:g} ({'; '.join(notes)})" if notes else ""
    return round(saturation(demand), 2), f"{counted(need.buyers, 'named buyer')} in 90 days{weighed}."


def _supply(need: Need, fits: Sequence[VendorFit]) -> str:
    demand = counted(max(need.buyers, 1), "buyer")
    if not fits:
        return f"{demand}; supply is unknown, as no vendor in the registry lists it."
    return f"{demand} against {counted(len(fits), 'known vendor')}: {listed([fit['name'] for fit in fits])}."

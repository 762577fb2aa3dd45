"""A lead's score, and what a startup's marks teach it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from math import prod

from intel_pipeline.leads.meaning import Meanings
from intel_pipeline.leads.model import Kind, Lead, Mark, Marking
from intel_pipeline.leads.occasions import YEAR, Occasion
from intel_pipeline.market.standing import acted_on

KIND_WEIGHTS: dict[Kind, float] = {"open_bid": 1.0, "early_sign": 0.85, "contract_ending": 0.7, "similar_buyer": 0.2}
ADVANTAGE, DRAWBACK = 1.15, 0.75
_STEP_WEIGHTS: dict[str | None, float] = {"discuss": 0.75, "fund": 0.9}
_SURE = 0.8
_ESTIMATED = 0.8
_BEST_DAYS_LEFT = range(60, 271)  # Nearer, the renewal is being drafted. Further, nobody thinks of it yet.
_FEWEST_DAYS_TO_BID = 3
_LESSONS: dict[Mark, float] = {"won": 0.4, "contacted": 0.1, "lost": -0.2, "not_a_fit": -0.6}
_UNRELATED = 0.3  # The likeness of two titles that have nothing to do with each other.
_LEAST_TAUGHT, _MOST_TAUGHT = 0.2, 1.6


def sureness(chance: float) -> float:
    """What is left of a score once the doubt that the startup sells this is taken off."""
    return min(chance / _SURE, 1.0)


def promise(occasion: Occasion, day: date) -> float:
    """From 0 to 1, by its kind, its timing and how sure it is."""
    signal, weight = occasion.signal, KIND_WEIGHTS[occasion.kind]
    if decision := occasion.decision:
        is_timely = (decision.day - day).days in _BEST_DAYS_LEFT
        return weight * (_ESTIMATED if decision.is_estimate else 1) * (1 if is_timely else DRAWBACK)
    if signal.signal_type == "rfp":
        is_rushed = signal.due_on is not None and (signal.due_on - day).days < _FEWEST_DAYS_TO_BID
        return weight * signal.openness * (DRAWBACK if is_rushed else 1)
    return weight * _STEP_WEIGHTS.get(signal.action, 1) * (1 - 0.4 * max((day - acted_on(signal)) / YEAR, 0))


def ranked(leads: Sequence[Lead], markings: Sequence[Marking], meanings: Meanings) -> list[Lead]:
    """Best first, with an inference after all that a buyer said itself. A later day's lead teaches nothing."""

    def taught(lead: Lead) -> Lead:
        lessons = (one for one in markings if one.lead.day <= lead.day and not one.covers(lead))
        factor = prod(1 + _LESSONS[one.mark] * _likeness(lead, one.lead, meanings) for one in lessons)
        factor = min(max(factor, _LEAST_TAUGHT), _MOST_TAUGHT)
        # A gain takes a share of what is left to 100, so that the best leads keep their order.
        score = lead.score * factor if factor <= 1 else 100 - (100 - lead.score) / factor
        return replace(lead, score=round(score, 1))

    return sorted(map(taught, leads), key=lambda lead: (lead.is_inference, -lead.score, lead.buyer_name, lead.id))


def _likeness(lead: Lead, marked: Lead, meanings: Meanings) -> float:
    subject = max(meanings.nearest([lead.title], [marked.title]) - _UNRELATED, 0) / (1 - _UNRELATED)
    shared = (
        lead.kind == marked.kind,
        lead.buyer_id == marked.buyer_id,
        lead.buyer_kind == marked.buyer_kind,
        lead.incumbent is not None and lead.incumbent == marked.incumbent,
    )
    return 0.7 * subject + 0.3 * sum(shared) / len(shared)

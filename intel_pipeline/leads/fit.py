"""How well a record fits what a startup sells."""

from dataclasses import dataclass

from intel_pipeline.categorize.model import Need
from intel_pipeline.demand import Signal
from intel_pipeline.leads.meaning import subjects_of
from intel_pipeline.leads.offer import Offer, Tree
from intel_pipeline.text.words import Phrases, stems

# How near a record's subject must be to the offer, with a need in common and with none.
NEAR_WITH_NEED, NEAR_WITHOUT = 0.35, 0.6
_MARGIN = 0.08  # By how much another need may be nearer, where the record's first need is one that is sold.
_PERFECT = 0.7
_OF_A_KNOWN_PRODUCT = 0.8


@dataclass(frozen=True)
class Fit:
    strength: float  # From 0 to 1.
    need: Need | None  # The one that both have.


class Matcher:
    def __init__(self, offer: Offer, tree: Tree) -> None:
        self.offer, self._tree = offer, tree
        self._sold = {need.slug: need for need in offer.needs}
        self._fields = {need.category for need in offer.needs}
        self._ours = [*offer.phrases, *(need.name for need in offer.needs)]
        self._others = [need.name for need in tree.needs if need.slug not in self._sold]
        self._products = {need: Phrases(need.products) for need in offer.needs}

    def shares_a_need(self, signal: Signal) -> bool:
        return any(slug in self._sold for slug in signal.needs)

    def fit(self, signal: Signal, is_rivals: bool = False) -> Fit | None:
        """A shared word is not enough: the subject must be nearer to the offer than to anything else that is bought."""
        subjects, nearest = subjects_of(signal), self._tree.meanings.nearest
        near = nearest(subjects, self._ours)
        if not self._ours or self._is_refused(signal, near):
            return None
        need = next((self._sold[slug] for slug in signal.needs if slug in self._sold), None)
        strength = min(near / _PERFECT, 1.0)
        if need is None and not is_rivals and near < NEAR_WITHOUT:
            return None
        lead = near - nearest(subjects, self._others)
        in_field = signal.category in self._fields
        if need is None:
            is_unsaid = not signal.needs and (in_field or self._tree.is_general(signal.category) or not signal.category)
            if is_rivals and is_unsaid:
                return Fit(max(strength, _OF_A_KNOWN_PRODUCT), None)
            return Fit(strength * _OF_A_KNOWN_PRODUCT, None) if near >= NEAR_WITHOUT and lead >= 0 else None
        is_first = signal.needs[0] == need.slug and in_field
        if is_first and (is_rivals or self._products[need].find(stems(f"{signal.title} {signal.vendor or ''}"))):
            return Fit(max(strength, _OF_A_KNOWN_PRODUCT), need)
        return Fit(strength, need) if near >= NEAR_WITH_NEED and lead >= (-_MARGIN if is_first else 0) else None

    def _is_refused(self, signal: Signal, near: float) -> bool:
        if any(need.slug in signal.needs[:1] for need in self.offer.refused_needs):
            return True
        return self._tree.meanings.nearest(subjects_of(signal), self.offer.refused_phrases) > max(near, NEAR_WITH_NEED)

"""How well a record fits what a startup sells."""

import re
from dataclasses import dataclass

from intel_pipeline.categorize.model import Need
from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import names_a_system
from intel_pipeline.leads.meaning import subjects_of, telling_words
from intel_pipeline.leads.offer import Offer, Tree
from intel_pipeline.text.words import Phrases, stems

# How near a record's subject must be to the offer, with a need in common and with none.
NEAR_WITH_NEED, NEAR_WITHOUT = 0.35, 0.65
# A subject is about another need if it is this near to it, and by this much nearer than to the offer.
_CLEARLY_ANOTHER, _MARGIN = 0.5, 0.12
_NEAR_ELSEWHERE = 0.55  # With its first need in common, though it was put in another category.
_TOKEN_USD = 10
_TIE = 0.05
_PERFECT = 0.7
_WEAKEST = 0.75
_ADVICE = re.compile(
    r"\b(?:consult\w+|advisory|assessments?|study|studies|audits?|verification (?:and|&) validation|IV ?& ?V"
    r"|staff augmentation|administrative support|professional services contract)\b",
    re.IGNORECASE,
)
_SOFTWARE = re.compile(r"\b(?:software|platform|licen[cs]\w+|subscriptions?|saas|application)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Fit:
    strength: float  # From 0 to 1.
    need: Need | None  # The one that both have.
    is_said: bool = False  # By its subject or a known product, and not only somewhere in its text.


class Matcher:
    def __init__(self, offer: Offer, tree: Tree) -> None:
        self.offer, self._tree = offer, tree
        self._sold = {need.slug: need for need in offer.needs}
        self._fields = {need.category for need in offer.needs}
        self._ours = [*offer.phrases, *(need.name for need in offer.needs)]
        self._others = [need.name for need in tree.needs if need.slug not in self._sold]
        self._sells_advice = any(map(_ADVICE.search, self._ours))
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
        if need is None and not is_rivals and near < NEAR_WITHOUT:
            return None
        other, in_field = nearest(subjects, self._others), signal.category in self._fields
        strength = min(max(near / _PERFECT, _WEAKEST), 1.0)
        is_first = need is not None and signal.needs[0] == need.slug
        is_said = near >= (NEAR_WITH_NEED if need else NEAR_WITHOUT) and near >= other - _TIE * is_first
        if need and not any(map(telling_words, subjects)):  # "Licensing system" has only general words, yet names one.
            is_said = any(need in self._tree.named(one) for one in subjects)
        is_another = other >= _CLEARLY_ANOTHER and other - near > _MARGIN
        if need is None:
            if is_said and (in_field or not signal.needs):
                return Fit(strength * _WEAKEST, None, True)
            is_unsaid = not signal.needs and not is_another and (in_field or self._tree.is_general(signal.category))
            return Fit(_WEAKEST, None) if is_rivals and is_unsaid else None
        if is_said and (in_field or near >= (_NEAR_ELSEWHERE if is_first else NEAR_WITHOUT)):
            return Fit(strength, need, True)
        if is_first and self._products[need].find(stems(f"{signal.title} {signal.vendor or ''}")):
            return Fit(strength, need, True)
        if not (is_first and in_field) or is_another:
            return None
        # A purchase often names only a brand, and its text says what for. A proposal must say so itself.
        is_enough = signal.signal_type != "agenda_item" or signal.is_purchase
        is_enough |= signal.action != "discuss" and near >= NEAR_WITH_NEED
        is_named = signal.is_purchase and len(telling_words(subjects[0]).split()) > 1
        return Fit(strength, need) if is_enough and (near >= NEAR_WITH_NEED or not is_named) else None

    def could_supply(self, signal: Signal) -> bool:
        """Advice about a system, and goods that are no technology, share its words and are another trade."""
        words = signal.title.partition(";")[0]
        if _SOFTWARE.search(words):
            return True
        is_price_list = 0 < (signal.amount_usd or 0) <= _TOKEN_USD
        is_goods = (signal.intent == "commodity" or is_price_list) and not names_a_system(words)
        return not is_goods and (self._sells_advice or not _ADVICE.search(words))

    def title_of(self, signal: Signal, fit: Fit) -> str:
        """A bid's own title. A motion's is legal words, and a register's often a code, so the need names those."""
        if signal.signal_type == "rfp" and not signal.is_purchase:
            return signal.title
        if fit.need:
            return fit.need.name
        return max(subjects_of(signal), key=lambda one: self._tree.meanings.nearest([one], self._ours))

    def _is_refused(self, signal: Signal, near: float) -> bool:
        if any(need.slug in signal.needs[:1] for need in self.offer.refused_needs):
            return True
        return self._tree.meanings.nearest(subjects_of(signal), self.offer.refused_phrases) > max(near, NEAR_WITH_NEED)

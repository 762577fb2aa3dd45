"""Whether a startup sells what a record is about. `benchmarks/fit_leads.py` fits the judge's weights."""

import re
from dataclasses import dataclass
from pathlib import Path

from intel_pipeline.categorize.legislative import is_legislative
from intel_pipeline.categorize.model import Need
from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import is_only_policy, is_work, names_a_system
from intel_pipeline.leads.meaning import subjects_of, telling_words
from intel_pipeline.leads.offer import Offer, Tree
from intel_pipeline.purchases.linear import Features, load_model
from intel_pipeline.text.words import Phrases, stems

WEIGHTS = Path(__file__).parent / "data" / "fit.json"
CLEAR = 0.7  # Asked of an estimated renewal, whose date is in doubt too.
LIKELY = 0.45
POSSIBLE = 0.25  # Enough where a miss costs most: a bid, a sign, a rival's contract and a fresh award.
_WORTH_JUDGING = 0.4  # The judge has seen few records that are less near and share no need or product.
_STRETCH = 5  # Likenesses differ by tenths, and the fit would shrink their weights beside those of yes and no.
_SAME_PHRASE = 0.8
_REFUSED = 0.35
_TOKEN_USD = 10
_ADVICE = re.compile(
    r"\b(?:consult\w+|advisory|assessments?|study(?! session)|studies|audits?|verification (?:and|&) validation"
    r"|IV ?& ?V|staff augmentation|administrative support|professional services contract)\b",
    re.IGNORECASE,
)
_FIRST_CLAUSE = re.compile(r"[,;(…]")
_SOFTWARE = re.compile(r"\b(?:software|platform|licen[cs]\w+|subscriptions?|saas|application)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Fit:
    chance: float  # That the startup sells it.
    need: Need | None  # The one that both have.


def _is_plain(features: Features) -> bool:
    """Its subject is all but a phrase of the startup's need, whatever category it was put in."""
    is_doubtful = any(features[name] for name in ("another_trade", "work", "law", "only_policy"))
    is_same = features["near_a_phrase_of_its_needs"] >= _STRETCH * _SAME_PHRASE
    return bool(features["shares_a_need"]) and is_same and not is_doubtful


class Matcher:
    def __init__(self, offer: Offer, tree: Tree) -> None:
        self.offer, self._tree = offer, tree
        self._sold = {need.slug: need for need in offer.needs}
        self._fields = {need.category for need in offer.needs}
        self._names = [need.name for need in offer.needs]
        self._ours = [*offer.phrases, *self._names]
        self._others = [need.name for need in tree.needs if need.slug not in self._sold]
        self._words = {word for phrase in self._ours for word in stems(telling_words(phrase))}
        self._phrases = [phrase for need in offer.needs for phrase in need.phrases] or self._ours
        self._likeness = {need: tree.meanings.nearest(offer.phrases[:1], [need.name]) for need in offer.needs}
        self._sells_advice = any(map(_ADVICE.search, self._ours))
        self._products = {need: Phrases(need.products) for need in offer.needs}

    def shares_a_need(self, signal: Signal) -> bool:
        return any(slug in self._sold for slug in signal.needs)

    def fit(self, signal: Signal, least: float = LIKELY) -> Fit | None:
        """None where the chance is under `least`, or the startup says that it does not sell this."""
        near = self._tree.meanings.nearest(subjects_of(signal), self._ours)
        need = self._need_of(signal)
        if (need is None and near < _WORTH_JUDGING) or self._is_refused(signal, near):
            return None
        features = self.features(signal)
        chance = max(load_model(WEIGHTS).chances(features)["sells"], LIKELY if _is_plain(features) else 0)
        return Fit(chance, need) if chance >= least else None

    def features(self, signal: Signal) -> Features:
        """None of them is a word, so the judge learns no field's or government's own vocabulary."""
        subjects, nearest = subjects_of(signal), self._tree.meanings.nearest
        near, other = nearest(subjects, self._ours), nearest(subjects, self._others)
        words = [its for one in subjects if (its := set(stems(telling_words(one))))]
        named = {need.slug for one in subjects for need in self._tree.named(one)}
        need = self._need_of(signal)
        is_first = any(slug in self._sold for slug in signal.needs[:1])
        setting = f"{subjects[0]} {signal.department or ''}"
        likenesses = {
            "near": near,
            "near_its_sentence": nearest(subjects, self.offer.phrases[:1]),
            "near_with_its_department": nearest([setting], self.offer.phrases[:1]),
            "near_a_phrase_of_its_needs": nearest(subjects, self._phrases),
            "nearer_than_other_needs": max(near - other, 0),
            "nearer_to_another_need": max(other - near, 0),
            "need_is_a_sideline": max(self._likeness.values()) - self._likeness[need] if need else 0,
        }
        found = {name: _STRETCH * value for name, value in likenesses.items()} | {
            "shared_words": max((len(its & self._words) / len(its) for its in words), default=0),
            "first_need_in_field": is_first and signal.category in self._fields,
            "bought_for_its_first_need": is_first and signal.is_purchase,
            "says_nothing": not words,
            "shares_a_need": self.shares_a_need(signal),
            "shares_its_first_need": is_first,
            "has_only_other_needs": bool(signal.needs) and not self.shares_a_need(signal),
            "names_the_need": bool(named & self._sold.keys()),
            "names_another_need": bool(named - self._sold.keys()),
            "in_field": signal.category in self._fields,
            "known_product": self._made_for(signal) is not None,
            "names_a_system": names_a_system(signal.title),
            "another_trade": not self.could_supply(signal),
            "work": is_work(signal) and signal.action != "discuss" and not self._sells_advice,
            "talk": signal.action == "discuss",
            "law": is_legislative(signal.title, signal.text) and signal.action == "discuss",
            "only_policy": is_only_policy(signal),
        }
        return {name: float(value) for name, value in found.items()}

    def may_be_anything(self, signal: Signal) -> bool:
        """It names no need and lies in no other field, as a renewal that gives only its vendor."""
        is_near = signal.category in self._fields or self._tree.is_general(signal.category)
        return is_near and not signal.needs and not self._is_refused(signal, 0)

    def could_supply(self, signal: Signal) -> bool:
        """Advice about a system, and goods that are no technology, share its words and are another trade."""
        words = signal.title.partition(";")[0]
        if _SOFTWARE.search(words):
            return True
        is_price_list = 0 < (signal.amount_usd or 0) <= _TOKEN_USD
        is_goods = (signal.intent == "commodity" or is_price_list) and not names_a_system(words)
        return not is_goods and (self._sells_advice or not _ADVICE.search(words))

    def title_of(self, signal: Signal, fit: Fit) -> str:
        """A bid's own title. A motion's is legal words, and a register's often a code, so a need names those."""
        if signal.signal_type == "rfp" and not signal.is_purchase:
            return signal.title
        nearest, subjects = self._tree.meanings.nearest, subjects_of(signal)
        if fit.need or self._names:
            return fit.need.name if fit.need else max(self._names, key=lambda name: nearest(subjects, [name]))
        return _FIRST_CLAUSE.split(max(subjects, key=lambda one: nearest([one], self._ours)))[0]

    def _need_of(self, signal: Signal) -> Need | None:
        return next((self._sold[slug] for slug in signal.needs if slug in self._sold), None) or self._made_for(signal)

    def _made_for(self, signal: Signal) -> Need | None:
        """The need of the offer whose known product it names."""
        words = stems(f"{signal.title} {signal.vendor or ''}")
        return next((need for need, products in self._products.items() if products.find(words)), None)

    def _is_refused(self, signal: Signal, near: float) -> bool:
        if any(need.slug in signal.needs[:1] for need in self.offer.refused_needs):
            return True
        return self._tree.meanings.nearest(subjects_of(signal), self.offer.refused_phrases) > max(near, _REFUSED)

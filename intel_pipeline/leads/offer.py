"""What a startup sells and does not, read from its own words as needs of the topic tree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from intel_pipeline.categorize.classifier import Classifier
from intel_pipeline.categorize.model import Category, Document, Need
from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.leads.meaning import Meanings
from intel_pipeline.text.words import stems
from intel_pipeline.vendors.startups import Startup

_MOST_CLAUSES = 30
_SURELY_MEANT = 0.6  # So near to a need's name, a clause means that need with none of its words.
_PROBABLY_MEANT = 0.35  # The same for the whole text, within the category that the classifier gives it.
_PERHAPS_MEANT = 0.3  # Where nothing else of that category was found.
_AS_NEAR, _SAME_WORDS = 0.03, 0.15
_GOVERNMENTS = (
    r"(?:(?:small|mid-?sized?|large|rural|local|state|US|and|or|,|&)\s*)*"
    r"(?:cities|counties|towns|states|municipalities|governments?|public agencies|the public sector)"
)
_AUDIENCE = re.compile(rf"\b(?:for|to|helps?|lets?) (?:{_GOVERNMENTS}\s*)+", re.IGNORECASE)
_DENIAL = re.compile(
    r"\b(?:(?:but )?not(?! only| just)|except|excluding|(?:we )?(?:don['’]t|do(?:es)? not) \w+)\b([^.;]*)",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[.;:,](?:\s+|$)|\n+| (?:and|or|with|plus) ")


@dataclass(frozen=True)
class Offer:
    phrases: list[str]  # Its sentences and those of their parts that name a product.
    needs: list[Need]
    refused_phrases: list[str]
    refused_needs: list[Need]


class Tree:
    """The topic tree, searched by words and by meaning."""

    def __init__(self, taxonomy: Sequence[Category], classifier: Classifier, meanings: Meanings) -> None:
        self.finder, self._classifier, self.meanings = NeedFinder(taxonomy), classifier, meanings
        self.needs = list(self.finder.needs.values())
        self.categories = {one.slug: one for one in taxonomy}

    def is_general(self, category: str | None) -> bool:
        return category in self.categories and self.categories[category].general

    def field_of(self, text: str) -> str | None:
        """Its category. A vendor's own words often leave out that it sells technology."""
        (found,) = self._classifier.classify([Document(f"Software: {text}")])
        return next((slug for slug in (*found.categories, found.likeliest) if slug in self.categories), None)

    def likeness(self, text: str) -> dict[Need, float]:
        names = self.meanings.of([need.name for need in self.needs])
        return dict(zip(self.needs, map(float, names @ self.meanings.of([text])[0]), strict=True))

    def named(self, text: str) -> list[Need]:
        return [self.finder.needs[slug] for slug in self.finder.named(text, self.categories)]


def read_offer(startup: Startup, tree: Tree) -> Offer:
    denied = [*_DENIAL.findall(startup.sells), _DENIAL.sub(r"\1", startup.does_not_sell)]
    sold = " ".join(_AUDIENCE.sub(" ", _DENIAL.sub("", startup.sells)).split()).strip(" .,;")
    refused = _clauses("; ".join(denied))
    if not sold:
        return Offer([], [], refused, [])
    meant = _needs_meant(sold, tree)
    needs = list(dict.fromkeys(need for its in meant.values() for need in its))
    refused_needs = [need for clause in refused for need in tree.named(clause) if need not in needs]
    phrases = [sold, *(clause for clause, its in meant.items() if its and len(clause.split()) > 1)]
    return Offer(list(dict.fromkeys(phrases)), needs, refused, refused_needs)


def _clauses(text: str) -> list[str]:
    parts = (part.strip(" .").removeprefix("and ") for part in _BREAK.split(text))
    return [part for part in parts if part][:_MOST_CLAUSES]


def _needs_meant(sold: str, tree: Tree) -> dict[str, list[Need]]:
    """By clause. A word has many senses, so the need that it names must lie in the field of the whole text."""
    if not tree.needs:
        return {}
    whole, field = tree.likeness(sold), tree.field_of(sold)
    fields = {field, max(whole, key=whole.__getitem__).category}
    meant = {}
    for clause in dict.fromkeys([sold, *_clauses(sold)]):
        own = tree.likeness(clause)
        nearest = max(own, key=own.__getitem__)
        named = [one for one in tree.named(clause) if one.category in fields or own[one] >= _SURELY_MEANT]
        is_meant = own[nearest] >= _SURELY_MEANT and nearest.category in fields
        meant[clause] = [_in_our_sense(one, own, field) for one in named or ([nearest] if is_meant else [])]
    in_field = sorted((need for need in whole if need.category == field), key=lambda need: -whole[need])
    if not any(meant.values()) and field and {*stems(tree.categories[field].name)} <= {*stems(sold)}:
        meant[sold] = in_field
    elif in_field and whole[in_field[0]] >= _PROBABLY_MEANT:
        meant[sold] += [need for need in in_field if whole[need] >= whole[in_field[0]] - _AS_NEAR]
    meant[sold] += _by_other_words(sold, in_field, [need for its in meant.values() for need in its], tree)
    return meant


def _by_other_words(sold: str, in_field: Sequence[Need], found: Sequence[Need], tree: Tree) -> list[Need]:
    """A founder seldom uses a need's name, so the need of its field with the nearest phrase is meant too."""
    near = {need: tree.meanings.nearest([sold], [need.name, *need.phrases]) for need in in_field}
    best = max(near, key=near.__getitem__, default=None)
    least = _PROBABLY_MEANT if any(need in near for need in found) else _PERHAPS_MEANT
    return [best] if best and near[best] >= least else []


def _in_our_sense(need: Need, likeness: dict[Need, float], field: str | None) -> Need:
    """Courts and social workers both have "case management". The startup's own field decides which is meant."""
    ours = max((one for one in likeness if one.category == field), key=likeness.__getitem__, default=need)
    is_as_near = likeness[ours] >= max(likeness[need] - _SAME_WORDS, _SURELY_MEANT)
    return ours if need.category != field and is_as_near else need

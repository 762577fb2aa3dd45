"""What a startup sells and does not, read from its own words as needs of the topic tree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from intel_pipeline.categorize.model import Category, Need
from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.leads.meaning import Meanings
from intel_pipeline.vendors.startups import Startup

_MOST_CLAUSES = 30
_SURELY_MEANT = 0.6  # So near to a need's name, a clause means that need with none of its words.
_CATEGORY_MARGIN = 0.06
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

    def __init__(self, taxonomy: Sequence[Category], meanings: Meanings) -> None:
        self.finder, self.meanings = NeedFinder(taxonomy), meanings
        self.needs = list(self.finder.needs.values())
        self.categories = {one.slug: one for one in taxonomy}

    def is_general(self, category: str | None) -> bool:
        return category in self.categories and self.categories[category].general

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
    whole = tree.likeness(sold)
    best = max(whole.values(), default=0.0)
    fields = {need.category for need, likeness in whole.items() if likeness >= best - _CATEGORY_MARGIN}
    meant = {}
    for clause in dict.fromkeys([sold, *_clauses(sold)]):
        own = tree.likeness(clause)
        nearest = max(own, key=own.__getitem__, default=None)
        named = [one for one in tree.named(clause) if one.category in fields or own[one] >= _SURELY_MEANT]
        is_meant = nearest and own[nearest] >= _SURELY_MEANT and nearest.category in fields
        meant[clause] = named or ([nearest] if nearest and is_meant else [])
    return meant

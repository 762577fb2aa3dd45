"""A pursuit's title: its need and product in plain words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from intel_pipeline.categorize.model import Category
from intel_pipeline.demand import Signal
from intel_pipeline.market.likeness import telling_words
from intel_pipeline.text.organisations import LEGAL_FORM
from intel_pipeline.text.wording import capitalised

LONGEST_NAME = 70
_UPKEEP = (
    r"(?:and|or|and/or|&|of|the|its|an?|annual|additional|continued|existing|ongoing|various|related|associated|renewal"
    r"|maint\.?|maintenance|support|subscriptions?|licens(?:es?|ing)|services?|svcs?|professional|hosting|purchase|products)"
)
_EDGES = re.compile(rf"^(?:{_UPKEEP}[ ,]+)+|(?:[ ,/]+{_UPKEEP})+[ ,.]*$", re.IGNORECASE)
_NUMBERED = re.compile(r"^(?:[A-Z]{2,4}[ #-]*)?\d[\w./-]{3,}[ :–-]+|\s*\([^)]*\d[^)]*\)")
_IS_A_MOTION = re.compile(
    r"^(?:to|\d+\.?) |\b(?:ordinance|resolution|local law|motion|authoriz\w+|approv\w+|amend\w*|agreement|contract)\b|[$…]",
    re.IGNORECASE,
)
_ANY_TECHNOLOGY = frozenset("software hardware system technology equipment computer application program".split())


def topic_names(taxonomy: Sequence[Category]) -> dict[str, str]:
    """Of categories and needs, by slug."""
    return {topic.slug: topic.name for category in taxonomy for topic in (category, *category.needs)}


def commonest(values: Iterable[str]) -> list[str]:
    """Of two that are as common, the one met first."""
    return [value for value, _ in Counter(values).most_common()]


def title_of(signals: Sequence[Signal], names: Mapping[str, str]) -> str:
    """What the signals, given oldest first, call the thing. Else their need or category, with its vendor."""
    newest = list(reversed(signals))
    if name := _best_name(newest):
        return capitalised(name)
    needs = commonest(names[slug] for one in newest for slug in one.needs[:1] if slug in names)
    categories = commonest(names[one.category] for one in newest if one.category in names)
    topic = capitalised([*needs, *categories, "technology"][0])
    vendor = next((LEGAL_FORM.sub("", one.vendor) for one in newest if one.vendor), None)
    return f"{topic} ({vendor})" if vendor and len(vendor) <= LONGEST_NAME else topic


def _best_name(signals: Sequence[Signal]) -> str | None:
    """The name whose words most of the signals use. It is whole, and says more than "software support"."""
    used = Counter(word for one in signals for word in set(telling_words(f"{one.title} {one.product or ''}")))
    written = (name for one in signals for name in (one.product, one.signal_type != "agenda_item" and one.title) if name)
    fit = {}
    for name in (_EDGES.sub("", _NUMBERED.sub("", " ".join(name.split()))) for name in written if len(name) < 200):
        words = set(telling_words(name)) - _ANY_TECHNOLOGY
        if words and len(name) <= LONGEST_NAME and not _IS_A_MOTION.search(name):
            fit[name] = sum(used[word] for word in words) / (len(words) + 1)
    return max(fit, key=fit.__getitem__, default=None)

"""A pursuit's title: its need and product in plain words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from intel_pipeline.categorize.clues import phrases
from intel_pipeline.categorize.model import Category
from intel_pipeline.demand import Signal
from intel_pipeline.market.likeness import GENERAL_WORDS, telling_words
from intel_pipeline.text.organisations import LEGAL_FORM, names_in
from intel_pipeline.text.wording import capitalised
from intel_pipeline.text.words import stems

LONGEST_NAME = 70
_UPKEEP = "|".join(
    "and or and/or & of the its their our an? for city['’]s annual additional continued existing "
    "ongoing various related new "
    r"associated other renewal maint\.? maintenance support subscriptions? licens(?:es?|ing) services? svcs? "
    "professional hosting purchase products costs operational upgraded".split()
)
_EDGES = re.compile(rf"^(?:(?:{_UPKEEP})[ ,]+)+|(?:[ ,/]+(?:{_UPKEEP}))+[ ,.]*$", re.IGNORECASE)
_DEED = re.compile(r"^[a-z][a-z,/ ]* of ")  # As in "migration of", before the thing's name.
_NUMBERED = re.compile(r"^(?:[A-Z]{2,4}[ #-]*)?\d[\w./-]{3,}[ :–-]+|\s*\([^)]*\d[^)]*\)")
_IS_A_SENTENCE = re.compile(
    r"^(?:to|\d+\.?) |\b(?:ordinance|resolution|local law|motion|authoriz\w+|approv\w+|amend\w*|agreement|contract"
    r"|has|have|is|are|will|along|due)\b|[$…]",
    re.IGNORECASE,
)


def topic_names(taxonomy: Sequence[Category]) -> dict[str, str]:
    """Of categories and needs, by slug."""
    needs = {need.slug: need.name for category in taxonomy for need in category.needs}
    return {category.slug: category.name for category in taxonomy} | needs


def commonest(values: Iterable[str]) -> list[str]:
    """Of two that are as common, the one met first."""
    return [value for value, _ in Counter(values).most_common()]


def title_of(signals: Sequence[Signal], names: Mapping[str, str]) -> str:
    """What the signals call the thing. Where they give it no name, its need or category, with its vendor."""
    newest = list(reversed(signals))
    if name := _best_name(newest):
        return capitalised(name)
    needs = commonest(names[slug] for one in newest for slug in one.needs[:1] if slug in names)
    categories = commonest(names[slug] for one in newest for slug in one.categories[:1] if slug in names)
    topic = capitalised([*needs, *categories, "technology"][0])
    vendor = next((LEGAL_FORM.sub("", names_in(one.vendor)[0]) for one in newest if one.vendor), None)
    return f"{topic} ({vendor})" if vendor and len(vendor) <= LONGEST_NAME else topic


def _best_name(signals: Sequence[Signal]) -> str | None:
    """The name whose words most of the signals use. It must say more than "software support"."""
    used = Counter(word for one in signals for word in set(telling_words(f"{one.title} {one.product or ''}")))
    fit = {}
    for signal in signals:
        for written in (signal.product, None if signal.signal_type == "agenda_item" else signal.title):
            name = _trimmed(written) if written and len(written) < 3 * LONGEST_NAME else ""
            words = set(telling_words(name)) - GENERAL_WORDS - set(telling_words(signal.buyer or ""))
            if words and _names_a_thing(name):
                fit[name] = sum(used[word] for word in words) / (len(words) + 1)
    return max(fit, key=fit.__getitem__, default=None)


def _trimmed(name: str) -> str:
    return _EDGES.sub("", _DEED.sub("", _NUMBERED.sub("", " ".join(name.split()))))


def _names_a_thing(name: str) -> bool:
    """It is whole, and holds a proper name or a word of technology."""
    is_technical = not name.islower() or phrases("technology").find(stems(name))
    is_plain = len(name) <= LONGEST_NAME and not _IS_A_SENTENCE.search(name)
    return bool(is_technical and is_plain)

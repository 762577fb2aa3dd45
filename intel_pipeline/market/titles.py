"""A pursuit's title: its need and product in plain words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from intel_pipeline.categorize.model import Category
from intel_pipeline.demand import Signal

LONGEST_TITLE = 80


def topic_names(taxonomy: Sequence[Category]) -> dict[str, str]:
    """Of categories and needs, by slug."""
    return {topic.slug: topic.name for category in taxonomy for topic in (category, *category.needs)}


def commonest(values: Iterable[str]) -> list[str]:
    """Of two that are as common, the one met first."""
    return [value for value, _ in Counter(values).most_common()]


def title_of(signals: Sequence[Signal], names: Mapping[str, str]) -> str:
    """From signals given oldest first."""
    newest = list(reversed(signals))
    need = next(iter(commonest(names[slug] for one in newest for slug in one.needs[:1] if slug in names)), None)
    product = next(iter(commonest(one.product for one in newest if one.product)), None)
    category = next(iter(commonest(names[one.category] for one in newest if one.category in names)), "Technology")
    return (need or product or category)[:LONGEST_TITLE]

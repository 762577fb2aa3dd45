"""Looks a signal up among the needs that governments commonly have."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from intel_pipeline.text.words import Phrases, stems

_VOCABULARY_FILE = Path(__file__).with_name("vocabulary.yaml")


@dataclass(frozen=True)
class KnownNeed:
    name: str
    category: str
    phrases: tuple[str, ...]  # As stems.


@cache
def known_needs() -> list[KnownNeed]:
    return [
        KnownNeed(name, category, tuple(" ".join(stems(phrase)) for phrase in phrases))
        for category, needs in yaml.safe_load(_VOCABULARY_FILE.read_bytes()).items()
        for name, phrases in needs.items()
    ]


def named_needs(words: Sequence[str], categories: Collection[str]) -> list[KnownNeed]:
    """The needs that these stems name: those of the given categories first, then in the order they are named."""
    finder, by_phrase = _index()
    found = []
    for start, end in finder.spans(words):
        listed = by_phrase[" ".join(words[start:end])]
        is_unambiguous = len(listed) == 1 and end - start > 1
        found += [need for need in listed if is_unambiguous or need.category in categories]
    return sorted(dict.fromkeys(found), key=lambda need: need.category not in categories)


@cache
def _index() -> tuple[Phrases, dict[str, list[KnownNeed]]]:
    by_phrase = defaultdict(list)
    for need in known_needs():
        for phrase in dict.fromkeys(need.phrases):
            by_phrase[phrase].append(need)
    return Phrases(by_phrase), by_phrase

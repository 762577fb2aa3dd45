"""Finds which needs of the topic tree a text names."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from intel_pipeline.categorize.gist import telling_sentences
from intel_pipeline.categorize.legislative import is_legislative, subject_of_title, without_form
from intel_pipeline.categorize.lexicon import phrases, word_lists
from intel_pipeline.categorize.model import Category, Need
from intel_pipeline.text.words import Phrases, stems

MOST_NEEDS = 3
TEXT_CHARACTERS = 1500
SHORT_TITLE_WORDS = 12  # It holds little but its subject, so a lone word there is as clear as a phrase.
NEAR_WORDS = 3
_PHRASE, _PRODUCT, _WORD = range(3)  # The clearest first: a maker sells many things, and a lone word has many senses.


class NeedFinder:
    def __init__(self, taxonomy: Sequence[Category]) -> None:
        self.needs = {need.slug: need for category in taxonomy for need in category.needs}
        self._named: dict[str, dict[Need, int]] = defaultdict(dict)
        for need in self.needs.values():
            for phrase in (*need.phrases, *need.products):
                words = stems(phrase)
                kind = _PRODUCT if phrase in need.products else _PHRASE if len(words) > 1 else _WORD
                self._named[" ".join(words)][need] = kind
        self._phrases = Phrases(self._named)

    def find(self, title: str, text: str, categories: Sequence[str], corrected: bool = False) -> list[str]:
        """Slugs, best first. The text is read only where the title names none, and only for the given categories.

        A title may name a need of another category, unless a person chose the category.
        """
        if not categories:
            return []
        text = text[:TEXT_CHARACTERS]
        if is_legislative(title, text):
            title, text = subject_of_title(title[:TEXT_CHARACTERS]), without_form(text)
        found = self.named(title, categories, elsewhere=not corrected)
        return found or self.named(" ".join(telling_sentences(text)), categories, elsewhere=False)

    def named(self, text: str, categories: Collection[str], elsewhere: bool = True) -> list[str]:
        """Those of the given categories first, then the most clearly named, then the first named."""
        found = self._matches(text, categories, elsewhere)
        ranked = sorted(found, key=lambda match: (match[0].category not in categories, match[1]))
        return list(dict.fromkeys(need.slug for need, _ in ranked))[:MOST_NEEDS]

    def _matches(self, text: str, categories: Collection[str], elsewhere: bool) -> Iterator[tuple[Need, int]]:
        words = stems(text)
        for start, end in self._phrases.spans(words):
            phrase = " ".join(words[start:end])
            named = self._named[phrase]
            if phrase in _everyday_words() and len(words) > SHORT_TITLE_WORDS and not _before_technology(words, end):
                continue
            for need, kind in named.items():
                if need.category in categories or (elsewhere and len(named) == 1 and kind != _WORD):
                    yield need, _PHRASE if kind == _WORD and len(words) <= SHORT_TITLE_WORDS else kind


@cache
def _everyday_words() -> set[str]:
    return {" ".join(stems(phrase)) for phrase in word_lists()["everyday"]}


def _before_technology(words: Sequence[str], end: int) -> bool:
    following = words[end : end + NEAR_WORDS]
    return bool(phrases("technology").find(following) or phrases("hints").find(following))

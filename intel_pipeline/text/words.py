"""Words, their stems, and finding phrases among them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

WORD = re.compile(r"[^\W_]+")

_US_SPELLING = {"licence": "license", "centre": "center", "fibre": "fiber", "programme": "program"}
_NOT_PLURAL = {"its", "news", "supplies", "corrections", "saas", "paas", "iaas", "mbps", "gbps"}


def unaccented(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Lower case, singular and in US spelling."""
    word = word.lower()
    if len(word) > 3 and word not in _NOT_PLURAL:
        if word.endswith("ies"):
            word = word[:-3] + "y"
        elif word.endswith(("ches", "sses", "xes")):
            word = word[:-2]
        elif word.endswith("s") and not word.endswith(("ss", "us", "is")):
            word = word[:-1]
    return _US_SPELLING.get(word, word)


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(text)]


class Phrases:
    """Finds any of many phrases in one pass over a text's stems."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for words in sorted({tuple(stems(phrase)) for phrase in phrases} - {()}, key=len, reverse=True):
            self._by_first_word[words[0]].append(words)

    def spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Start and end of each match, the longest first where several start together, with no overlaps."""
        end = 0
        for start, word in enumerate(words):
            if start < end:
                continue
            for phrase in self._by_first_word.get(word, ()):
                if tuple(words[start : start + len(phrase)]) == phrase:
                    end = start + len(phrase)
                    yield start, end
                    break

    def find(self, words: Sequence[str]) -> set[str]:
        return {" ".join(words[start:end]) for start, end in self.spans(words)}

    def replace(self, text: str, replacement: str) -> str:
        matches = list(WORD.finditer(text))
        kept, position = [], 0
        for start, end in self.spans([stem(match[0]) for match in matches]):
            kept.append(text[position : matches[start].start()])
            position = matches[end - 1].end()
        return replacement.join([*kept, text[position:]])

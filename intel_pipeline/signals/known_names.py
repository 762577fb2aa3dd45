"""The names of products and companies, which redaction must spare because it cannot be undone."""

from collections.abc import Iterable
from functools import lru_cache

from sqlalchemy import Connection, select

from intel_pipeline.governments.places import place_key
from intel_pipeline.signals.products import PRODUCT_NAMES
from intel_pipeline.store.tables.vendors import vendors
from intel_pipeline.text.organisations import LEGAL_FORM
from intel_pipeline.text.words import WORD

_LONGEST_NAME_WORDS = 6
_REACH = 80


class KnownNames:
    """Names as lists spell them, found in any letter case and without their legal form."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        spelt = (_words(LEGAL_FORM.sub("", name)) for name in (*PRODUCT_NAMES, *names))
        self._names = {words[:_LONGEST_NAME_WORDS] for words in spelt if words}
        self._makers = {words[0] for words in self._names}

    def around(self, text: str, start: int, end: int) -> list[tuple[int, int]]:
        """Where known names stand that overlap this part of the text."""
        tokens = list(WORD.finditer(text, max(0, start - _REACH), end + _REACH))
        words = tuple(place_key(token[0]) for token in tokens)
        return [
            (tokens[first].start(), tokens[last].end())
            for first in range(len(words))
            if words[first] in self._makers and tokens[first].start() < end
            for last in range(first, min(first + _LONGEST_NAME_WORDS, len(words)))
            if words[first : last + 1] in self._names and tokens[last].end() > start
        ]

    def starts_a_name(self, word: str) -> bool:
        """As "Tyler" does, which stands for Tyler Technologies before the name of a product."""
        return place_key(word) in self._makers


def load_known_names(conn: Connection, listed: Iterable[str]) -> KnownNames:
    """The home's vendor registry, and the names that the layers above list."""
    rows = conn.execute(select(vendors.c.name, vendors.c.aliases))
    return known_names(frozenset(listed).union(name for row in rows for name in (row.name, *row.aliases)))


@lru_cache(maxsize=4)
def known_names(names: frozenset[str] = frozenset()) -> KnownNames:
    return KnownNames(names)


def _words(name: str) -> tuple[str, ...]:
    return tuple(place_key(word) for word in WORD.findall(name))

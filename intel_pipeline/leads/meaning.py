"""What a record is about, in a few words and as a vector."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from sqlalchemy import Engine

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.categorize.lexicon import word_lists
from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import proposed_system, purpose_of
from intel_pipeline.text.wording import shortened
from intel_pipeline.text.words import stem

_SUBJECT_CHARACTERS = 200
# Words that every purchase of technology has. Left in, they make any two kinds of software look alike.
_EMPTY = re.compile(
    r"\b(?:software licens\w+|software|systems?|platforms?|solutions?|tools?|technology|technical|services?(?! request)"
    r"|support|maintenance|host(?:ing|ed)|subscriptions?|licenses|annual|ongoing|continu\w+|renew\w*|purchase"
    r"|provide|provision|cloud-based|saas|and|for|the|of|to|an?)\b",
    re.IGNORECASE,
)


class Meanings:
    """Vectors of what texts say beyond the words of any purchase. The store keeps them."""

    def __init__(self, db: Engine) -> None:
        self._db = db
        self._known: dict[str, np.ndarray] = {}

    def of(self, texts: Sequence[str]) -> np.ndarray:
        """One unit row a text."""
        lowered = [telling_words(text) or text.lower() for text in texts]
        if new := sorted(set(lowered) - self._known.keys()):
            self._known.update(zip(new, embed_stored(self._db, new), strict=True))
        return np.array([self._known[text] for text in lowered])

    def nearest(self, texts: Sequence[str], others: Sequence[str]) -> float:
        """The likeness of the closest pair. A text that says nothing is like no other."""
        texts = [text for text in texts if telling_words(text)]
        return float((self.of(texts) @ self.of(others).T).max()) if texts and others else 0.0


@lru_cache(maxsize=20_000)
def telling_words(text: str) -> str:
    """Empty where only general words are left, as of "application hosting services"."""
    words = re.findall(r"\w[\w'’-]*", _EMPTY.sub(" ", text).lower())
    return "" if _general_words().issuperset(map(stem, words)) else " ".join(words)


@cache
def _general_words() -> set[str]:
    listed = (word for name in ("generic", "filler", "function_words") for word in word_lists()[name])
    return {*map(stem, listed), "cloud", "digital", "electronic", "online"}


def subjects_of(signal: Signal) -> list[str]:
    """The ways in which it names what is wanted or bought, without the legal words. The plainest comes first."""
    if signal.signal_type != "agenda_item":
        named = [signal.gist.title, signal.product]
    elif signal.is_purchase:
        named = [signal.product, purpose_of(signal).partition(";")[0]]
    else:
        named = [proposed_system(signal.title), signal.product, signal.gist.title]
    found = (shortened(one.strip("… "), _SUBJECT_CHARACTERS) for one in named if one)
    return list(dict.fromkeys(filter(None, found))) or [shortened(signal.title, _SUBJECT_CHARACTERS)]

"""The signals that the loop learns from, and what their words come down to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
from sqlalchemy import Connection

from intel_pipeline.categorize.embeddings import load_vectors
from intel_pipeline.categorize.keywords import is_boilerplate
from intel_pipeline.categorize.lexicon import word_lists
from intel_pipeline.clock import today
from intel_pipeline.demand import Signal, load_signals
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.text.words import WORD, stems

RECENT_DAYS = 30
TEXT_CHARACTERS = 4000
EXAMPLES = 5


def last_day_of(week: date) -> date:
    return min(week + timedelta(days=6), today())


def load_mentions(conn: Connection, day: date, days: int, with_text: bool = False) -> list[Signal]:
    """As they stood on `day`. Internal signals are left out: what is learned here is sent to outside services."""
    signal = signals_as_of(day)
    recent = signal.c.relevant & signal.c.side.in_(("demand", "news"))
    recent &= signal.c.published_on >= day - timedelta(days=days - 1)
    found = load_signals(conn, signal, recent, day, characters=TEXT_CHARACTERS if with_text else 0)
    vectors = load_vectors(conn, {one.text_hash for one in found})
    found = [replace(one, vector=vectors[one.text_hash]) for one in found if one.text_hash in vectors]
    # Whoever a news item names is no buyer.
    return [one if one.side == "demand" else replace(one, buyer=None, buyer_id=None) for one in found]


def signals_by_buyer(mentions: Iterable[Signal]) -> Counter[str]:
    return Counter(mention.buyer_id for mention in mentions if mention.buyer_id)


def density(vectors: Sequence[np.ndarray] | np.ndarray) -> float:
    """The mean cosine between two of these, worked out from their sum."""
    count = len(vectors)
    if count < 2:
        return 0.0
    total = np.sum(vectors, axis=0)
    return round(float(total @ total - count) / (count * (count - 1)), 3)


def centre(vectors: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    total = np.sum(vectors, axis=0)
    return total / np.linalg.norm(total)


def examples(mentions: Iterable[Signal]) -> list[str]:
    """The first few titles, one a buyer."""
    first: dict[str, Signal] = {}
    for mention in mentions:
        first.setdefault(mention.buyer or mention.source, mention)
    return [f"{mention.title[:120]} ({who})" for who, mention in first.items()][:EXAMPLES]


def plain(text: str) -> str:
    """The same for every letter case, plural and hyphenation."""
    return " ".join(stems(text))


def contains(plain_text: str, plain_phrase: str) -> bool:
    return f" {plain_phrase} " in f" {plain_text} "


def overlap(phrase: str, other: str) -> bool:
    """Whether one holds all the telling words of the other, as "permit software" and "online permits" do."""
    first, second = _telling_words(phrase), _telling_words(other)
    return bool(first and second) and (first <= second or second <= first)


def parts(phrase: str) -> list[str]:
    """The phrase, and its runs of two words or more that could stand as keywords."""
    words = list(WORD.finditer(phrase))
    runs = [phrase[first.start() : last.end()] for at, first in enumerate(words) for last in words[at + 1 :]]
    return [part for part in dict.fromkeys([phrase, *runs]) if not is_boilerplate(part)]


@lru_cache(maxsize=50_000)
def _telling_words(phrase: str) -> frozenset[str]:
    return frozenset(stems(phrase)).difference(word_lists()["generic"])

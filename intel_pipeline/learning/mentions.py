"""The signals that the loop learns from, and what their words come down to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
from sqlalchemy import Connection, func, select

from intel_pipeline.categorize.embeddings import load_vectors
from intel_pipeline.categorize.keywords import is_boilerplate
from intel_pipeline.categorize.lexicon import word_lists
from intel_pipeline.clock import today
from intel_pipeline.records import ROUTINE_INTENTS
from intel_pipeline.store.tables.signals import notices
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.text.words import WORD, stems

RECENT_DAYS = 30
TEXT_CHARACTERS = 4000
EXAMPLES = 5


@dataclass(frozen=True, eq=False)
class Mention:
    """One relevant, published signal."""

    id: str
    day: date
    title: str
    text: str
    buyer_id: str | None  # None for news and supply, which never count as buyers.
    buyer: str | None
    source: str
    category: str | None
    unfit: bool
    routine: bool
    keywords: tuple[str, ...]
    found_by: tuple[str, ...]  # The searches that fetched it; empty if it would have come without any.
    vector: np.ndarray


def last_day_of(week: date) -> date:
    return min(week + timedelta(days=6), today())


def load_mentions(conn: Connection, day: date, days: int, with_text: bool = False) -> list[Mention]:
    """As they stood on `day`. Internal signals are left out: what is learned here is sent to outside services."""
    signal = signals_as_of(day)
    searches = select(func.array_agg(notices.c.via_keyword)).where(notices.c.signal_id == signal.c.id)
    query = select(
        *signal.c["id", "published_on", "title", "side", "buyer_id", "buyer_name", "source", "intent"],
        *signal.c["categories", "unfit", "keywords", "text_hash"],
        func.left(signal.c.text, TEXT_CHARACTERS if with_text else 0).label("text"),
        searches.scalar_subquery().label("searches"),
    ).where(
        signal.c.relevant,
        signal.c.side.in_(("demand", "news")),
        signal.c.published_on >= day - timedelta(days=days - 1),
    )
    rows = conn.execute(query.order_by(signal.c.published_at, signal.c.id)).all()
    vectors = load_vectors(conn, {row.text_hash for row in rows})
    return [
        Mention(
            id=row.id,
            day=row.published_on,
            title=row.title,
            text=row.text,
            buyer_id=row.buyer_id if row.side == "demand" else None,
            buyer=row.buyer_name if row.side == "demand" else None,
            source=row.source,
            category=row.categories[0] if row.categories else None,
            unfit=row.unfit,
            routine=row.intent in ROUTINE_INTENTS,
            keywords=tuple(row.keywords),
            found_by=tuple(row.searches) if all(row.searches) else (),
            vector=vectors[row.text_hash],
        )
        for row in rows
        if row.text_hash in vectors
    ]


def signals_by_buyer(mentions: Iterable[Mention]) -> Counter[str]:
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


def examples(mentions: Iterable[Mention]) -> list[str]:
    """The first few titles, one a buyer."""
    first: dict[str, Mention] = {}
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

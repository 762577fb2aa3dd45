"""Searches signals by words, by meaning, or by both. The console, the API, saved searches and answers all use it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Select, Subquery, case, func, select

from intel_pipeline import embedder
from intel_pipeline.exports.signals import SignalFilter, is_ahead, select_signals, signal_record
from intel_pipeline.exports.words import holds_words, is_exact, title_holds_words
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.labels import embeddings
from intel_pipeline.store.views import signals_as_of

Mode = Literal["words", "meaning", "both"]

# In cosine distance. Beside matches by words, only what is close in meaning is worth adding.
FARTHEST = {"meaning": 0.6, "both": 0.55}


@dataclass(frozen=True)
class Search:
    words: str = ""
    mode: Mode = "words"
    wanted: SignalFilter = field(default_factory=SignalFilter)
    farthest: float | None = None  # In place of the mode's own distance.
    day: date | None = None  # Signals as they stood then.

    def signals(self) -> Subquery:
        return signals_as_of(self.day or date.max)

    def matching(self, conn: Connection, signal: Subquery, query: Select) -> Select:
        """`query`, which selects from `signal`, narrowed and put in order.

        By words the newest come first, and by meaning the nearest. By both: the newest with the words in their title,
        the newest with the words elsewhere, then the nearest of the rest.
        """
        query = query.where(*self.wanted.conditions(signal))
        newest = (signal.c.published_at.desc().nulls_last(), signal.c.id)
        if not self.words:
            return query.order_by(*newest)
        holds = holds_words(signal, self.words)
        if not self._reads_meaning:
            return query.where(holds).order_by(*newest)
        model = settings_of(conn).embedding_model
        distance = embeddings.c.vector.cosine_distance(_vector(model, self.words.lower()))
        is_near: ColumnElement[bool] = distance < (self.farthest or FARTHEST[self.mode])
        same_text = (embeddings.c.text_hash == signal.c.text_hash) & (embeddings.c.model == model)
        if self.mode == "meaning":
            return query.join(embeddings, same_text).where(is_near).order_by(distance, signal.c.id)
        rank = case((title_holds_words(signal, self.words), -2), (holds, -1), else_=distance)
        return query.outerjoin(embeddings, same_text).where(holds | is_near).order_by(rank, is_ahead(signal), *newest)

    def in_parts(self, conn: Connection, signal: Subquery, query: Select) -> list[Select]:
        """The matches, with those dated in the future last. One ordering of both could not use the date's index."""
        query = self.matching(conn, signal, query)
        if self._reads_meaning:
            return [query]
        return [query.where(~is_ahead(signal)), query.where(is_ahead(signal))]

    @property
    def _reads_meaning(self) -> bool:
        return bool(self.words) and (self.mode == "meaning" or (self.mode == "both" and not is_exact(self.words)))


SEARCH_AS_JSON = TypeAdapter(Search)


def find_signals(conn: Connection, search: Search, limit: int, offset: int = 0) -> list[dict[str, Any]]:
    signal = search.signals()
    # Ids first, so that the wide columns are read for one page alone.
    ids: list[str] = []
    for part in search.in_parts(conn, signal, select(signal.c.id)):
        ids += conn.scalars(part.limit(limit - len(ids)).offset(offset))
        if len(ids) == limit:
            break
        if offset:
            offset = 0 if ids else offset - _count(conn, part)
    found = {row.id: signal_record(row) for row in conn.execute(select_signals(signal).where(signal.c.id.in_(ids)))}
    return [found[id] for id in ids if id in found]


def count_signals(conn: Connection, search: Search) -> int:
    signal = search.signals()
    return _count(conn, search.matching(conn, signal, select(signal.c.id)))


def all_matching(conn: Connection, search: Search) -> Iterator[dict[str, Any]]:
    """Every match, streamed."""
    signal = search.signals()
    for part in search.in_parts(conn, signal, select_signals(signal)):
        yield from map(signal_record, conn.execute(part.execution_options(yield_per=1000)))


def _count(conn: Connection, query: Select) -> int:
    return conn.execute(select(func.count()).select_from(query.order_by(None).subquery())).scalar_one()


@lru_cache(maxsize=256)
def _vector(model: str, words: str) -> np.ndarray:
    vector: np.ndarray = embedder.embed(model, [words])[0]
    return vector

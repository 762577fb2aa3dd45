"""Searches signals by words or by meaning. The console, the API, saved searches and research all use it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import TypeAdapter
from sqlalchemy import CompoundSelect, Connection, Select, Subquery, func, select, union

from intel_pipeline.categorize import embedder
from intel_pipeline.exports.signals import SignalFilter, is_ahead, select_signals, signal_record
from intel_pipeline.store.attachments import versions_with
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.attachments import attachments
from intel_pipeline.store.tables.labels import embeddings
from intel_pipeline.store.tables.signals import ENGLISH, notice_versions
from intel_pipeline.store.views import current_signals


@dataclass(frozen=True)
class Search:
    words: str = ""
    mode: Literal["words", "meaning"] = "words"
    wanted: SignalFilter = field(default_factory=SignalFilter)
    farthest: float = 0.6  # In cosine distance, for a search by meaning.

    def matching(self, conn: Connection, signal: Subquery, query: Select) -> Select:
        """`query`, which selects from `signal`, narrowed and put in order: nearest or newest first."""
        query = query.where(*self.wanted.conditions(signal))
        if self.words and self.mode == "meaning":
            model = settings_of(conn).embedding_model
            distance = embeddings.c.vector.cosine_distance(embedder.embed(model, [self.words.lower()])[0])
            same_text = (embeddings.c.text_hash == signal.c.text_hash) & (embeddings.c.model == model)
            return query.join(embeddings, same_text).where(distance < self.farthest).order_by(distance, signal.c.id)
        if self.words:
            words = func.websearch_to_tsquery(ENGLISH, self.words)
            in_record = select(notice_versions.c.id).where(notice_versions.c.words.op("@@")(words))
            holding: CompoundSelect = union(in_record, *versions_with(attachments.c.words.op("@@")(words)).selects)
            query = query.where(signal.c.version_id.in_(holding) | signal.c.text_version_id.in_(holding))
        return query.order_by(signal.c.published_at.desc().nulls_last(), signal.c.id)

    def in_parts(self, conn: Connection, signal: Subquery, query: Select) -> list[Select]:
        """The matches, with those dated in the future last. One ordering of both could not use the date's index."""
        query = self.matching(conn, signal, query)
        if self.words and self.mode == "meaning":
            return [query]
        return [query.where(~is_ahead(signal)), query.where(is_ahead(signal))]


SEARCH_AS_JSON = TypeAdapter(Search)


def find_signals(conn: Connection, search: Search, limit: int, offset: int = 0) -> list[dict[str, Any]]:
    signal = current_signals()
    # Ids first, so that the wide columns are read for one page alone.
    ids: list[str] = []
    for part in search.in_parts(conn, signal, select(signal.c.id)):
        ids += conn.scalars(part.limit(limit - len(ids)).offset(offset))
        if len(ids) == limit:
            break
        if offset:
            offset = 0 if ids else offset - conn.execute(select(func.count()).select_from(part.subquery())).scalar_one()
    found = {row.id: signal_record(row) for row in conn.execute(select_signals(signal).where(signal.c.id.in_(ids)))}
    return [found[id] for id in ids if id in found]


def all_matching(conn: Connection, search: Search) -> Iterator[dict[str, Any]]:
    """Every match, streamed."""
    signal = current_signals()
    for part in search.in_parts(conn, signal, select_signals(signal)):
        yield from map(signal_record, conn.execute(part.execution_options(yield_per=1000)))

"""Today's pursuits as the export, the console and the API show them, and the filters that all three share."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from intel_pipeline.governments.aliases import current_id
from intel_pipeline.governments.places import state_code
from intel_pipeline.market.stored_pursuits import resolve_pursuit_id
from intel_pipeline.store.full_text import has_part, typed_words, words_in
from intel_pipeline.store.tables.pursuits import pursuits
from intel_pipeline.store.tables.signals import buyers

PURSUIT_COLUMNS = (
    *("id", "buyer_id", "title", "needs", "status", "incumbent", "next_decision_on", "signal_ids"),
    *("buyer_name", "state", "categories", "next_decision_is_estimate", "next_decision_reason", "last_signal_on"),
)


@dataclass(frozen=True)
class PursuitFilter:
    category: str | None = None
    need: str | None = None
    state: str | None = None
    buyer: str | None = None
    status: str | None = None
    incumbent: str | None = None
    decides_from: date | None = None
    decides_until: date | None = None
    buyer_id: str | None = None
    words: str | None = None  # Of its title, buyer, state, incumbent or needs.

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if self.words:
            needs = func.array_to_string(pursuits.c.needs, " ")
            about = func.concat_ws(" ", pursuits.c.title, buyers.c.name, buyers.c.state, pursuits.c.incumbent, needs)
            yield words_in(about).bool_op("@@")(typed_words(self.words))
        if self.category:
            yield pursuits.c.categories.contains([self.category.lower()])
        if self.need:
            yield pursuits.c.needs.contains([self.need.lower()])
        if self.state:
            yield buyers.c.state == (state_code(self.state) or self.state.upper())
        if self.buyer:
            yield (buyers.c.id == current_id(self.buyer)) | has_part(buyers.c.name, self.buyer)
        if self.buyer_id:
            yield pursuits.c.buyer_id == current_id(self.buyer_id)
        if self.status:
            yield pursuits.c.status == self.status.lower()
        if self.incumbent:
            yield has_part(pursuits.c.incumbent, self.incumbent)
        if self.decides_from:
            yield pursuits.c.next_decision_on >= self.decides_from
        if self.decides_until:
            yield pursuits.c.next_decision_on <= self.decides_until


def pursuit_records(
    conn: Connection, wanted: PursuitFilter, limit: int | None = None, offset: int = 0
) -> Iterator[dict[str, Any]]:
    """The nearest decision first, and then the newest."""
    order = (pursuits.c.next_decision_on.nulls_last(), pursuits.c.last_signal_on.desc().nulls_last(), pursuits.c.id)
    query = _rows().where(*wanted.conditions()).order_by(*order).limit(limit).offset(offset)
    return map(dict, conn.execute(query.execution_options(yield_per=1000)).mappings())


def count_pursuits(conn: Connection, wanted: PursuitFilter) -> int:
    return conn.execute(select(func.count()).select_from(_rows().where(*wanted.conditions()).subquery())).scalar_one()


def pursuit_record(conn: Connection, id_or_alias: str) -> dict[str, Any]:
    return dict(conn.execute(_rows().where(pursuits.c.id == resolve_pursuit_id(conn, id_or_alias))).mappings().one())


def _rows() -> Select[Any]:
    columns: dict[str, Any] = {**pursuits.c, "buyer_name": buyers.c.name, "state": buyers.c.state}
    shown = (columns[name].label(name) for name in PURSUIT_COLUMNS)
    return select(*shown).select_from(pursuits.outerjoin(buyers, buyers.c.id == pursuits.c.buyer_id))

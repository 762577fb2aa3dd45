"""Signals as the export, the console and the API show them, and the filters that all three share."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, Subquery, exists, func, select
from sqlalchemy.dialects.postgresql import aggregate_order_by

from intel_pipeline.days import in_zone, today_in
from intel_pipeline.governments.aliases import current_id
from intel_pipeline.governments.places import state_code
from intel_pipeline.signals.stage import stage_on
from intel_pipeline.store.full_text import has_part
from intel_pipeline.store.probation import signals_on_probation, withdrawn_notices
from intel_pipeline.store.tables.pursuits import pursuit_signals
from intel_pipeline.store.tables.signals import buyers, notices
from intel_pipeline.store.views import current_signals, is_public, local_day

SIGNAL_COLUMNS = (
    *("id", "title", "text", "url", "buyer", "published_at", "deadline", "amount_usd", "signal_type", "stage"),
    *("intent", "relevant", "categories", "confidence", "keywords", "notices", "buyer_id", "buyer_name", "side"),
    *("state", "country", "level", "timezone", "amount_max_usd", "amount_original", "is_ceiling", "notice_type"),
    *("solicitation_number", "codes", "vendor", "contract_end", "language", "unfit", "method", "tags", "entities"),
    *("needs", "department"),
    *("opening", "action", "vendors", "route", "outcome", "opening_chance", "product", "starts_on", "term_months"),
    *("cooperative", "funding"),
    *("pursuit_id", "on_probation"),
)


@dataclass(frozen=True)
class SignalFilter:
    category: str | None = None
    state: str | None = None
    buyer: str | None = None
    source: str | None = None
    signal_type: str | None = None
    relevant: bool | None = None
    since: date | None = None
    until: date | None = None
    min_amount: Decimal | None = None
    max_amount: Decimal | None = None
    buyer_id: str | None = None
    public_only: bool = False  # What governments themselves published.
    pursuit_id: str | None = None

    def conditions(self, signal: Subquery) -> Iterator[ColumnElement[bool]]:
        if self.category:
            yield signal.c.categories.contains([self.category.lower()])
        if self.state:
            yield signal.c.state == (state_code(self.state) or self.state.upper())
        if self.buyer:
            is_named = (buyers.c.id == current_id(self.buyer)) | has_part(buyers.c.name, self.buyer)
            yield signal.c.buyer_id.in_(select(buyers.c.id).where(is_named)) | signal.c.buyer.icontains(
                self.buyer, autoescape=True
            )
        if self.buyer_id:
            yield signal.c.buyer_id == current_id(self.buyer_id)
        if self.public_only:
            yield is_public(signal)
        if self.pursuit_id:
            of_pursuit = select(pursuit_signals.c.signal_id).where(pursuit_signals.c.pursuit_id == self.pursuit_id)
            yield signal.c.id.in_(of_pursuit)
        if self.source:
            yield exists().where(_is_notice_of(signal), notices.c.source == self.source)
        if self.signal_type:
            yield signal.c.signal_type == self.signal_type.lower()
        if self.relevant is not None:
            yield signal.c.relevant == self.relevant
        if self.since:
            yield signal.c.published_on >= self.since
        if self.until:
            yield signal.c.published_on <= self.until
        if self.min_amount is not None:
            yield signal.c.amount_usd >= self.min_amount
        if self.max_amount is not None:
            yield signal.c.amount_usd <= self.max_amount


def select_signals(signal: Subquery) -> Select:
    """The view's columns with each signal's notices and pursuit: the input of `signal_record`."""
    notice = func.json_build_object("source", notices.c.source, "native_id", notices.c.native_id)
    its_notices = select(func.json_agg(aggregate_order_by(notice, notices.c.source, notices.c.native_id)))
    its_notices = its_notices.where(_is_notice_of(signal))
    its_pursuit = select(pursuit_signals.c.pursuit_id).where(pursuit_signals.c.signal_id == signal.c.id)
    on_probation = signal.c.id.in_(signals_on_probation()).label("on_probation")
    return select(signal, its_notices.label("notices"), its_pursuit.label("pursuit_id"), on_probation)


def _is_notice_of(signal: Subquery) -> ColumnElement[bool]:
    return (notices.c.signal_id == signal.c.id) & notices.c.id.not_in(withdrawn_notices())


def signal_record(row: Row) -> dict[str, Any]:
    """Times are in the buyer's zone, and the stage is that of the buyer's today."""
    record = {name: row._mapping[name] for name in SIGNAL_COLUMNS}
    record |= {name: in_zone(value, row.timezone) for name, value in record.items() if isinstance(value, datetime)}
    record |= {name: record[name] or [] for name in ("categories", "needs", "keywords", "vendors")}
    return record | {"stage": stage_on(row.stage, row.due_on, today_in(row.timezone), row.published_on)}


def is_ahead(signal: Subquery) -> ColumnElement[bool]:
    """Whether it is dated after its buyer's today."""
    return (signal.c.published_on > local_day(func.now(), signal)).is_(True)


def signal_records(conn: Connection, wanted: SignalFilter) -> Iterator[dict[str, Any]]:
    """Newest first. A signal dated in the future is no news yet, and comes last."""
    signal = current_signals()
    query = select_signals(signal).where(*wanted.conditions(signal))
    query = query.order_by(is_ahead(signal), signal.c.published_at.desc().nulls_last(), signal.c.id)
    return map(signal_record, conn.execute(query.execution_options(yield_per=1000)))

"""What the console and the API read, a page at a time."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, Select, case, func, literal, select
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH

from intel_pipeline.days import in_zone
from intel_pipeline.exports.pursuits import PursuitFilter, count_pursuits, pursuit_records
from intel_pipeline.exports.search import Search, count_signals, find_signals
from intel_pipeline.exports.signals import select_signals, signal_record
from intel_pipeline.governments.places import state_code
from intel_pipeline.insights.model import internal_note
from intel_pipeline.insights.queries import dismissed_ids
from intel_pipeline.market.vendor_decisions import ids_of
from intel_pipeline.signals.lookup import linked_signal_ids, resolve_signal_id, unknown_signal
from intel_pipeline.store.attachments import attachments_of
from intel_pipeline.store.tables.facts import VERSION, facts
from intel_pipeline.store.tables.insights import insights
from intel_pipeline.store.tables.signals import notice_versions, notices
from intel_pipeline.store.tables.vendors import vendor_changes, vendor_mentions, vendors
from intel_pipeline.store.views import current_signals, visible_signals
from intel_pipeline.vendors.model import Vendor
from intel_pipeline.vendors.registry import list_vendors
from intel_pipeline.web.paging import PAGE_SIZE, Listed, fetch_page, query_page

Record = dict[str, Any]

_TYPE_ORDER = ("alert", "opportunity", "cluster", "trend", "gap", "match", "competitor_move", "expiry")


def signal_with_history(conn: Connection, id_or_alias: str, sees_internal: bool) -> Record:
    signal, signal_id = visible_signals(sees_internal), resolve_signal_id(conn, id_or_alias)
    if not (row := conn.execute(select_signals(signal).where(signal.c.id == signal_id)).first()):
        raise unknown_signal(id_or_alias)
    record = signal_record(row)
    linked = select(signal.c.id).where(signal.c.id.in_(linked_signal_ids(conn, signal_id))).order_by(signal.c.id)
    columns = VERSION["observed_at", "title", "text", "url", "deadline", "timezone", "amount_usd", "stage", "read_by"]
    of_items = (notice_versions.c.extra[name].astext.label(name) for name in ("meeting_at", "outcome", "withdrawn"))
    query = (
        select(notices.c.source, notices.c.native_id, *columns, *of_items)
        .join_from(notices, notice_versions)
        .join(facts)
    )
    versions = conn.execute(query.where(notices.c.signal_id == signal_id).order_by(notice_versions.c.id.desc()))
    return record | {
        "versions": [
            row._asdict() | {"deadline": row.deadline and in_zone(row.deadline, row.timezone)} for row in versions
        ],
        "attachments": attachments_of(conn, signal_id),
        "linked": list(conn.scalars(linked)),
    }


def signals_by_id(conn: Connection, ids: list[str]) -> list[Record]:
    """In the order given."""
    signal = current_signals()
    query = select_signals(signal).where(signal.c.id.in_(ids))
    found = {row.id: signal_record(row) for row in conn.execute(query)}
    return [found[id] for id in ids if id in found]


def signals_page(conn: Connection, ids: list[str], page: int = 1, size: int = PAGE_SIZE) -> Listed:
    return fetch_page(lambda limit, offset: signals_by_id(conn, ids[offset : offset + limit]), len(ids), page, size)


def matching_page(conn: Connection, search: Search, page: int = 1, size: int = PAGE_SIZE) -> Listed:
    return fetch_page(partial(find_signals, conn, search), count_signals(conn, search), page, size)


def insight_rows(
    conn: Connection,
    day: date | None,
    kind: str,
    category: str,
    state: str,
    limit: int | None,
    offset: int = 0,
    buyer_id: str = "",
) -> list[Record]:
    query = _select_insights(conn, day, kind, category, state, buyer_id)
    return [dict(row) for row in conn.execute(query.limit(limit).offset(offset)).mappings()]


def insights_page(
    conn: Connection,
    day: date | None,
    kind: str,
    category: str = "",
    state: str = "",
    buyer_id: str = "",
    page: int = 1,
    size: int = PAGE_SIZE,
) -> Listed:
    listed = query_page(conn, _select_insights(conn, day, kind, category, state, buyer_id), page, size)
    rows = [
        one._asdict() | {"internal_note": internal_note(one.type, one.internal, one.details)} for one in listed.rows
    ]
    return replace(listed, rows=rows)


def _select_insights(conn: Connection, day: date | None, kind: str, category: str, state: str, buyer_id: str) -> Select:
    """Without the dismissed. Contracts that end come soonest first, and all else best first."""
    query = select(insights).where(insights.c.as_of == day, insights.c.id.not_in(dismissed_ids(conn)))
    if kind:
        query = query.where(insights.c.type == kind)
    if category:
        query = query.where(insights.c.categories.contains([category.lower()]))
    for field, value in (("state", state_code(state) or state.strip().upper()), ("buyer_id", buyer_id)):
        if value:
            cites = literal(f"$.evidence[*] ? (@.{field} == $value)").cast(JSONPATH)
            query = query.where(func.jsonb_path_exists(insights.c.details, cites, literal({"value": value}, JSONB)))
    first = (
        insights.c.details["ends_on"].astext
        if kind == "expiry"
        else case({name: rank for rank, name in enumerate(_TYPE_ORDER)}, value=insights.c.type)
    )
    return query.order_by(first, insights.c.score.desc(), insights.c.id)


def vendors_matching(conn: Connection, typed: str) -> list[Vendor]:
    """Our portfolio first, then competitors."""
    words = typed.strip().lower()
    found = (one for one in list_vendors(conn) if words in f"{one.name} {one.kind} {one.capabilities}".lower())
    return sorted(found, key=lambda vendor: (not vendor.portfolio, vendor.kind != "competitor"))


def pursuits_page(conn: Connection, wanted: PursuitFilter, page: int = 1, size: int = PAGE_SIZE) -> Listed:
    return fetch_page(partial(pursuit_records, conn, wanted), count_pursuits(conn, wanted), page, size)


def signals_naming(conn: Connection, vendor_id: str, page: int, size: int) -> Listed:
    named = select(notices.c.signal_id).select_from(vendor_mentions.join(notice_versions).join(notices))
    signal = current_signals()
    its = select(signal.c.id).where(signal.c.id.in_(named.where(vendor_mentions.c.vendor_id.in_(ids_of(vendor_id)))))
    newest = its.order_by(signal.c.published_at.desc().nulls_last(), signal.c.id)
    return signals_page(conn, list(conn.scalars(newest)), page, size)


def select_moves(vendor_id: str | None = None) -> Select:
    query = select(vendor_changes, vendors.c.name).join(vendors).where(vendor_changes.c.status != "rejected")
    query = query.where(vendors.c.id.in_(ids_of(vendor_id))) if vendor_id else query
    return query.order_by(vendor_changes.c.observed_at.desc(), vendor_changes.c.id)


def moves(conn: Connection, vendor_id: str | None, limit: int, offset: int = 0) -> list[Row]:
    return list(conn.execute(select_moves(vendor_id).limit(limit).offset(offset)))

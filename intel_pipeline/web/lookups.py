"""What the console and the API read, a page at a time."""

from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, case, func, literal, select
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH

from intel_pipeline.days import in_zone
from intel_pipeline.exports.signals import select_signals, signal_record
from intel_pipeline.governments.places import state_code
from intel_pipeline.insights.queries import dismissed_ids
from intel_pipeline.signals.lookup import linked_signal_ids, resolve_signal_id, unknown_signal
from intel_pipeline.store.attachments import attachments_of
from intel_pipeline.store.tables.facts import VERSION, facts
from intel_pipeline.store.tables.insights import insights
from intel_pipeline.store.tables.signals import notice_versions, notices
from intel_pipeline.store.tables.vendors import vendor_changes, vendor_mentions, vendors
from intel_pipeline.store.views import current_signals, visible_signals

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
    versions = conn.execute(
        query.where(notices.c.signal_id == signal_id).order_by(notice_versions.c.id.desc()).limit(100)
    )
    return record | {
        "versions": [
            row._asdict() | {"deadline": row.deadline and in_zone(row.deadline, row.timezone)} for row in versions
        ],
        "attachments": attachments_of(conn, signal_id),
        "linked": list(conn.scalars(linked)),
    }


def signals_by_id(conn: Connection, ids: list[str]) -> list[Record]:
    signal = current_signals()
    query = select_signals(signal).where(signal.c.id.in_(ids)).order_by(signal.c.published_at.desc().nulls_last())
    return [signal_record(row) for row in conn.execute(query)]


def insight_rows(
    conn: Connection,
    day: date | None,
    kind: str,
    category: str,
    state: str,
    limit: int,
    offset: int = 0,
    buyer_id: str = "",
) -> list[Record]:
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
    rows = conn.execute(query.order_by(first, insights.c.score.desc(), insights.c.id).limit(limit).offset(offset))
    return [dict(row) for row in rows.mappings()]


def signals_naming(conn: Connection, vendor_id: str, limit: int) -> list[Record]:
    named = select(notices.c.signal_id).select_from(vendor_mentions.join(notice_versions).join(notices))
    newest = named.where(vendor_mentions.c.vendor_id == vendor_id).order_by(vendor_mentions.c.version_id.desc())
    return signals_by_id(conn, list(conn.scalars(newest.limit(limit))))


def moves(conn: Connection, vendor_id: str | None, limit: int, offset: int = 0) -> list[Row]:
    query = select(vendor_changes, vendors.c.name).join(vendors).where(vendor_changes.c.status != "rejected")
    query = query.where(vendors.c.id == vendor_id) if vendor_id else query
    return list(
        conn.execute(
            query.order_by(vendor_changes.c.observed_at.desc(), vendor_changes.c.id).limit(limit).offset(offset)
        )
    )

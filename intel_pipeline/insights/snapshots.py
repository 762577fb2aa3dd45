"""Weekly aggregates of each category: its demand, set against its supply."""

from dataclasses import asdict, dataclass
from datetime import date, timedelta
from decimal import Decimal

from sqlalchemy import Connection, Date, DateTime, and_, cast, delete, func, insert, select

from intel_pipeline.insights.supply import active_vendors, sellers_in, with_winners
from intel_pipeline.market.contracts import read_contracts
from intel_pipeline.records import ROUTINE_INTENTS
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.base import Money
from intel_pipeline.store.tables.insights import category_snapshots
from intel_pipeline.store.views import signals_as_of


@dataclass(frozen=True)
class Snapshot:
    week: date
    category: str
    signals: int
    buyers: int
    states: int
    routine_signals: int
    internal_signals: int
    median_amount_usd: Decimal | None
    sentiment: float | None
    vendors: int


def weekly_counts(conn: Connection, first_monday: date, last_monday: date, as_of: date | None = None) -> list[Snapshot]:
    """A row for each week and category that had a signal, as things stood on `as_of` or the last Sunday."""
    sunday = as_of or last_monday + timedelta(days=6)
    signal = signals_as_of(sunday)
    week = cast(func.date_trunc("week", cast(signal.c.published_on, DateTime)), Date).label("week")
    category = signal.c.categories[1].label("category")
    public = and_(signal.c.is_demand, signal.c.side == "demand")
    median = func.percentile_cont(0.5).within_group(signal.c.amount_usd).filter(public, ~signal.c.is_ceiling)
    query = (
        select(
            week,
            category,
            func.count().filter(public).label("signals"),
            func.count(signal.c.buyer_id.distinct()).filter(public).label("buyers"),
            func.count(signal.c.state.distinct()).filter(public).label("states"),
            func.count().filter(signal.c.intent.in_(ROUTINE_INTENTS)).label("routine_signals"),
            func.count().filter(signal.c.side == "internal").label("internal_signals"),
            cast(median, Money).label("median_amount_usd"),
            func.avg(signal.c.tags["sentiment"].as_float()).filter(public).label("sentiment"),
        )
        .where(signal.c.relevant, signal.c.side.in_(["demand", "internal"]), category.is_not(None))
        .where(signal.c.published_on.between(first_monday, sunday))
        .group_by(week, category)
        .order_by(week, category)
    )
    registry = with_winners(active_vendors(conn), read_contracts(conn, sunday), sunday)
    rows = conn.execute(query).mappings()
    return [Snapshot(**row, vendors=len(sellers_in(row["category"], registry))) for row in rows]


def store_snapshots(conn: Connection, monday: date) -> list[Snapshot]:
    """Append a week. Other weeks are never touched."""
    snapshots = weekly_counts(conn, monday, monday)
    lock_transaction(conn, f"snapshots:{monday}")
    conn.execute(delete(category_snapshots).where(category_snapshots.c.week == monday))
    if snapshots:
        conn.execute(insert(category_snapshots), [asdict(snapshot) for snapshot in snapshots])
    return snapshots

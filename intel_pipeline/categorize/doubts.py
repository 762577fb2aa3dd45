"""Chooses the few doubtful signals that are worth a person's time."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Connection, Row, case, func, select
from sqlalchemy.dialects.postgresql import distinct_on

from intel_pipeline import clock
from intel_pipeline.categorize.model import UNFIT_BELOW
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.records import ROUTINE_INTENTS
from intel_pipeline.review.queue import open_items, propose, withdraw
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.review import review_items
from intel_pipeline.store.tables.signals import notice_versions, notices
from intel_pipeline.store.views import current_signals

RECENT = timedelta(days=30)
PASSAGE_CHARACTERS = 300
HIGHEST_PRIORITY = 0.5  # Below proposals, each of which settles many signals.

_ITEMS = review_items.c
_DECIDED = (_ITEMS.kind == "signal", _ITEMS.status != "open")


def refresh_review(conn: Connection) -> None:
    """Keeps the most useful doubts open: as many as the week's allowance has left."""
    lock_transaction(conn, "doubtful signals")
    this_week = _ITEMS.decided_at >= clock.day_start(clock.week_start(clock.today()))
    decided = conn.execute(select(func.count()).where(*_DECIDED, this_week)).scalar_one()
    chosen = _most_useful(conn, max(settings_of(conn).review_signals_per_week - decided, 0))
    withdraw(conn, "signal", {item.key for item in open_items(conn, "signal")} - {row.id for row in chosen})
    names = {category.slug: category.name for category in load_taxonomy(conn)}
    for row in chosen:
        category = names.get(row.likeliest, row.likeliest)
        evidence = {
            "buyer": row.buyer,
            "confidence": row.confidence,
            "approve": f"files it under {category}",
            "reject": "marks it not relevant",
            "otherwise": f"intel correct {row.id} --category SLUG",
            "passage": row.passage,
            "url": row.url,
            "signal_ids": [row.id],
        }
        payload = {"signal_id": row.id, "category": row.likeliest}
        title = f"Relevant, as {category}? {row.title}"
        propose(conn, "signal", row.id, title, evidence, payload, round(HIGHEST_PRIORITY * row.usefulness, 4))


def _most_useful(conn: Connection, limit: int) -> Sequence[Row]:
    """Live, new demand comes first, since it could lead a report; then wording that many signals share."""
    signal = current_signals()
    is_live = signal.c.stage.in_(["rfi", "open"]) & (func.coalesce(signal.c.deadline, clock.now()) >= clock.now())
    alike = func.count().over(partition_by=signal.c.text_hash)
    usefulness = (
        case((is_live, 0.35), else_=0.0)
        + case((signal.c.intent.in_(ROUTINE_INTENTS), 0.0), else_=0.2)
        + case((signal.c.side == "demand", 0.15), else_=0.0)
        + 0.15 * (1 - 1.0 / alike)
        + 0.15 * (1 - signal.c.confidence)
    )
    # A wording is asked about once, however many buyers share it.
    its_labels = labels.join(notice_versions).join(notices).join(review_items, _ITEMS.key == notices.c.signal_id)
    answered = select(labels.c.text_hash).select_from(its_labels).where(*_DECIDED).correlate(None)
    one_of_each = (
        select(signal.c.id, signal.c.title, signal.c.buyer, signal.c.url, signal.c.confidence, labels.c.likeliest)
        .add_columns(func.left(signal.c.text, PASSAGE_CHARACTERS).label("passage"), usefulness.label("usefulness"))
        .join_from(signal, labels, labels.c.version_id == signal.c.version_id)
        .where(labels.c.confidence < UNFIT_BELOW, labels.c.likeliest.is_not(None), labels.c.method != "correction")
        .where(signal.c.observed_at >= clock.now() - RECENT, signal.c.text_hash.not_in(answered))
        .ext(distinct_on(signal.c.text_hash))
        .order_by(signal.c.text_hash, usefulness.desc(), signal.c.id)
        .subquery()
    )
    return conn.execute(
        select(one_of_each).order_by(one_of_each.c.usefulness.desc(), one_of_each.c.id).limit(limit)
    ).all()

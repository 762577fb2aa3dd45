"""A person's word on a signal's relevance and category. It holds through every rerun, and trains the next refit."""

from difflib import get_close_matches

from sqlalchemy import Connection, Engine, insert, select

from intel_pipeline.categorize.stage import relabel
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.errors import NotFound
from intel_pipeline.review.queue import ReviewItem
from intel_pipeline.signals.history import CATEGORY, NOT_RELEVANT, record_decision
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK
from intel_pipeline.store.tables.labels import corrections
from intel_pipeline.store.tables.signals import notice_versions, notices
from intel_pipeline.store.views import current_signals
from intel_pipeline.text.words import WORD


def correct(db: Engine, signal_id: str, category: str | None, by: str, review_item_id: int | None = None) -> str | None:
    """No category means not relevant. Returns the category's slug."""
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        signal_id = resolve_signal_id(conn, signal_id)
        slug = None if category is None else _slug_of(conn, category)
        signal = current_signals()
        shown = conn.execute(select(signal).where(signal.c.id == signal_id)).one()
        was = None if shown.relevant is None else ", ".join(shown.categories) or NOT_RELEVANT
        value = slug or NOT_RELEVANT
        if shown.method == "correction" and was == value and not review_item_id:
            return slug
        correction = insert(corrections).values(version_id=shown.version_id, category=slug, corrected_by=by)
        row_ids = conn.scalars(correction.returning(corrections.c.id)).all()
        record_decision(conn, signal_id, CATEGORY, was, value, row_ids, by, review_item_id)
        versions = select(notice_versions.c.id).join(notices).where(notices.c.signal_id == signal_id)
        version_ids = conn.scalars(versions).all()
    relabel(db, version_ids)
    return slug


def approve_signal(db: Engine, item: ReviewItem) -> None:
    correct(db, item.payload["signal_id"], item.payload["category"], item.decided_by or "review", item.id)


def reject_signal(db: Engine, item: ReviewItem) -> None:
    correct(db, item.payload["signal_id"], None, item.decided_by or "review", item.id)


def _slug_of(conn: Connection, typed: str) -> str:
    """A category by its slug or its name, in any letter case."""
    taxonomy = load_taxonomy(conn)
    slugs = {_plain(spelling): category.slug for category in taxonomy for spelling in (category.name, category.slug)}
    if slug := slugs.get(_plain(typed)):
        return slug
    close = get_close_matches(_plain(typed), slugs, n=1)
    listed = ", ".join(category.slug for category in taxonomy)
    hint = f"Did you mean {slugs[close[0]]}?" if close else f"The categories are: {listed}."
    raise NotFound(f"There is no category {typed!r}. {hint}")


def _plain(spelling: str) -> str:
    return " ".join(WORD.findall(spelling.lower()))

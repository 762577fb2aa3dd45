"""One row a signal, joined to the version that speaks for it, its label and its buyer."""

from datetime import date

from sqlalchemy import ColumnElement, FromClause, Subquery, or_, select

from intel_pipeline.clock import day_end
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import buyers, notice_versions, notices, signals

_SIGNAL_OWN_COLUMNS = {"id", "published_at", "notice_id", "content_hash"}


def current_signals() -> Subquery:
    """Signals as they stand now. Label columns are null until a version is categorised."""
    return _signal_rows(signals, signals.c.version_id)


def signals_as_of(day: date) -> Subquery:
    """Signals as they stood at the end of `day`, from what was published by then, and undated history."""
    effective_at = notice_versions.c.effective_at
    latest = (
        select(notices.c.signal_id, notice_versions.c.id.label("version_id"))
        .join_from(notices, notice_versions)
        .where(or_(effective_at < day_end(day), effective_at.is_(None)))
        .distinct(notices.c.signal_id)
        .order_by(notices.c.signal_id, effective_at.desc().nulls_last(), notice_versions.c.id.desc())
        .subquery()
    )
    return _signal_rows(signals.join(latest, latest.c.signal_id == signals.c.id), latest.c.version_id)


def _signal_rows(chosen: FromClause, version_id: ColumnElement[int]) -> Subquery:
    return (
        select(
            signals.c.id,
            signals.c.side,
            signals.c.published_at,
            signals.c.first_seen_at,
            notice_versions.c.id.label("version_id"),
            *(column for column in notice_versions.c if column.name not in _SIGNAL_OWN_COLUMNS),
            notices.c.source,
            notices.c.native_id,
            notices.c.via_keyword,
            buyers.c.name.label("buyer_name"),
            labels.c.text_hash,
            labels.c.relevant,
            labels.c.categories,
            labels.c.confidence,
            labels.c.unfit,
            labels.c.keywords,
            labels.c.method,
        )
        .select_from(
            chosen.join(notice_versions, notice_versions.c.id == version_id)
            .join(notices, notices.c.id == notice_versions.c.notice_id)
            .outerjoin(labels, labels.c.version_id == notice_versions.c.id)
            .outerjoin(buyers, buyers.c.id == notice_versions.c.buyer_id)
        )
        .subquery("signal")
    )

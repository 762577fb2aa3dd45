"""One row a signal, joined to the version that speaks for it, its label and its buyer."""

from datetime import date, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Date, DateTime, FromClause, Subquery, and_, case, cast, func, or_, select, true
from sqlalchemy.dialects.postgresql import distinct_on

from intel_pipeline.records import ROUTINE_INTENTS
from intel_pipeline.store.agenda_items import of_agenda_items, precedence
from intel_pipeline.store.tables.facts import VERSION, facts, versions
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import buyers, notice_versions, notices, signals

SURELY_RELEVANT = 0.8  # Below it a signal is stored, searched and reviewed, but no report rests on it.
_SIGNAL_OWN_COLUMNS = {"id", "published_at", "notice_id", "content_hash", "stage", "words", "stated", "published_on"}


def local_day(instant: ColumnElement[Any], rows: FromClause = facts) -> ColumnElement[date]:
    """The day of `instant` for the version's buyer."""
    return cast(func.timezone(rows.c.timezone, instant), Date)


def current_signals() -> Subquery:
    """Signals as they stand now. Label columns are null until a version is categorised."""
    return _signal_rows(signals, signals.c.version_id, signals.c.published_at, None)


def signals_as_of(day: date) -> Subquery:
    """Signals as they stood at the end of each buyer's `day`, from what was published by then, and undated history."""
    speaking = speaking_versions(_visible(facts, day))
    chosen = signals.join(speaking, speaking.c.signal_id == signals.c.id)
    return _signal_rows(chosen, speaking.c.version_id, speaking.c.published_at, day)


def speaking_versions(condition: ColumnElement[bool]) -> Subquery:
    """For each signal, among the versions that meet `condition`: the one that speaks for it, and its first date.

    Each source's newest version is a candidate. Between sources a cancellation wins, then a notice with a
    description, so that a portal's title-only copy never hides the original. Of a matter's agenda items, each
    meeting's newest version is ranked by `precedence`.
    """
    version = VERSION
    stamp = func.coalesce(version.stamped_at, version.effective_at)
    meeting, ranks = of_agenda_items(version.url), precedence(stamp)
    of_notice = (
        select(
            notices.c.signal_id,
            notices.c.source,
            notices.c.native_id,
            *ranks,
            version.id.label("version_id"),
            stamp.label("stamp"),
            version.stage.is_not_distinct_from("cancelled").label("is_cancelled"),
            (func.octet_length(version.text) > 0).label("has_text"),
            func.min(version.published_at).over(partition_by=notices.c.signal_id).label("published_at"),
            func.min(local_day(version.published_at)).over(partition_by=notices.c.signal_id).label("published_on"),
            version.timezone,
        )
        .join_from(versions, notices)
        .where(condition)
        .ext(distinct_on(notices.c.id, meeting))
        .order_by(notices.c.id, meeting, stamp.desc().nulls_last(), version.id.desc())
        .subquery()
    )
    order = (of_notice.c[name] for name in (*(rank.name for rank in ranks), "stamp", "native_id", "version_id"))
    newest = (
        select(of_notice)
        .ext(distinct_on(of_notice.c.signal_id, of_notice.c.source))
        .order_by(of_notice.c.signal_id, of_notice.c.source, *(column.desc().nulls_last() for column in order))
        .subquery()
    )
    # The first notice may be from a source in another zone, and its day must not shift in the speaker's.
    published_at = case(
        (local_day(newest.c.published_at, newest) == newest.c.published_on, newest.c.published_at),
        else_=func.timezone(newest.c.timezone, cast(newest.c.published_on, DateTime)),
    )
    return (
        select(newest.c.signal_id, newest.c.version_id, published_at.label("published_at"))
        .ext(distinct_on(newest.c.signal_id))
        .order_by(newest.c.signal_id, newest.c.is_cancelled.desc(), newest.c.has_text.desc())
        .order_by(newest.c.stamp.desc().nulls_last(), newest.c.version_id)
        .subquery()
    )


def _visible(rows: FromClause, day: date | None) -> ColumnElement[bool]:
    if day is None:
        return true()
    return or_(rows.c.effective_on <= day, rows.c.effective_on.is_(None))


def _stage(day: date | None) -> ColumnElement[Any]:
    """The version's stage, or "awarded" once the solicitation's award has appeared."""
    version = VERSION
    award, award_record, award_version = notices.alias("award"), notice_versions.alias(), facts.alias("award_version")
    is_awarded = (
        select(award.c.id)
        .select_from(award.join(award_record).join(award_version))
        .where(award.c.procurement_key == notices.c.procurement_key, award_version.c.stage == "awarded")
        # An award made while bids are still taken is one of several, and closes nothing.
        .where(award_version.c.published_at >= func.coalesce(version.deadline, version.published_at))
        .where(_visible(award_version, day))
        .correlate(notices, facts)
        .exists()
    )
    may_be_awarded = and_(version.stage.in_(["rfi", "open", "closed"]), notices.c.procurement_key.is_not(None))
    return case((and_(may_be_awarded, is_awarded), "awarded"), else_=version.stage)


def _signal_rows(
    chosen: FromClause, version_id: ColumnElement[int], published_at: ColumnElement[Any], day: date | None
) -> Subquery:
    version, searches = VERSION, notices.alias()
    found_by = select(func.array_agg(searches.c.via_keyword)).where(searches.c.signal_id == signals.c.id)
    found_by = found_by.having(func.every(searches.c.via_keyword.is_not(None)))
    is_demand = and_(
        labels.c.relevant & (labels.c.relevance >= SURELY_RELEVANT),
        signals.c.side.in_(["demand", "internal"]),
        version.intent.not_in(ROUTINE_INTENTS),
        version.signal_type != "award",
        and_(version.signal_type == "rfp", version.deadline < published_at - timedelta(days=30)).is_not(True),
    )
    return (
        select(
            is_demand.label("is_demand"),
            func.coalesce(found_by.scalar_subquery(), []).label("found_by"),
            signals.c.id,
            signals.c.side,
            published_at.label("published_at"),
            local_day(published_at).label("published_on"),
            signals.c.first_seen_at,
            notice_versions.c.id.label("version_id"),
            *(column for column in VERSION if column.name not in _SIGNAL_OWN_COLUMNS),
            _stage(day).label("stage"),
            notices.c.source,
            notices.c.native_id,
            notices.c.via_keyword,
            notices.c.procurement_key,
            buyers.c.name.label("buyer_name"),
            labels.c.text_hash,
            labels.c.relevant,
            labels.c.categories,
            labels.c.needs,
            labels.c.confidence,
            (labels.c.relevant & (labels.c.relevance >= SURELY_RELEVANT)).label("surely_relevant"),
            labels.c.unfit,
            labels.c.keywords,
            labels.c.method,
        )
        .select_from(
            chosen.join(notice_versions, notice_versions.c.id == version_id)
            .join(facts, facts.c.version_id == notice_versions.c.id)
            .join(notices, notices.c.id == notice_versions.c.notice_id)
            .outerjoin(labels, labels.c.version_id == notice_versions.c.id)
            .outerjoin(buyers, buyers.c.id == facts.c.buyer_id)
        )
        .subquery("signal")
    )

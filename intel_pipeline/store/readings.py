"""Keeps the stored readings and their daily counts in step with versions, facts, labels and merges."""

from collections.abc import Collection, Mapping
from datetime import date, timedelta
from functools import cache
from typing import Any

from sqlalchemy import (
    CTE,
    ColumnElement,
    Connection,
    Date,
    DateTime,
    FromClause,
    Insert,
    Select,
    Subquery,
    Text,
    Uuid,
    and_,
    any_,
    bindparam,
    case,
    cast,
    delete,
    func,
    or_,
    select,
    true,
    union,
)
from sqlalchemy.dialects.postgresql import aggregate_order_by, array_agg, distinct_on, insert

from intel_pipeline.logs import progress
from intel_pipeline.records import ROUTINE_INTENTS, SURELY_ROUTINE
from intel_pipeline.store.agenda_items import of_agenda_items, precedence
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.base import Words
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.readings import COMBINED, JUDGED, SPOKEN, VERSION_COLUMNS, daily_counts, readings
from intel_pipeline.store.tables.signals import notice_versions, notices, signals
from intel_pipeline.store.views import local_day

WRITE_LOCK = "signals"
SURELY_RELEVANT = 0.75  # Below it a signal is stored, searched and reviewed, but no report rests on it.
LONG_CLOSED = timedelta(days=30)
BATCH_SIGNALS = 1000

_AWARDABLE = ("rfi", "open", "closed")
_IDS = any_(bindparam("ids", type_=Words))
_VERSIONS = notices.join(notice_versions).join(facts, facts.c.version_id == notice_versions.c.id)

Values = Mapping[str, ColumnElement[Any]]


def refresh_readings(conn: Connection, signal_ids: Collection[str]) -> None:
    """Call it in the transaction that changed these signals. The readings of one that is gone are removed."""
    if not signal_ids:
        return
    lock_transaction(conn, WRITE_LOCK)
    touched = [*signal_ids, *conn.scalars(_solicitations(), {"ids": list(signal_ids)})]
    for statement in _replacement():
        if emptied := conn.scalar(statement, {"ids": touched}):
            conn.execute(delete(daily_counts).where(daily_counts.c.key == any_(emptied)))


def refresh_versions(conn: Connection, version_ids: Collection[int]) -> None:
    """The same for the signals of these versions."""
    lock_transaction(conn, WRITE_LOCK)  # First, so that no merge moves them meanwhile.
    owners = select(notices.c.signal_id).join(notice_versions).where(notice_versions.c.id.in_(version_ids))
    refresh_readings(conn, set(conn.scalars(owners)))


def rebuild_readings(conn: Connection) -> None:
    """The same for every signal."""
    lock_transaction(conn, WRITE_LOCK)
    conn.execute(delete(daily_counts))
    conn.execute(delete(readings))
    ids = conn.scalars(select(signals.c.id)).all()
    for start in progress(range(0, len(ids), BATCH_SIGNALS), "Reading signals, thousands"):
        refresh_readings(conn, ids[start : start + BATCH_SIGNALS])
    conn.exec_driver_sql("ANALYZE readings, daily_counts")


def _is_demand(value: Values) -> ColumnElement[bool]:
    """Evidence of a need for technology that is not surely routine. A council's award is, though it is no lead.

    An award notice, or a note on a long-closed bid, repeats an old need.
    """
    is_not_routine = case(
        (value["action"] == "award", value["intent"] != "commodity"),
        (value["opening_chance"] >= SURELY_ROUTINE, True),
        else_=value["intent"].not_in(ROUTINE_INTENTS),
    )
    return and_(
        value["surely_relevant"],
        value["side"].in_(["demand", "internal"]),
        is_not_routine,
        value["signal_type"] != "award",
        and_(value["signal_type"] == "rfp", value["deadline"] < value["published_at"] - LONG_CLOSED).is_not(True),
    )


@cache
def _solicitations() -> Select:
    """The signals whose award one of these is, or was."""
    own, its = _notices_with_facts()
    keys = union(
        select(own.c.procurement_key).join(its, true()).where(own.c.signal_id == _IDS, its.c.stage == "awarded"),
        select(readings.c.procurement_key).where(readings.c.id == _IDS, readings.c.stage == "awarded"),
    )
    other, its = _notices_with_facts()
    shares_key = other.c.procurement_key == any_(func.array(keys.scalar_subquery()))
    return select(other.c.signal_id).join(its, true()).where(shares_key, its.c.stage.in_(_AWARDABLE))


def _notices_with_facts() -> tuple[FromClause, FromClause]:
    """OFFSET 0 makes PostgreSQL start from the notice. In a first import it has no statistics, and scans all facts."""
    notice, version, derived = notices.alias(), notice_versions.alias(), facts.alias()
    its = select(*derived.c["stage", "published_at", "effective_on"]).where(version.c.notice_id == notice.c.id)
    its = its.join_from(version, derived, derived.c.version_id == version.c.id)
    return notice, its.correlate(notice).offset(0).lateral()


@cache
def _replacement() -> list[Select]:
    """Out with the old readings and in with the new, each counted. Both return the counts that fell to nothing."""
    values, rows = _new_readings()
    removed = delete(readings).where(readings.c.id == _IDS).returning(readings).cte("removed")
    added = insert(readings).from_select(list(values), select(*values.values()).select_from(rows))
    changes = (_counted(removed, -1).cte(), _counted(added.returning(readings).cte("added"), 1).cte())
    return [select(array_agg(change.c.key)).where(change.c.signals == 0) for change in changes]


def _counted(changed: CTE, sign: int) -> Insert:
    row = changed.c
    like = select(
        row.published_on.label("day"),
        func.greatest(row.known_from, row.published_on).label("known_from"),
        row.known_until,
        row.source,
        *(func.coalesce(row[name], "").label(name) for name in ("notice_type", "via_keyword")),
        *(case((row.is_demand, row[name])).label(name) for name in ("buyer_id", "categories", "needs", "keywords")),
    )
    rows = like.where(row.side == "demand", row.published_on.is_not(None)).subquery()
    key = cast(func.md5(cast(func.jsonb_build_array(*rows.c), Text)), Uuid)
    counts = select(key, rows, func.count() * sign).group_by(*rows.c)
    statement = insert(daily_counts).from_select(["key", *rows.c.keys(), "signals"], counts)
    total = {"signals": daily_counts.c.signals + statement.excluded.signals}
    return statement.on_conflict_do_update(index_elements=["key"], set_=total).returning(daily_counts)


def _new_readings() -> tuple[Values, FromClause]:
    """The value of each column of `readings`, and the rows that they come from."""
    combined = _combined(_placed(_versions()))
    row, speaker = combined.c, VERSION_COLUMNS
    values: dict[str, ColumnElement[Any]] = {name: speaker[name] for name in SPOKEN}
    values |= {name: func.coalesce(row[name], speaker[name]) for group in COMBINED for name in group}
    values |= {name: row[name] for name in ("known_from", "known_until", "version_id", "published_on", "found_by")}
    values |= {name: signals.c[name] for name in ("id", "side", "first_seen_at")}
    values["text_version_id"] = func.coalesce(row.text_version_id, row.version_id)
    # The first notice may be from a source in another zone, and its day must not shift in the speaker's.
    values["published_at"] = case(
        (local_day(row.published_at, facts) == row.published_on, row.published_at),
        else_=func.timezone(facts.c.timezone, cast(row.published_on, DateTime)),
    )
    values["awarded_on"] = _awarded_on(func.coalesce(values["deadline"], speaker["published_at"]))
    values["surely_relevant"] = and_(labels.c.relevant, labels.c.relevance >= SURELY_RELEVANT).is_(True)
    values["is_demand"] = _is_demand(values)
    rows = _VERSIONS.join(combined, row.version_id == notice_versions.c.id).join(signals, signals.c.id == row.signal_id)
    return values, rows.outerjoin(labels, labels.c.version_id == row.version_id)


def _versions() -> CTE:
    """Each version, with the days on which it was the newest of its source or, for agenda items, of its meeting."""
    version = VERSION_COLUMNS
    stamp = func.coalesce(version["stamped_at"], version["effective_at"])
    known_from = func.coalesce(facts.c.effective_on, date.min)
    line = (notices.c.signal_id, notices.c.source, of_agenda_items(notices.c.id), of_agenda_items(version["url"]))
    newest_first = (stamp.desc().nulls_last(), notices.c.native_id.desc(), notice_versions.c.id.desc())
    query = select(
        *notices.c["signal_id", "source", "native_id", "via_keyword"],
        *(version[name] for group in COMBINED for name in group),
        *precedence(stamp),
        *facts.c["version_id", "published_at", "published_on"],
        stamp.label("stamp"),
        facts.c.stage.is_not_distinct_from("cancelled").label("is_cancelled"),
        (func.octet_length(version["text"]) > 0).label("has_text"),
        known_from.label("known_from"),
        func.min(known_from).over(partition_by=line, order_by=newest_first, rows=(None, -1)).label("replaced_on"),
    )
    return query.select_from(_VERSIONS).where(notices.c.signal_id == _IDS).cte("version")


def _placed(versions: CTE) -> Subquery:
    """For each day on which a signal changed: the versions that stood then, and which of them leads its source."""
    version = versions.c
    so_far: dict[str, Any] = {"partition_by": version.signal_id, "order_by": version.known_from}
    spans = (
        select(version.signal_id, version.known_from)
        .add_columns(func.min(version.known_from).over(**so_far, groups=(1, 1)).label("known_until"))
        .add_columns(*(func.min(version[name]).over(**so_far).label(name) for name in ("published_at", "published_on")))
        .ext(distinct_on(version.signal_id, version.known_from))
        .subquery()
    )
    day = spans.c.known_from
    ranks = ("standing", "meeting_at", "is_listed", "stamp", "native_id", "version_id")
    in_source = func.row_number().over(
        partition_by=(version.signal_id, day, version.source), order_by=[version[n].desc().nulls_last() for n in ranks]
    )
    return (
        select(spans, *(column for column in version if column.name not in spans.c), in_source.label("in_source"))
        .join_from(spans, versions, version.signal_id == spans.c.signal_id)
        .where(version.known_from <= day, or_(version.replaced_on.is_(None), version.replaced_on > day))
        .subquery()
    )


def _combined(placed: Subquery) -> Subquery:
    """Between sources a cancellation speaks, then a description, so that a title-only copy never hides the original."""
    row = placed.c
    order = (row.in_source, row.is_cancelled.desc(), row.has_text.desc(), row.stamp.desc().nulls_last(), row.version_id)

    def first(name: str, given: ColumnElement[bool]) -> ColumnElement[Any]:
        # A matter's later readings often have the title alone, and the description tells an award from a renewal.
        knows_most = [(row.action.is_not(None) & row.has_text).desc()] if name in JUDGED else []
        return array_agg(aggregate_order_by(row[name], *knows_most, *order)).filter(given)[1]

    def has(group: tuple[str, ...]) -> ColumnElement[bool]:
        return row.action.is_not(None) | row.opening.is_not(None) if group == JUDGED else row[group[0]].is_not(None)

    span = row["signal_id", "known_from", "known_until", "published_at", "published_on"]
    searches = case((func.every(row.via_keyword.is_not(None)), array_agg(row.via_keyword)), else_=cast([], Words))
    return (
        select(*span, searches.label("found_by"))
        .add_columns(first("version_id", row.in_source == 1).label("version_id"))
        .add_columns(first("version_id", row.has_text).label("text_version_id"))
        .add_columns(*(first(name, has(group)).label(name) for group in COMBINED for name in group))
        .group_by(*span)
        .subquery()
    )


def _awarded_on(closed_at: ColumnElement[Any]) -> ColumnElement[date]:
    """An award made while bids are still taken is one of several, and closes nothing. Nor does an internal note."""
    (notice, award), its = _notices_with_facts(), signals.alias()
    first = (
        select(func.min(func.coalesce(award.c.effective_on, date.min)))
        .join_from(notice, award, true())
        .join(its, and_(its.c.id == notice.c.signal_id, its.c.side.in_(["demand", signals.c.side])))
        .where(notice.c.procurement_key == notices.c.procurement_key, award.c.stage == "awarded")
        .where(award.c.published_at >= closed_at)
        .correlate_except(notice, award, its)
    )
    may_be_awarded = and_(facts.c.stage.in_(_AWARDABLE), notices.c.procurement_key.is_not(None))
    return cast(case((may_be_awarded, first.scalar_subquery())), Date)

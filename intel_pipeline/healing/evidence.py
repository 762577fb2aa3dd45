"""What collection stored about every source's day, read for the audit in a few queries."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from sqlalchemy import ColumnElement, Connection, Row, func, select, true, tuple_
from sqlalchemy.dialects.postgresql import distinct_on

from intel_pipeline.healing import pages
from intel_pipeline.store.tables.facts import VERSION, versions
from intel_pipeline.store.tables.health import rule_versions
from intel_pipeline.store.tables.signals import notices
from intel_pipeline.store.tables.sources import collections, fetches, sources

HISTORY = timedelta(days=60)  # Twice that for a weekly source's counts.
LONGEST_SKIP = timedelta(days=7)  # A source that backs off, or waits for its turn, skips days.

_COUNTED = fetches.c.outcome != "throttled"
_PAGE = func.split_part(fetches.c.url, "?", 1)


@dataclass
class Evidence:
    asked: list[Row] = field(default_factory=list)  # The day's fetches, oldest first.
    asked_before: list[Row] = field(default_factory=list)  # Those of the last day before, if one failed on this day.
    counts: dict[date, int] = field(default_factory=dict)  # The records of each complete collection.
    # For each field and notice type, by day: how many records fill it, and how many there are.
    filling: dict[str, dict[date, tuple[int, int]]] = field(default_factory=dict)
    earlier_page: Row | None = None  # The day's last list page, as it was last saved before.
    repaired_at_fetch: int | None = None  # The newest page when its rules last changed.


def read_evidence(conn: Connection, day: date) -> dict[str, Evidence]:
    """By slug. A source that was not asked, or only throttled, has no `asked`."""
    found: dict[str, Evidence] = defaultdict(Evidence)
    for fetch in _fetches(conn, fetches.c.day == day):
        found[fetch.source].asked.append(fetch)
    failed = select(fetches.c.source).where(fetches.c.day == day, fetches.c.outcome == "failed")
    last_days = select(fetches.c.source, func.max(fetches.c.day)).group_by(fetches.c.source)
    last_days = last_days.where(fetches.c.source.in_(failed), fetches.c.day < day, fetches.c.day >= day - LONGEST_SKIP)
    for fetch in _fetches(conn, tuple_(fetches.c.source, fetches.c.day).in_(last_days)):
        found[fetch.source].asked_before.append(fetch)
    for slug, days, records in _counts(conn, day):
        found[slug].counts = dict(zip(days, records, strict=True))
    _read_filling(conn, day, found)
    for page in _earlier_pages(conn, day):
        found[page.source].earlier_page = page
    repairs = select(rule_versions.c.source, func.max(rule_versions.c.fetch_id)).where(rule_versions.c.version > 1)
    for slug, fetch_id in conn.execute(repairs.group_by(rule_versions.c.source)):
        found[slug].repaired_at_fetch = fetch_id
    return found


def _fetches(conn: Connection, which: ColumnElement[bool]) -> list[Row]:
    columns = fetches.c["id", "source", "outcome", "records", "raw_hash", "error", "http_status"]
    query = select(*columns, pages.IS_LIST_PAGE.label("is_list")).where(which, _COUNTED)
    return list(conn.execute(query.order_by(fetches.c.id)))


def _counts(conn: Connection, day: date) -> list[Row]:
    is_recent = (collections.c.day >= day - HISTORY) | (sources.c.frequency == "weekly")
    query = select(collections.c.source, func.array_agg(collections.c.day), func.array_agg(collections.c.records))
    query = query.join(sources).where(collections.c.status == "complete", is_recent)
    return list(
        conn.execute(query.where(collections.c.day.between(day - 2 * HISTORY, day)).group_by(collections.c.source))
    )


def _read_filling(conn: Connection, day: date, found: dict[str, Evidence]) -> None:
    fields = {
        "buyer": VERSION.buyer.is_not(None),
        "description": VERSION.text != "",
        "deadline": VERSION.stated.has_key("deadline"),
        "codes": func.cardinality(VERSION.codes) > 0,
    }
    groups = (notices.c.source, VERSION.day, VERSION.notice_type)
    query = select(*groups, func.count(), *(func.count().filter(test) for test in fields.values()))
    query = query.join_from(versions, notices).where(
        VERSION.day.between(day - HISTORY, day),
        notices.c.via_keyword.is_(None),  # A search may bring years of records in an older shape.
    )
    for slug, collected_on, notice_type, total, *filled in conn.execute(query.group_by(*groups)):
        for name, count in zip(fields, filled, strict=True):
            what = f"The {name}" + (f" of {notice_type!r}" if notice_type else "")
            found[slug].filling.setdefault(what, {})[collected_on] = (count, total)


def _earlier_pages(conn: Connection, day: date) -> list[Row]:
    answered = select(fetches.c.source, _PAGE.label("page")).ext(distinct_on(fetches.c.source))
    answered = answered.where(fetches.c.day == day, pages.IS_LIST_PAGE, _COUNTED, fetches.c.outcome != "failed")
    newest = answered.order_by(fetches.c.source, fetches.c.id.desc()).subquery()
    saved = pages.saved_pages(newest.c.source).with_only_columns(*fetches.c["id", "outcome", "records", "raw_hash"])
    earlier = saved.where(fetches.c.day < day, newest.c.page == _PAGE).limit(1).lateral()
    return list(conn.execute(select(newest.c.source, earlier).select_from(newest.join(earlier, true()))))

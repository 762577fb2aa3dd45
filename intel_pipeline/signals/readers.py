"""Which versions of a source's rules read each record. One that only withdrawn rules read is set aside.

It keeps its row, and people's corrections of it, but has no facts and no label, and so no reading.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, func, select, tuple_, update

from intel_pipeline import clock
from intel_pipeline.facts.deriver import Draft
from intel_pipeline.facts.record import Record
from intel_pipeline.records import Source
from intel_pipeline.signals.derive import derive
from intel_pipeline.signals.rederive import merge_anew
from intel_pipeline.signals.versions import Arrival
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.probation import withdrawn_notices
from intel_pipeline.store.readings import WRITE_LOCK, refresh_readings
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.health import rule_versions
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import STANDS, notice_versions, notices
from intel_pipeline.store.tables.vendors import vendor_mentions, vendor_readings

_version, _rules = notice_versions.c, rule_versions.c


def note_readers(conn: Connection, slug: str, arrivals: Iterable[Arrival]) -> None:
    """Call it once they are stored. A record that typed rules or an import gave has no readers, and always stands."""
    if not conn.scalar(select(exists().where(_rules.source == slug))):
        return
    by_reader, withdrawn = defaultdict(set), withdrawn_rules(conn, slug)
    for arrival in arrivals:
        by_reader[arrival.read_by].add((arrival.notice.native_id, arrival.content_hash))
    for reader, read in by_reader.items():
        same = select(_version.id).join(notices).where(notices.c.source == slug, STANDS, _version.read_by != [])
        same = same.where(tuple_(notices.c.native_id, _version.content_hash).in_(read))
        if ids := conn.scalars(same.where(~_version.read_by.contains([reader])) if reader else same).all():
            lock_transaction(conn, WRITE_LOCK)  # Before any row's, as every writer takes them.
            readers = func.array_append(_version.read_by, reader) if reader else []
            conn.execute(update(notice_versions).where(_version.id.in_(ids)).values(read_by=readers))
    if withdrawn & by_reader.keys():  # They were staged before their rules were withdrawn.
        set_aside_records(conn, slug, withdrawn)


def withdrawn_rules(conn: Connection, slug: str) -> set[int]:
    return set(conn.scalars(select(_rules.version).where(_rules.source == slug, _rules.withdrawn_at.is_not(None))))


def set_aside_records(conn: Connection, slug: str, withdrawn: Collection[int]) -> set[str]:
    """Those that no other rules read. Returns their signals."""
    lock_transaction(conn, WRITE_LOCK)
    theirs = select(_version.id, notices.c.signal_id).join(notices).where(notices.c.source == slug, STANDS)
    signal_of = dict(conn.execute(theirs.where(_is_read_only_by(withdrawn))).all())
    conn.execute(update(notice_versions).where(_version.id.in_(signal_of)).values(set_aside_at=clock.now()))
    for table in (facts, labels, vendor_mentions, vendor_readings):
        conn.execute(delete(table).where(table.c.version_id.in_(signal_of)))
    refresh_readings(conn, set(signal_of.values()))
    return set(signal_of.values())


def bring_back_records(conn: Connection, source: Source, withdrawn: Collection[int]) -> set[str]:
    """Those of which some reader is no longer withdrawn. Returns their signals."""
    lock_transaction(conn, WRITE_LOCK)
    aside = select(notice_versions, notices.c.signal_id).join(notices).where(notices.c.source == source.slug, ~STANDS)
    rows = conn.execute(aside.where(~_is_read_only_by(withdrawn)).order_by(_version.id)).mappings().all()
    if rows:
        drafts = {row["id"]: Draft(Record.from_row(row, source)) for row in rows}
        conn.execute(update(notice_versions).where(_version.id.in_(drafts)).values(set_aside_at=None))
        derive(conn, source, drafts)
        merge_anew(conn, source, {row["notice_id"] for row in rows})
    return {row["signal_id"] for row in rows}


def records_set_aside(slug: str) -> Select:
    """Newest first. One that `stays` does so as other rules read it."""
    shown = _version["title", "text", "url", "day", "read_by"]
    stays = notices.c.id.not_in(withdrawn_notices()).label("stays")
    aside = select(notices.c.native_id, *shown, stays).join_from(notice_versions, notices)
    return aside.where(notices.c.source == slug, ~STANDS).order_by(_version.id.desc())


def records_by_rules(conn: Connection, slug: str) -> defaultdict[int, tuple[int, int]]:
    """For each version of the rules, how many records it read, and how many of them are set aside."""
    read = select(func.unnest(_version.read_by).label("version"), _version.notice_id)
    its = read.join_from(notice_versions, notices).where(notices.c.source == slug).subquery()
    records = func.count(its.c.notice_id.distinct())
    query = select(its.c.version, records, records.filter(its.c.notice_id.in_(withdrawn_notices()))).group_by(
        its.c.version
    )
    return defaultdict(lambda: (0, 0), {version: (read, aside) for version, read, aside in conn.execute(query)})


def _is_read_only_by(versions: Collection[int]) -> ColumnElement[bool]:
    return (_version.read_by != []) & _version.read_by.contained_by(sorted(versions))

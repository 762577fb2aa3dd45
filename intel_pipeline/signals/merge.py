"""Joins the notices of one procurement into one signal, and parts them again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import fields
from itertools import pairwise, product

from sqlalchemy import ColumnElement, Connection, Engine, delete, select, text, update
from sqlalchemy.dialects.postgresql import distinct_on, insert

from intel_pipeline.errors import AlreadyDone
from intel_pipeline.signals.groups import Groups, in_order_of_posting
from intel_pipeline.signals.history import NOTICES, record_decision
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.signals.sameness import Facts, likeness
from intel_pipeline.sources.hashing import digest
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK, refresh_readings
from intel_pipeline.store.tables.facts import VERSION, versions
from intel_pipeline.store.tables.signals import (
    buyers,
    kept_apart,
    notices,
    signal_aliases,
    signals,
)

MERGED_TYPES = ("rfp", "award")

# The limits keep a very common title from being compared with all its namesakes.
_CANDIDATES = text(
    """SELECT own.key, own.government, found.notice_id
    FROM (
        SELECT DISTINCT * FROM unnest(CAST(:keys AS bigint[]), CAST(:governments AS text[]), CAST(:sources AS text[]))
    ) AS own(key, government, skipped_source),
    LATERAL (
        (SELECT notice_id, source FROM merge_keys
         WHERE own.government <> '' AND key = own.key AND government IN (own.government, '') LIMIT 100)
        UNION ALL
        (SELECT notice_id, source FROM merge_keys WHERE own.government = '' AND key = own.key LIMIT 300)
    ) found
    WHERE found.source <> own.skipped_source"""
)
_STORE_KEYS = text(
    """INSERT INTO merge_keys (notice_id, key, government, source)
    SELECT *, :source FROM unnest(CAST(:ids AS bigint[]), CAST(:keys AS bigint[]), CAST(:governments AS text[]))
    ON CONFLICT DO NOTHING"""
)
_MOVE_NOTICES = text(
    """WITH moved AS (SELECT * FROM unnest(CAST(:lost AS text[]), CAST(:kept AS text[])) AS moved(lost, kept)),
    aliases AS (UPDATE signal_aliases SET signal_id = kept FROM moved WHERE signal_id = lost)
    UPDATE notices SET signal_id = kept FROM moved WHERE signal_id = lost"""
)

Candidates = Mapping[tuple[int, str], Collection[int]]  # (key, government) -> notices


def own_signal_id(source: str, native_id: str) -> str:
    """The id of the signal that a notice starts in."""
    return digest(source, native_id)[:16]


def merge_notices(conn: Connection, source: str, notice_ids: Collection[int]) -> int:
    """Join these notices of one source to their twins, and return how many were joined."""
    own = _load_facts(conn, notices.c.id.in_(notice_ids) & VERSION.signal_type.in_(MERGED_TYPES))
    if not own:
        return 0
    candidates = _candidates(conn, source, own.values())
    touched = select(notices.c.signal_id).where(notices.c.id.in_(set(own).union(*candidates.values())))
    members = own | _load_facts(conn, notices.c.signal_id.in_(touched.correlate(None)) & notices.c.id.not_in(own))
    parted = select(kept_apart.c.notice_id, kept_apart.c.other_id).where(kept_apart.c.notice_id.in_(members))
    groups = Groups(members.values(), [(one, other) for one, other in conn.execute(parted)])
    for notice_id, other_id in _reposts((facts for facts in members.values() if facts.source == source), own):
        groups.join(notice_id, other_id)
    for _, notice_id, other_id in sorted(_twins(own, candidates, groups), key=lambda match: -match[0]):
        groups.join(notice_id, other_id)
    taken_in = groups.taken_in()
    if taken_in:
        _store_joins(conn, taken_in)
    return len(taken_in)


def unmerge(db: Engine, signal_id: str, by: str) -> list[str]:
    """Give each notice its first signal back. No rule merges them again. Returns their ids."""
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        signal = conn.execute(select(signals).where(signals.c.id == resolve_signal_id(conn, signal_id))).one()
        members = conn.execute(select(notices).where(notices.c.signal_id == signal.id).order_by(notices.c.id)).all()
        if len(members) < 2:
            raise AlreadyDone(f"Signal {signal.id} has one notice, so there is no merge to undo.")
        own_ids = [own_signal_id(notice.source, notice.native_id) for notice in members]
        conn.execute(delete(signal_aliases).where(signal_aliases.c.alias.in_(own_ids)))
        for notice, own_id in zip(members, own_ids, strict=True):
            row = {"id": own_id, "side": signal.side, "first_seen_at": signal.first_seen_at}
            conn.execute(insert(signals).values(row).on_conflict_do_nothing())
            conn.execute(update(notices).where(notices.c.id == notice.id).values(signal_id=own_id))
        pairs = [
            {"notice_id": a.id, "other_id": b.id, "decided_by": by} for a, b in product(members, members) if a != b
        ]
        conn.execute(insert(kept_apart).on_conflict_do_nothing(), pairs)
        refresh_readings(conn, own_ids)
        record_decision(
            conn, own_ids[0], NOTICES, signal.id, f"{len(members)} signals", [one.id for one in members], by
        )
    return own_ids


def rejoin(conn: Connection, notice_ids: Collection[int], signal_id: str) -> None:
    """Takes an unmerge back: the notices are the signal that they were."""
    conn.execute(
        delete(kept_apart).where(kept_apart.c.notice_id.in_(notice_ids), kept_apart.c.other_id.in_(notice_ids))
    )
    kept = resolve_signal_id(conn, signal_id)
    others = conn.scalars(select(notices.c.signal_id).where(notices.c.id.in_(notice_ids), notices.c.signal_id != kept))
    if taken_in := dict.fromkeys(others, kept):
        _store_joins(conn, taken_in)


def _load_facts(conn: Connection, which: ColumnElement[bool]) -> dict[int, Facts]:
    """From each notice's last stored version."""
    special = {"signal_id": notices.c.signal_id, "source": notices.c.source, "government": buyers.c.government}
    columns = [special[field.name] if field.name in special else VERSION[field.name] for field in fields(Facts)]
    query = select(*columns).select_from(versions.join(notices).outerjoin(buyers)).where(which)
    newest = query.ext(distinct_on(notices.c.id)).order_by(notices.c.id, VERSION.id.desc())
    return {row.notice_id: Facts(*row) for row in conn.execute(newest)}


def _candidates(conn: Connection, source: str, own: Collection[Facts]) -> Candidates:
    """Stores the notices' keys, and finds who else has each."""
    rows = [(facts.notice_id, key, facts.government or "", source) for facts in own for key in facts.shared_keys]
    rows += [(facts.notice_id, key, facts.government or "", "") for facts in own if (key := facts.repost_key)]
    found = defaultdict(list)
    if rows:
        columns = dict(zip(("ids", "keys", "governments", "sources"), map(list, zip(*rows, strict=True)), strict=True))
        conn.execute(_STORE_KEYS, columns | {"source": source})
        for key, government, notice_id in conn.execute(_CANDIDATES, columns):
            found[key, government].append(notice_id)
    return found


def _reposts(of_one_source: Iterable[Facts], own: Collection[int]) -> Iterator[tuple[int, int]]:
    """Each repost is compared with the one before it, and not with all the others."""
    runs = defaultdict(list)
    for facts in in_order_of_posting(facts for facts in of_one_source if facts.repost_key):
        runs[facts.repost_key].append(facts)
    for run in runs.values():
        for earlier, later in pairwise(run):
            if (earlier.notice_id in own or later.notice_id in own) and likeness(earlier, later):
                yield earlier.notice_id, later.notice_id


def _twins(own: Mapping[int, Facts], candidates: Candidates, groups: Groups) -> Iterator[tuple[float, int, int]]:
    """Each notice's best match in each other source. One that is equally like two bids there joins neither."""
    compared = groups.compared()
    for notice_id, facts in sorted(own.items()):
        others = {other for key in facts.shared_keys for other in candidates.get((key, facts.government or ""), ())}
        likely = defaultdict(list)
        for other in (compared[other_id] for other_id in sorted(others & compared.keys())):
            if score := likeness(facts, other):
                likely[other.source].append((score, other))
        for matches in likely.values():
            best = max(score for score, _ in matches)
            first, *tied = (other for score, other in matches if score == best)
            signal_id = groups.signal_of(first.notice_id)
            if all(groups.signal_of(other.notice_id) == signal_id or likeness(first, other) for other in tied):
                yield best, notice_id, first.notice_id


def _store_joins(conn: Connection, taken_in: Mapping[str, str]) -> None:
    conn.execute(_MOVE_NOTICES, {"lost": list(taken_in), "kept": list(taken_in.values())})
    conn.execute(insert(signal_aliases), [{"alias": lost, "signal_id": kept} for lost, kept in taken_in.items()])
    conn.execute(delete(signals).where(signals.c.id.in_(taken_in)))
    refresh_readings(conn, {*taken_in, *taken_in.values()})

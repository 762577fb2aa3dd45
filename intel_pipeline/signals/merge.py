"""Joins the notices of one procurement into one signal, and parts them again."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import fields
from itertools import product

from sqlalchemy import ColumnElement, Connection, Engine, delete, select, text, tuple_, update
from sqlalchemy.dialects.postgresql import distinct_on, insert

from intel_pipeline.errors import UserError
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.signals.sameness import Facts, likeness
from intel_pipeline.sources.hashing import digest
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.signals import (
    buyers,
    kept_apart,
    notice_versions,
    notices,
    signal_aliases,
    signals,
)
from intel_pipeline.store.views import speaking_versions

WRITE_LOCK = "signals"
_MOST_PAIRS = 50  # One portal has reposted a bid over 160 times.
MERGED_TYPES = ("rfp", "award")

# The limits keep a very common title from being compared with all its namesakes.
_CANDIDATES = text(
    """SELECT DISTINCT own.notice_id, found.notice_id
    FROM unnest(CAST(:ids AS bigint[]), CAST(:keys AS bigint[]), CAST(:governments AS text[]), CAST(:sources AS text[]))
        AS own(notice_id, key, government, skipped_source),
    LATERAL (
        (SELECT notice_id, source FROM merge_keys
         WHERE own.government <> '' AND key = own.key AND government IN (own.government, '') LIMIT 100)
        UNION ALL
        (SELECT notice_id, source FROM merge_keys WHERE own.government = '' AND key = own.key LIMIT 300)
    ) found
    WHERE found.source <> own.skipped_source AND found.notice_id <> own.notice_id"""
)
_STORE_KEYS = text(
    """INSERT INTO merge_keys (notice_id, key, government, source)
    SELECT *, :source FROM unnest(CAST(:ids AS bigint[]), CAST(:keys AS bigint[]), CAST(:governments AS text[]))
    ON CONFLICT DO NOTHING"""
)


def own_signal_id(source: str, native_id: str) -> str:
    """The id of the signal that a notice starts in."""
    return digest(source, native_id)[:16]


def merge_notices(conn: Connection, source: str, notice_ids: Collection[int]) -> int:
    """Join these notices of one source to their twins, and return how many were joined."""
    own = _load_facts(conn, notices.c.id.in_(notice_ids) & notice_versions.c.signal_type.in_(MERGED_TYPES))
    pairs = _candidate_pairs(conn, source, own.values())
    found = own | _load_facts(conn, notices.c.id.in_({other for _, other in pairs} - own.keys()))
    likely: dict[tuple[int, str], list[tuple[float, Facts]]] = defaultdict(list)
    for notice_id, other_id in sorted(pairs):
        if score := likeness(found[notice_id], found[other_id]):
            likely[notice_id, found[other_id].source].append((score, found[other_id]))
    surest_first = sorted(_unambiguous(likely), key=lambda match: -match[0])
    return sum(_join(conn, notice_id, other_id) for _, notice_id, other_id in surest_first)


def refresh_signals(conn: Connection, signal_ids: Collection[str]) -> None:
    """Point each signal at the version that speaks for it."""
    speaking = speaking_versions(notices.c.signal_id.in_(signal_ids))
    values = {"version_id": speaking.c.version_id, "published_at": speaking.c.published_at}
    conn.execute(update(signals).where(signals.c.id == speaking.c.signal_id).values(values))


def unmerge(db: Engine, signal_id: str, by: str) -> list[str]:
    """Give each notice its first signal back, for good. Returns their ids."""
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        signal = conn.execute(select(signals).where(signals.c.id == resolve_signal_id(conn, signal_id))).one()
        members = conn.execute(select(notices).where(notices.c.signal_id == signal.id).order_by(notices.c.id)).all()
        if len(members) < 2:
            raise UserError(f"Signal {signal.id} has one notice, so there is no merge to undo.")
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
        refresh_signals(conn, own_ids)
    return own_ids


def _load_facts(conn: Connection, which: ColumnElement[bool]) -> dict[int, Facts]:
    """From each notice's last stored version."""
    special = {"signal_id": notices.c.signal_id, "source": notices.c.source, "government": buyers.c.government}
    columns = [
        special[field.name] if field.name in special else notice_versions.c[field.name] for field in fields(Facts)
    ]
    query = select(*columns).select_from(notices.join(notice_versions).outerjoin(buyers)).where(which)
    newest = query.ext(distinct_on(notices.c.id)).order_by(notices.c.id, notice_versions.c.id.desc())
    return {row.notice_id: Facts(*row) for row in conn.execute(newest)}


def _candidate_pairs(conn: Connection, source: str, own: Collection[Facts]) -> list[tuple[int, int]]:
    rows = [(facts.notice_id, key, facts.government or "", source) for facts in own for key in facts.shared_keys()]
    rows += [(facts.notice_id, key, facts.government or "", "") for facts in own if (key := facts.repost_key())]
    if not rows:
        return []
    columns = dict(zip(("ids", "keys", "governments", "sources"), map(list, zip(*rows, strict=True)), strict=True))
    conn.execute(_STORE_KEYS, columns | {"source": source})
    return [(one, other) for one, other in conn.execute(_CANDIDATES, columns)]


def _unambiguous(likely: dict[tuple[int, str], list[tuple[float, Facts]]]) -> Iterator[tuple[float, int, int]]:
    """A notice that is equally like two different bids of another source joins neither."""
    for (notice_id, _), matches in likely.items():
        best = max(score for score, _ in matches)
        first, *tied = (facts for score, facts in matches if score == best)
        if all(other.signal_id == first.signal_id or likeness(first, other) for other in tied):
            yield best, notice_id, first.notice_id


def _join(conn: Connection, notice_id: int, other_id: int) -> bool:
    """The older signal takes the other in, unless that would join notices that must stay apart."""
    signal_ids = set(conn.scalars(select(notices.c.signal_id).where(notices.c.id.in_([notice_id, other_id]))))
    if len(signal_ids) == 1:
        return False
    members = list(_load_facts(conn, notices.c.signal_id.in_(signal_ids)).values())
    kept_id = members[0].signal_id
    (lost_id,) = signal_ids - {kept_id}
    pairs = [(a, b) for a, b in product(members, members) if (a.signal_id, b.signal_id) == (kept_id, lost_id)]
    parted = tuple_(kept_apart.c.notice_id, kept_apart.c.other_id).in_([(a.notice_id, b.notice_id) for a, b in pairs])
    if any(_conflict(*pair) for pair in pairs[:_MOST_PAIRS]) or conn.scalar(
        select(kept_apart.c.notice_id).where(parted).limit(1)
    ):
        return False
    conn.execute(update(notices).where(notices.c.signal_id == lost_id).values(signal_id=kept_id))
    conn.execute(update(signal_aliases).where(signal_aliases.c.signal_id == lost_id).values(signal_id=kept_id))
    conn.execute(insert(signal_aliases).values(alias=lost_id, signal_id=kept_id))
    conn.execute(delete(signals).where(signals.c.id == lost_id))
    refresh_signals(conn, [kept_id])
    return True


def _conflict(one: Facts, other: Facts) -> bool:
    if one.source == other.source:
        return not likeness(one, other)
    return bool(one.government and other.government and one.government != other.government)

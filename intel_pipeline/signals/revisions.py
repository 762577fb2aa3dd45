"""Completes records that state only a change: a contract's revision, or a later notice of one procedure."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from intel_pipeline import clock
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.signals.identity import last_versions
from intel_pipeline.store.tables.facts import VERSION
from intel_pipeline.store.tables.signals import notices

_LEDGER = "revisions"
_CARRIED = ("title", "text", "url", "buyer", "deadline", "codes", "amount", "currency")


def add_up_revisions(conn: Connection, source: Source, records: Sequence[RawNotice]) -> list[RawNotice]:
    """Make each revision the whole contract as known so far, in any order. Returns those that add nothing."""
    revised = [record for record in records if record.revision is not None]
    if not revised:
        return []
    stored = last_versions(conn, source.slug, notices.c.native_id.in_({record.native_id for record in revised}))
    ledgers = defaultdict(dict, {version["native_id"]: version["extra"].get(_LEDGER, {}) for version in stored})
    stale = []
    for record in revised:
        ledger, number = ledgers[record.native_id], str(record.revision)
        line = {
            "change": float(record.amount) if record.amount else None,
            "made": record.published_at and record.published_at.replace(tzinfo=None).isoformat(),
            "ends": record.contract_end and record.contract_end.replace(tzinfo=None).isoformat(),
        }
        if ledger.get(number) == line and number != max(ledger, key=int):
            stale.append(record)
        ledger[number] = line
        _apply(record, {number: ledger[number] for number in sorted(ledger, key=int)}, source.timezone)
    return stale


def _apply(record: RawNotice, ledger: dict[str, dict[str, Any]], zone: str) -> None:
    made, ends = (
        [day for line in ledger.values() if (day := parse_instant(line[part], zone))] for part in ("made", "ends")
    )
    total = sum(line["change"] or 0 for line in ledger.values())
    # Without the original, the changes say nothing of what the contract is worth.
    record.amount = f"{total:.2f}" if "0" in ledger and total else None
    record.published_at, record.updated_at = min(made, default=None), max(made, default=None)
    record.contract_end = ends[-1] if ends else None
    record.extra = record.extra | {_LEDGER: ledger}


def follow_procedures(conn: Connection, source: str, records: Sequence[RawNotice]) -> None:
    """Make a procedure's updates and its cancellation versions of its call for bids, whatever their titles."""
    calls = [record for record in records if "per_update" in record.id_traits and record.solicitation_number]
    if not calls:
        return
    version = VERSION
    same = version.solicitation_number.in_({call.solicitation_number for call in calls}) & (
        version.signal_type == "rfp"
    )
    stored = last_versions(conn, source, same)
    own_ids = {found["native_id"] for found in stored}
    latest: dict[tuple[str | None, bool], dict[str, Any]] = {
        (found["solicitation_number"], found["stage"] == "rfi"): dict(found) for found in stored
    }
    for call in sorted(calls, key=lambda call: call.published_at or clock.now()):
        # An early notice is a signal of its own, and is cancelled only if no call for bids followed it.
        key = (call.solicitation_number, call.stage == "rfi")
        early = latest.get((call.solicitation_number, True)) if call.stage == "cancelled" else None
        if (earlier := latest.get(key) or early) and call.native_id not in own_ids:
            call.native_id = earlier["native_id"]
            for name in _CARRIED:
                if getattr(call, name) in (None, "", [], call.solicitation_number):
                    setattr(call, name, earlier[name])
        latest[key] = call.model_dump()

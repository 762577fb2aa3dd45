"""Stores a change once, scored, and puts one that matters before an operator."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import Engine, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.llm.gateway import ask
from intel_pipeline.review.queue import propose
from intel_pipeline.signals.redact import redact
from intel_pipeline.store.tables.vendors import vendor_changes
from intel_pipeline.text.wording import shortened
from intel_pipeline.vendors.changes.compare import is_same_change
from intel_pipeline.vendors.changes.prices import is_echo
from intel_pipeline.vendors.changes.watch import flags_for, relevance_of
from intel_pipeline.vendors.model import Change, ChangeType, Vendor

REVIEW_FROM = 0.3

# A move shows on several pages and in the news, over some weeks.
_ECHOES = timedelta(days=30)
_LONGEST_SUMMARY = 200
_HEADLINES: dict[ChangeType, str] = {
    "new_product": "has a new product",
    "price_change": "changed a price",
    "new_customer": "has a new customer",
    "lost_customer": "lost a customer",
    "leadership": "changed its leadership",
    "funding": "raised money",
    "acquisition": "is part of an acquisition",
}
_INSTRUCTIONS = (
    "A vendor's text changed from `before` to `after`. Give the kind of business change, or `none` if only a date, "
    "banner, advertisement, wording or order changed."
)


class _ChangeKind(BaseModel):
    type: ChangeType | Literal["none"]


@dataclass(frozen=True)
class Sighting:
    vendor: Vendor
    change: Change
    url: str | None
    observed_at: datetime
    signal_id: str | None = None


def record_change(db: Engine, sighting: Sighting) -> dict[str, Any] | None:
    """The stored row, or None for a change that is known already or that the LLM calls cosmetic."""
    vendor, change = sighting.vendor, _sharpened(db, _redacted(sighting.change))
    if change is None or _is_known(db, sighting, change):
        return None
    flags = flags_for(db, vendor, change)
    # A price can go back and forth within a day.
    when = sighting.observed_at.timestamp() if change.type == "price_change" else sighting.observed_at.date()
    identity = f"{when} {change.type} {change.before} {change.after}"
    row = {
        "vendor_id": vendor.id,
        "key": hashlib.sha256(identity.encode()).hexdigest()[:16],
        "type": change.type,
        "subject": change.subject,
        "summary": _summary(vendor, change),
        "before": change.before,
        "after": change.after,
        "url": sighting.url,
        "signal_id": sighting.signal_id,
        "relevance": relevance_of(vendor, change, flags),
        "flags": flags,
        "observed_at": sighting.observed_at,
    }
    with db.begin() as conn:
        change_id = conn.scalar(
            insert(vendor_changes).values(row).on_conflict_do_nothing().returning(vendor_changes.c.id)
        )
        if change_id and relevance_of(vendor, change, flags) >= REVIEW_FROM:
            evidence = {name: row[name] for name in ("type", "before", "after", "url", "flags", "relevance")}
            payload = {"change_id": change_id, "vendor_id": vendor.id}
            title, priority = _summary(vendor, change), relevance_of(vendor, change, flags)
            propose(conn, "vendor_change", f"{vendor.id}:{row['key']}", title, evidence, payload, priority)
    return row if change_id else None


def _redacted(change: Change) -> Change:
    before, after = (text and redact(text) for text in (change.before, change.after))
    return Change(change.type, redact(change.subject), before, after)


def _sharpened(db: Engine, change: Change) -> Change | None:
    if change.type == "leadership":  # With the names redacted, a reader would see no difference.
        return change
    reading = ask(db, _ChangeKind, _INSTRUCTIONS, {"before": change.before, "after": change.after}, module="vendors")
    if reading is None:
        return change
    return None if reading.type == "none" else Change(reading.type, change.subject, change.before, change.after)


def _is_known(db: Engine, sighting: Sighting, change: Change) -> bool:
    recent = select(*vendor_changes.c["type", "subject", "before", "after", "url"]).where(
        vendor_changes.c.type == change.type,
        vendor_changes.c.vendor_id == sighting.vendor.id,
        vendor_changes.c.observed_at.between(sighting.observed_at - _ECHOES, sighting.observed_at + _ECHOES),
    )
    with db.connect() as conn:
        rows = conn.execute(recent.order_by(vendor_changes.c.observed_at, vendor_changes.c.id))
        known = [(Change(*row[:-1]), row.url) for row in rows]
    if change.type == "price_change":
        return is_echo(change, sighting.url, known)
    return any(is_same_change(change, other) for other, _ in known)


def _summary(vendor: Vendor, change: Change) -> str:
    if change.type == "price_change" and change.before:
        detail = f"{change.before} → {(change.after or '').removeprefix(f'{change.subject}: ')}"
    elif change.type in ("leadership", "new_customer", "lost_customer"):
        detail = change.subject
    else:
        detail = change.after or change.subject
    return shortened(f"{vendor.name} {_HEADLINES[change.type]}: {detail}", _LONGEST_SUMMARY - 1)

"""The vendors and needs that typed words name, whatever their case and accents."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from intel_pipeline.categorize.model import Need
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.store.tables.contracts import contracts
from intel_pipeline.text.words import stems, unaccented
from intel_pipeline.vendors.identity import vendor_key
from intel_pipeline.vendors.registry import list_vendors


@dataclass(frozen=True)
class FoundVendor:
    id: str
    name: str
    contracts: int


def find_vendors(conn: Connection, typed: str, sees_internal: bool) -> list[FoundVendor]:
    """Those with most contracts first. Whom we watch is internal, so a founder finds only those with a contract."""
    if not typed:
        return []
    names: dict[str, list[str]] = {}
    held = Counter[str]()
    parties = contracts.c["vendor_id", "vendor", "maker_id", "maker"]
    for row in conn.execute(select(*parties, func.count()).group_by(*parties).order_by(*parties)):
        for vendor_id, name in {row.vendor_id: row.vendor, row.maker_id: row.maker}.items():
            if vendor_id and name:
                names.setdefault(vendor_id, [name])
                held[vendor_id] += row[-1]
    if sees_internal:
        names |= {one.id: [one.name, *one.aliases] for one in list_vendors(conn)}
    key = vendor_key(typed)
    found = [
        FoundVendor(vendor_id, its[0], held[vendor_id])
        for vendor_id, its in names.items()
        if _is_named(typed, its) or key in map(vendor_key, its)
    ]
    return sorted(found, key=lambda one: (-one.contracts, one.name))


def vendor_named(conn: Connection, name: str) -> str | None:
    """The id of the one vendor that a notice means by this name."""
    key = vendor_key(name)
    listed = (one.id for one in list_vendors(conn) if key in map(vendor_key, (one.name, *one.aliases)))
    parties = contracts.c["vendor_id", "vendor", "maker_id", "maker"]
    rows = conn.execute(select(*parties).where(contracts.c.vendor_keys.contains([key])).order_by(contracts.c.id)).all()
    same = (id for row in rows for id, written in (row[:2], row[2:]) if written and vendor_key(written) == key)
    # A former or a trade name is among a contract's keys alone.
    renamed = (row.vendor_id for row in rows if not row.maker_id)
    return next(filter(None, (*listed, *same, *renamed)), None)


def find_needs(conn: Connection, typed: str) -> list[Need]:
    """By their names first, and then by the phrases and products that stand for them."""
    needs = [need for category in load_taxonomy(conn) for need in category.needs]
    found = [one for one in needs if _is_named(typed, (one.name, one.slug, *one.phrases, *one.products))]
    return sorted(found, key=lambda one: (not _is_named(typed, [one.name]), one.name))


def _is_named(typed: str, names: Iterable[str]) -> bool:
    """Whether each typed word begins a word of one of the names."""
    words = stems(unaccented(typed))
    return bool(words) and any(
        all(any(part.startswith(word) for part in parts) for word in words)
        for parts in (stems(unaccented(name)) for name in names)
    )

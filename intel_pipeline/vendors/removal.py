"""Takes a vendor out of the registry, for good."""

from sqlalchemy import Connection, delete, select

from intel_pipeline.review.queue import withdraw
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.vendors import startups, vendor_changes, vendor_mentions, vendor_pages, vendors
from intel_pipeline.text.organisations import company_key
from intel_pipeline.vendors.model import Vendor
from intel_pipeline.vendors.startups import remove_startup
from intel_pipeline.vendors.websites import unwatch

_REMOVED = "vendors_removed"


def remove_vendor(conn: Connection, vendor: Vendor, by: str) -> None:
    """Its moves and its site's source go. Contracts keep its name, as their records state it."""
    lock_transaction(conn, _REMOVED)
    if vendor.portfolio:
        remove_startup(conn, vendor.id)
    unwatch(conn, vendor, by)
    changes = conn.scalars(select(vendor_changes.c.key).where(vendor_changes.c.vendor_id == vendor.id))
    withdraw(conn, "vendor_change", [f"{vendor.id}:{key}" for key in changes])
    for table in (vendor_changes, vendor_pages, vendor_mentions):
        conn.execute(delete(table).where(table.c.vendor_id == vendor.id))
    conn.execute(delete(startups).where(startups.c.id == vendor.id))
    conn.execute(delete(vendors).where(vendors.c.id == vendor.id))
    set_state(conn, _REMOVED, sorted(removed_keys(conn) | set(map(company_key, [vendor.name, *vendor.aliases]))))


def removed_keys(conn: Connection) -> set[str]:
    """The names that only a person may add again: no directory or award brings them back."""
    return set(get_state(conn, _REMOVED, []))

"""What a person's answer does to a proposed vendor or to a vendor's change."""

from sqlalchemy import Connection, Engine, update

from intel_pipeline.notify.alerts import alert
from intel_pipeline.review.queue import ReviewItem
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.vendors import vendor_changes
from intel_pipeline.vendors.registry import new_vendor, vendor_names
from intel_pipeline.vendors.websites import watch_if_catalogued


def approve_entrant(db: Engine, item: ReviewItem) -> None:
    with db.begin() as conn:
        if vendor_names(conn).entered(item.payload["name"], item.payload.get("website")) is None:
            watch_if_catalogued(conn, new_vendor(conn, **item.payload))


def approve_change(db: Engine, item: ReviewItem) -> None:
    """Only a confirmed change escalates."""
    with db.begin() as conn:
        _set_status(conn, item, "confirmed")
    lines = [f"{label}: {item.evidence[label.lower()] or 'nothing'}" for label in ("Before", "After")]
    link = item.evidence["url"] or settings_of(db).console_link(f"/vendors/{item.payload['vendor_id']}")
    alert(db, f"vendor-change:{item.key}", item.title, "\n".join([*lines, *item.evidence["flags"]]), link=link)


def reject_change(db: Engine, item: ReviewItem) -> None:
    with db.begin() as conn:
        _set_status(conn, item, "rejected")


def _set_status(conn: Connection, item: ReviewItem, status: str) -> None:
    conn.execute(update(vendor_changes).where(vendor_changes.c.id == item.payload["change_id"]).values(status=status))

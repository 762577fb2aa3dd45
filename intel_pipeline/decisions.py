"""Carries out a person's answer to a review item, whatever its kind, and takes it back."""

from collections.abc import Callable

from sqlalchemy import Engine, delete, select, update

from intel_pipeline.errors import AlreadyDone, UserError
from intel_pipeline.healing.review import approve_rule
from intel_pipeline.learning import watchlist
from intel_pipeline.learning.corrections import approve_signal, reject_signal
from intel_pipeline.learning.discovery import approve_source
from intel_pipeline.learning.feedback import approve_keyword
from intel_pipeline.learning.openings import answer_opening
from intel_pipeline.learning.proposals import approve_category
from intel_pipeline.learning.undoing import undo_signal_decision
from intel_pipeline.review.queue import Decision, Kind, ReviewItem, get_item, record_decision, reopen
from intel_pipeline.signals.buyer_decisions import answer_doubt, undo_decision
from intel_pipeline.store.analysis_requests import request_analysis
from intel_pipeline.store.tables.decisions import signal_decisions
from intel_pipeline.store.tables.governments import buyer_decisions
from intel_pipeline.store.tables.labels import added_categories
from intel_pipeline.store.tables.vendors import vendor_changes
from intel_pipeline.vendors.review import approve_change, approve_entrant, reject_change

_EFFECTS: dict[tuple[Kind, Decision], Callable[[Engine, ReviewItem], object]] = {
    ("signal", "approved"): approve_signal,
    ("signal", "rejected"): reject_signal,
    ("opening", "approved"): answer_opening,
    ("opening", "rejected"): answer_opening,
    ("category", "approved"): approve_category,
    ("keyword", "approved"): approve_keyword,
    ("source", "approved"): approve_source,
    ("rule", "approved"): approve_rule,
    ("entrant", "approved"): approve_entrant,
    ("vendor_change", "approved"): approve_change,
    ("vendor_change", "rejected"): reject_change,
    ("buyer", "approved"): answer_doubt,
    ("buyer", "rejected"): answer_doubt,
}
# These approvals make a thing with a history of its own, which is taken back where it lives.
LASTING_APPROVALS: dict[Kind, str] = {
    "source": "It added a source. Pause or remove that under Sources.",
    "entrant": "It added a vendor. Edit or remove that under Vendors.",
    "rule": "It changed a source's rules. Put earlier ones back on that source's page.",
}
_CHANGES_ANALYSIS = ("category", "need", "entrant", "vendor_change")


def decide(
    db: Engine, item_id: int, approve: bool, by: str, note: str | None = None, choice: str | None = None
) -> ReviewItem:
    """The item stays open if its effect fails, so that the answer can be given again.

    `choice` is the buyer that a doubtful name means.
    """
    decision: Decision = "approved" if approve else "rejected"
    # Recorded first: an effect may withdraw open items, and must not take this one.
    with db.begin() as conn:
        item = record_decision(conn, item_id, decision, by, note)
        if choice and (item.kind, decision) != ("buyer", "approved"):
            raise UserError("A choice goes only with approving an item about a buyer.")
    try:
        if choice:
            answer_doubt(db, item, choice)
        elif effect := _EFFECTS.get((item.kind, decision)):
            effect(db, item)
    except BaseException:
        with db.begin() as conn:
            reopen(conn, item_id)
        raise
    if item.kind in _CHANGES_ANALYSIS and (approve or item.kind == "vendor_change"):
        with db.begin() as conn:
            request_analysis(conn, "an answer in the review queue")
    return item


def take_back(db: Engine, item_id: int, by: str) -> ReviewItem:
    """Undoes what the answer did, and puts the item back in the queue."""
    with db.begin() as conn:
        item = get_item(conn, item_id)
    if item.status == "open":
        raise AlreadyDone(f"Review item {item_id} is open already.")
    if item.status == "approved" and item.kind in LASTING_APPROVALS:
        raise UserError(f"Review item {item_id} cannot be reopened. {LASTING_APPROVALS[item.kind]}")
    if undo := _UNDOINGS.get(item.kind):
        undo(db, item, by)
    with db.begin() as conn:
        reopen(conn, item_id)
        if item.kind in _CHANGES_ANALYSIS:
            request_analysis(conn, "an undone decision")
    return item


def _undo_correction(db: Engine, item: ReviewItem, by: str) -> None:
    with db.connect() as conn:
        made = conn.scalar(select(signal_decisions.c.id).filter_by(review_item_id=item.id, undone_at=None))
    if made:
        undo_signal_decision(db, made, by)


def _undo_assignment(db: Engine, item: ReviewItem, by: str) -> None:
    is_its = buyer_decisions.c["values"]["review_item"].as_integer() == item.id
    with db.connect() as conn:
        made = conn.scalar(select(buyer_decisions.c.id).where(is_its, buyer_decisions.c.undone_at.is_(None)))
    if made:
        undo_decision(db, made, by)


def _undo_keyword(db: Engine, item: ReviewItem, by: str) -> None:
    with db.begin() as conn:
        if item.status == "approved":
            watchlist.remove(conn, item.key, watchlist.Cause(by, "undo"))


def _undo_category(db: Engine, item: ReviewItem, by: str) -> None:
    """The labels go stale with the taxonomy, so the next analysis makes them again."""
    if item.status != "approved":
        return
    slug = item.payload["category"]["slug"]
    with db.begin() as conn:
        conn.execute(delete(added_categories).where(added_categories.c.slug == slug))
        for change in watchlist.history(conn):
            if change.origin == "category" and change.evidence.get("category") == slug:
                watchlist.remove(conn, change.keyword, watchlist.Cause(by, "undo"))


def _undo_verdict(db: Engine, item: ReviewItem, by: str) -> None:
    with db.begin() as conn:
        conn.execute(update(vendor_changes).filter_by(id=item.payload["change_id"]).values(status="open"))


_UNDOINGS: dict[Kind, Callable[[Engine, ReviewItem, str], None]] = {
    "signal": _undo_correction,
    "opening": _undo_correction,
    "buyer": _undo_assignment,
    "keyword": _undo_keyword,
    "category": _undo_category,
    "vendor_change": _undo_verdict,
}

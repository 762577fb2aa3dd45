"""Carries out a person's answer to a review item, whatever its kind."""

from collections.abc import Callable

from sqlalchemy import Engine

from intel_pipeline.errors import UserError
from intel_pipeline.healing.review import approve_rule
from intel_pipeline.learning.corrections import approve_signal, reject_signal
from intel_pipeline.learning.discovery import approve_source
from intel_pipeline.learning.feedback import approve_keyword
from intel_pipeline.learning.openings import answer_opening
from intel_pipeline.learning.proposals import approve_category
from intel_pipeline.review.queue import Decision, Kind, ReviewItem, record_decision, reopen
from intel_pipeline.signals.buyer_decisions import answer_doubt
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
    return item

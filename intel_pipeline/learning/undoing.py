"""Takes back a person's decision about a signal. What held before it holds again."""

from sqlalchemy import Engine, delete, func, select, update

from intel_pipeline.categorize.stage import relabel
from intel_pipeline.errors import AlreadyDone
from intel_pipeline.review.queue import reopen
from intel_pipeline.signals.history import CATEGORY, NOTICES, get_decision
from intel_pipeline.signals.merge import rejoin
from intel_pipeline.signals.rederive import derive_again
from intel_pipeline.store.analysis_requests import request_analysis
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK
from intel_pipeline.store.tables.decisions import signal_decisions
from intel_pipeline.store.tables.facts import fact_corrections
from intel_pipeline.store.tables.labels import corrections
from intel_pipeline.store.tables.signals import notice_versions, notices


def undo_signal_decision(db: Engine, decision_id: int, by: str) -> str:
    """Returns the signal's id. A decision that answered a review item reopens it."""
    is_it = signal_decisions.c.id == decision_id
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        decision = get_decision(conn, decision_id)
        if decision.undone_at:
            raise AlreadyDone(f"Decision {decision_id} was already undone by {decision.undone_by}.")
        conn.execute(update(signal_decisions).where(is_it).values(undone_by=by, undone_at=func.now()))
        if decision.field == NOTICES:
            rejoin(conn, decision.row_ids, decision.was)
        else:
            table = corrections if decision.field == CATEGORY else fact_corrections
            conn.execute(delete(table).where(table.c.id.in_(decision.row_ids)))
        signal_id = conn.execute(select(notices.c.signal_id).where(notices.c.id == decision.notice_id)).scalar_one()
        version_ids = conn.scalars(
            select(notice_versions.c.id).join(notices).where(notices.c.signal_id == signal_id)
        ).all()
        derive_again(conn, version_ids)
        request_analysis(conn, "an undone decision")
    if decision.field in (CATEGORY, NOTICES):
        relabel(db, version_ids)
    # Last, as labelling withdraws the open doubts that it would not choose today.
    if decision.review_item_id:
        with db.begin() as conn:
            reopen(conn, decision.review_item_id)
    return str(signal_id)

"""What people decided about opportunities."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Engine, delete, insert, select

from intel_pipeline.clock import now
from intel_pipeline.errors import AlreadyDone, NotFound, UserError
from intel_pipeline.insights.follow_ups import (
    ANSWERS,
    follow_ups_of,
    open_follow_ups,
    schedule_follow_ups,
    store_answer,
)
from intel_pipeline.insights.queries import dismissed_ids, get_insight, newest_outcomes
from intel_pipeline.insights.weights import WeightChange
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.insights import follow_ups, outcomes

__all__ = ["dismissed_ids", "open_follow_ups"]

STATUSES = ("reviewed", "acted_on", "deferred", "dismissed")
FOLLOWED_UP = ("acted_on", "deferred")


@dataclass(frozen=True)
class Outcome:
    id: int
    insight_id: str
    status: str
    title: str
    parts: dict[str, float]
    note: str | None
    decided_by: str
    decided_at: datetime


def record_outcome(db: Engine, insight_id: str, status: str, by: str, note: str | None = None) -> Outcome:
    """Record a decision, also about one that an analysis has dropped. Acting or deferring starts the follow-ups."""
    status = _one_of(status, STATUSES, "status")
    with db.begin() as conn:
        lock_transaction(conn, f"outcome:{insight_id}")
        insight, history = get_insight(conn, insight_id), outcome_history(conn, insight_id)
        if insight and insight.type == "opportunity":
            title, parts = insight.title, insight.details["parts"]
        elif history:
            title, parts = history[-1].title, history[-1].parts
        else:
            raise NotFound(f"There is no opportunity '{insight_id}'. `intel opportunities list` shows their ids.")
        outcome = _store(conn, insight_id=insight_id, status=status, title=title, parts=parts, note=note, by=by)
        pending = [item for item in follow_ups_of(conn, insight_id) if item.answer is None]
        # A second note on the same decision must not restart the clock.
        if status in FOLLOWED_UP and not any(item.status == status for item in pending):
            conn.execute(delete(follow_ups).where(follow_ups.c.id.in_([item.id for item in pending])))
            schedule_follow_ups(conn, outcome.id, outcome.decided_at)
    return outcome


def restore(db: Engine, insight_id: str, by: str) -> Outcome:
    """Takes a dismissal back. The decision before it holds again, with its follow-ups."""
    with db.begin() as conn:
        lock_transaction(conn, f"outcome:{insight_id}")
        if not (history := outcome_history(conn, insight_id)):
            raise NotFound(f"Nobody has dismissed '{insight_id}'. `intel opportunities dismissed` lists those.")
        last = history[-1]
        if last.status != "dismissed":
            raise AlreadyDone(f"It is not dismissed any more: {last.title}")
        status = next((one.status for one in reversed(history) if one.status != "dismissed"), "reviewed")
        return _store(conn, by, "Restored.", insight_id=insight_id, status=status, title=last.title, parts=last.parts)


def dismissals(conn: Connection) -> list[Outcome]:
    """Those that stand, newest first."""
    standing = (outcome for outcome in current_outcomes(conn).values() if outcome.status == "dismissed")
    return sorted(standing, key=lambda outcome: -outcome.id)


def current_outcomes(conn: Connection) -> dict[str, Outcome]:
    """Each opportunity's newest decision, by its id."""
    return {row["insight_id"]: Outcome(**row) for row in conn.execute(newest_outcomes()).mappings()}


def outcome_history(conn: Connection, insight_id: str) -> list[Outcome]:
    query = select(outcomes).where(outcomes.c.insight_id == insight_id).order_by(outcomes.c.id)
    return [Outcome(**row) for row in conn.execute(query).mappings()]


def answer_follow_up(db: Engine, id: int, answer: str, by: str, note: str | None = None) -> WeightChange | None:
    """Record how it went, or change the answer. Returns the change that this made to the weights, if any."""
    with db.begin() as conn:
        return store_answer(conn, id, _one_of(answer, ANSWERS, "answer"), by, note)


def _store(conn: Connection, by: str, note: str | None, **decision: Any) -> Outcome:
    statement = insert(outcomes).values(**decision, note=note or None, decided_by=by, decided_at=now())
    return Outcome(**conn.execute(statement.returning(outcomes)).mappings().one())


def _one_of(typed: str, choices: tuple[str, ...], what: str) -> str:
    word = "_".join(typed.lower().replace("-", " ").split())
    if word not in choices:
        spelt = ", ".join(choice.replace("_", "-") for choice in choices)
        raise UserError(f"'{typed}' is not a known {what}. Choose one of: {spelt}.")
    return word

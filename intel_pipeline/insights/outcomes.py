"""What people decided about opportunities, and the follow-ups that ask how it went."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from sqlalchemy import Connection, Engine, Select, delete, insert, select, update

from intel_pipeline.clock import now
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.insights.queries import dismissed_ids, get_insight, newest_outcomes
from intel_pipeline.insights.weights import WeightChange, tune
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.insights import follow_ups, outcomes

__all__ = ["dismissed_ids"]

STATUSES = ("reviewed", "acted_on", "deferred", "dismissed")
ANSWERS = ("paid_off", "came_to_nothing", "too_early")
FOLLOWED_UP = ("acted_on", "deferred")
FOLLOW_UP_DAYS = (60, 90)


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


@dataclass(frozen=True)
class FollowUp:
    id: int
    insight_id: str
    title: str
    status: str
    parts: dict[str, float]
    after_days: int
    due_on: date
    answer: str | None
    note: str | None


def record_outcome(db: Engine, insight_id: str, status: str, by: str, note: str | None = None) -> Outcome:
    """Record a decision. Acting or deferring starts the follow-ups; dismissing ends those not yet answered."""
    status = _one_of(status, STATUSES, "status")
    with db.begin() as conn:
        insight = get_insight(conn, insight_id)
        if insight is None or insight.type != "opportunity":
            raise NotFound(f"There is no opportunity '{insight_id}'. `intel opportunities list` shows their ids.")
        lock_transaction(conn, f"outcome:{insight_id}")
        pending = [item for item in open_follow_ups(conn) if item.insight_id == insight_id]
        statement = insert(outcomes).values(
            insight_id=insight_id,
            status=status,
            title=insight.title,
            parts=insight.details["parts"],
            note=note or None,
            decided_by=by,
            decided_at=now(),
        )
        outcome = Outcome(**conn.execute(statement.returning(outcomes)).mappings().one())
        # A second note on the same decision must not restart the clock.
        if status != "reviewed" and not any(item.status == status for item in pending):
            conn.execute(delete(follow_ups).where(follow_ups.c.id.in_([item.id for item in pending])))
            if status in FOLLOWED_UP:
                _schedule_follow_ups(conn, outcome)
    return outcome


def current_outcomes(conn: Connection) -> dict[str, Outcome]:
    """Each opportunity's newest decision, by its id."""
    return {row["insight_id"]: Outcome(**row) for row in conn.execute(newest_outcomes()).mappings()}


def outcome_history(conn: Connection, insight_id: str) -> list[Outcome]:
    query = select(outcomes).where(outcomes.c.insight_id == insight_id).order_by(outcomes.c.id)
    return [Outcome(**row) for row in conn.execute(query).mappings()]


def open_follow_ups(conn: Connection, due_by: date | None = None) -> list[FollowUp]:
    """Unanswered follow-ups, soonest first."""
    query = _follow_ups().where(follow_ups.c.answer.is_(None))
    if due_by is not None:
        query = query.where(follow_ups.c.due_on <= due_by)
    return [FollowUp(**row) for row in conn.execute(query).mappings()]


def answer_follow_up(db: Engine, id: int, answer: str, by: str, note: str | None = None) -> WeightChange | None:
    """Record how it went, and return the change that the answer made to the weights, if any."""
    answer = _one_of(answer, ANSWERS, "answer")
    with db.begin() as conn:
        row = conn.execute(_follow_ups().where(follow_ups.c.id == id).with_for_update()).mappings().first()
        if row is None:
            raise NotFound(f"There is no follow-up {id}. `intel opportunities follow-ups` lists them.")
        item = FollowUp(**row)
        if item.answer is not None:
            raise UserError(f"Follow-up {id} was already answered: {item.answer.replace('_', ' ')}.")
        answered = {"answer": answer, "note": note or None, "answered_by": by, "answered_at": now()}
        conn.execute(update(follow_ups).where(follow_ups.c.id == id).values(answered))
        if answer == "too_early":
            return None
        reason = f"{item.after_days}-day follow-up of “{item.title}”: {answer.replace('_', ' ')}"
        return tune(conn, item.parts, answer == "paid_off", reason, by)


def _schedule_follow_ups(conn: Connection, outcome: Outcome) -> None:
    decided_on = outcome.decided_at.astimezone(UTC).date()
    rows = [
        {"outcome_id": outcome.id, "after_days": days, "due_on": decided_on + timedelta(days=days)}
        for days in FOLLOW_UP_DAYS
    ]
    conn.execute(insert(follow_ups), rows)


def _follow_ups() -> Select:
    return (
        select(*follow_ups.c["id", "after_days", "due_on", "answer", "note"])
        .add_columns(*outcomes.c["insight_id", "title", "status", "parts"])
        .join_from(follow_ups, outcomes)
        .order_by(follow_ups.c.due_on, follow_ups.c.id)
    )


def _one_of(typed: str, choices: tuple[str, ...], what: str) -> str:
    word = "_".join(typed.lower().replace("-", " ").split())
    if word not in choices:
        spelt = ", ".join(choice.replace("_", "-") for choice in choices)
        raise UserError(f"'{typed}' is not a known {what}. Choose one of: {spelt}.")
    return word

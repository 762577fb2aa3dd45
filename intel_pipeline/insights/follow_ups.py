"""Asks how a decision about an opportunity went. Each opportunity's last word moves the weights, once."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime, timedelta

from sqlalchemy import Connection, Select, delete, insert, select, update

from intel_pipeline.clock import now, today
from intel_pipeline.errors import NotFound
from intel_pipeline.insights.queries import newest_outcomes
from intel_pipeline.insights.weights import WeightChange, retune
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.insights import follow_ups, outcomes

ANSWERS = ("paid_off", "came_to_nothing", "too_early")
FOLLOW_UP_DAYS = (60, 90)
ASK_AGAIN = timedelta(days=30)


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
    answered_by: str | None = None
    answered_at: datetime | None = None
    outcome_id: int | None = None
    moved: dict[str, float] | None = None


def schedule_follow_ups(conn: Connection, outcome_id: int, decided_at: datetime) -> None:
    decided_on = decided_at.astimezone(UTC).date()
    rows = [
        {"outcome_id": outcome_id, "after_days": n, "due_on": decided_on + timedelta(days=n)} for n in FOLLOW_UP_DAYS
    ]
    conn.execute(insert(follow_ups), rows)


def open_follow_ups(conn: Connection, due_by: date | None = None) -> list[FollowUp]:
    """Unanswered follow-ups, soonest first. Those of a dismissed opportunity rest until it is restored."""
    newest = newest_outcomes().subquery()
    dismissed = select(newest.c.insight_id).where(newest.c.status == "dismissed")
    query = _QUERY.where(follow_ups.c.answer.is_(None), outcomes.c.insight_id.not_in(dismissed))
    if due_by is not None:
        query = query.where(follow_ups.c.due_on <= due_by)
    return _load(conn, query.order_by(follow_ups.c.due_on, follow_ups.c.id))


def answered_follow_ups(conn: Connection) -> list[FollowUp]:
    """Newest answer first."""
    query = _QUERY.where(follow_ups.c.answer.is_not(None))
    return _load(conn, query.order_by(follow_ups.c.answered_at.desc(), follow_ups.c.id))


def follow_ups_of(conn: Connection, insight_id: str) -> list[FollowUp]:
    """In the order in which they were asked."""
    query = _QUERY.where(outcomes.c.insight_id == insight_id)
    return _load(conn, query.order_by(follow_ups.c.outcome_id, follow_ups.c.after_days))


def store_answer(conn: Connection, id: int, answer: str, by: str, note: str | None) -> WeightChange | None:
    """It replaces any earlier answer, and that answer's effect."""
    insight_id = conn.scalar(select(outcomes.c.insight_id).join(follow_ups).where(follow_ups.c.id == id))
    if insight_id is None:
        raise NotFound(f"There is no follow-up {id}. `intel opportunities follow-ups` lists them.")
    lock_transaction(conn, f"outcome:{insight_id}")
    before = _last_word(follow_ups_of(conn, insight_id))
    answered = {"answer": answer, "answered_by": by, "answered_at": now(), **({"note": note} if note else {})}
    conn.execute(update(follow_ups).where(follow_ups.c.id == id).values(answered))
    asked = follow_ups_of(conn, insight_id)
    item, word = next(one for one in asked if one.id == id), _last_word(asked)
    _ask_again(conn, [one for one in asked if one.outcome_id == item.outcome_id])
    if (before and before.answer) == (word and word.answer):
        return None
    reason = f"{item.after_days}-day follow-up of “{item.title}”: {answer.replace('_', ' ')}"
    result = (word.parts, word.answer == "paid_off") if word else None
    change, moved = retune(conn, [one.moved for one in asked if one.moved], result, reason, by)
    for one in asked:
        conn.execute(update(follow_ups).where(follow_ups.c.id == one.id).values(moved=moved if one is word else None))
    return change


def _last_word(asked: Sequence[FollowUp]) -> FollowUp | None:
    return next((one for one in reversed(asked) if one.answer not in (None, "too_early")), None)


def _ask_again(conn: Connection, asked: Sequence[FollowUp]) -> None:
    """One more follow-up is open for as long as the last answer is "too early"."""
    last = asked[-1]
    if last.answer == "too_early":
        due_on = max(today(), last.due_on) + ASK_AGAIN
        after_days = last.after_days + (due_on - last.due_on).days
        conn.execute(insert(follow_ups).values(outcome_id=last.outcome_id, after_days=after_days, due_on=due_on))
    elif last.answer is None and last.after_days not in FOLLOW_UP_DAYS and asked[-2].answer != "too_early":
        conn.execute(delete(follow_ups).where(follow_ups.c.id == last.id))


def _load(conn: Connection, query: Select) -> list[FollowUp]:
    return [FollowUp(*row) for row in conn.execute(query)]


_QUERY = select(
    *((follow_ups if field.name in follow_ups.c else outcomes).c[field.name] for field in fields(FollowUp))
).join_from(follow_ups, outcomes)

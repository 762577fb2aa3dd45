"""The opportunity scorer's weights: their history, an operator's choice, and tuning by follow-ups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from statistics import fmean

from sqlalchemy import Connection, Engine, insert, select

from intel_pipeline.clock import day_end, now
from intel_pipeline.errors import FieldError, NotFound
from intel_pipeline.store.analysis_requests import request_analysis
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.insights import weight_changes

PARTS = ("urgency", "frequency", "fit", "feasibility")
DEFAULT_WEIGHTS = dict.fromkeys(PARTS, 1.0)
LOWEST, HIGHEST = 0.5, 2.0
LARGEST_STEP = 0.1


@dataclass(frozen=True)
class WeightChange:
    id: int
    before: dict[str, float]
    after: dict[str, float]
    reason: str
    changed_by: str
    changed_at: datetime

    def describe(self) -> str:
        moved = [part for part in PARTS if self.before[part] != self.after[part]]
        return ", ".join(f"{part} {_written(self.before[part])} → {_written(self.after[part])}" for part in moved)


def weights_on(conn: Connection, day: date | None = None) -> dict[str, float]:
    """The weights in force at the end of `day`, or now: a later change never rescores an earlier day."""
    query = select(weight_changes.c.after).order_by(weight_changes.c.id.desc()).limit(1)
    if day is not None:
        query = query.where(weight_changes.c.changed_at < day_end(day))
    stored = conn.scalar(query) or DEFAULT_WEIGHTS
    return {part: stored[part] for part in PARTS}


def weight_history(conn: Connection) -> list[WeightChange]:
    """Newest first."""
    rows = conn.execute(select(weight_changes).order_by(weight_changes.c.id.desc())).mappings()
    return [WeightChange(**row) for row in rows]


def set_weights(db: Engine, chosen: Mapping[str, float], by: str) -> WeightChange | None:
    """Set some or all weights. None when they already had these values."""
    for part, weight in chosen.items():
        if part not in PARTS:
            raise NotFound(f"There is no weight '{part}'. The weights are {', '.join(PARTS)}.")
        if not LOWEST <= weight <= HIGHEST:
            raise FieldError(**{part: f"The weight of {part} must be from {LOWEST} to {HIGHEST}, not {weight}."})
    with db.begin() as conn:
        lock_transaction(conn, "weights")
        before = weights_on(conn)
        return _record(conn, before, {**before, **chosen}, "Set by an operator", by)


def retune(
    conn: Connection,
    taken_back: Sequence[Mapping[str, float]],
    result: tuple[Mapping[str, float], bool] | None,
    reason: str,
    by: str,
) -> tuple[WeightChange | None, dict[str, float]]:
    """Takes earlier moves back, then tunes by a score's parts and whether it paid off. Also returns that move."""
    lock_transaction(conn, "weights")
    before = weights_on(conn)
    base = _bounded({part: before[part] - sum(move[part] for move in taken_back) for part in PARTS})
    after = tuned(base, *result) if result else base
    return _record(conn, before, after, reason, by), {part: round(after[part] - base[part], 3) for part in PARTS}


def tuned(weights: Mapping[str, float], parts: Mapping[str, float], paid_off: bool) -> dict[str, float]:
    """A success moves weight to the parts that were high, a failure away from them."""
    average = fmean(parts.values())
    step = LARGEST_STEP if paid_off else -LARGEST_STEP
    return _bounded({part: weights[part] + step * (parts[part] - average) for part in PARTS})


def _written(weight: float) -> str:
    """A small step shows only in the third decimal."""
    return f"{weight:.3f}".removesuffix("0")


def _bounded(weights: Mapping[str, float]) -> dict[str, float]:
    return {part: round(min(max(weight, LOWEST), HIGHEST), 3) for part, weight in weights.items()}


def _record(
    conn: Connection, before: dict[str, float], after: dict[str, float], reason: str, by: str
) -> WeightChange | None:
    if after == before:
        return None
    request_analysis(conn, "changed weights")
    statement = insert(weight_changes).values(
        before=before, after=after, reason=reason, changed_by=by, changed_at=now()
    )
    return WeightChange(**conn.execute(statement.returning(weight_changes)).mappings().one())

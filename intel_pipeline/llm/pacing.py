"""The rate limit, and a rest for a model that keeps failing. Both hold over all processes."""

import time
from datetime import timedelta

from sqlalchemy import Engine, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.llm.providers import ProviderFailure
from intel_pipeline.llm.routes import Route
from intel_pipeline.store.tables.llm import llm_pacing

FAILURES_BEFORE_REST = 3
REST = timedelta(minutes=5)
SHORTEST_BACKOFF = timedelta(seconds=1)
LONGEST_WAIT = timedelta(minutes=1)

_NOW = func.clock_timestamp()  # The database's clock, which every machine shares.


def wait_for_turn(db: Engine, route: Route, requests_per_minute: float) -> bool:
    """Take the model's next free slot and sleep until it comes. False if the model rests or the wait is too long."""
    this_route = llm_pacing.c.route == str(route)
    with db.begin() as conn:
        conn.execute(insert(llm_pacing).values(route=str(route), next_call_at=_NOW).on_conflict_do_nothing())
        pace = conn.execute(select(llm_pacing).where(this_route).with_for_update()).one()
        now = conn.execute(select(_NOW)).scalar_one()
        slot = max(now, pace.next_call_at)
        if slot - now > LONGEST_WAIT or (pace.resting_until and pace.resting_until > now):
            return False
        next_slot = slot + timedelta(minutes=1 / requests_per_minute)
        conn.execute(update(llm_pacing).where(this_route).values(next_call_at=next_slot))
    time.sleep((slot - now).total_seconds())
    return True


def note_success(db: Engine, route: Route) -> None:
    with db.begin() as conn:
        failing = (llm_pacing.c.route == str(route)) & (llm_pacing.c.failures > 0)
        conn.execute(update(llm_pacing).where(failing).values(failures=0))


def note_failure(db: Engine, route: Route, failure: ProviderFailure) -> bool:
    """Slow the model down. True if it now rests, so that a long run does not wait on an outage call after call."""
    this_route = update(llm_pacing).where(llm_pacing.c.route == str(route))
    with db.begin() as conn:
        if failure.kind == "busy":
            asked_for = timedelta(seconds=min(failure.retry_after_seconds, REST.total_seconds()))
            resume_at = _NOW + max(asked_for, SHORTEST_BACKOFF)
            conn.execute(this_route.values(next_call_at=func.greatest(llm_pacing.c.next_call_at, resume_at)))
        counted = this_route.values(failures=llm_pacing.c.failures + 1).returning(llm_pacing.c.failures)
        failures = conn.execute(counted).scalar_one()
        rests = failure.kind == "denied" or failures >= FAILURES_BEFORE_REST
        if rests:
            conn.execute(this_route.values(resting_until=_NOW + REST))
    return rests

"""The time between requests to a host. It is kept in the database, so it holds across processes and machines."""

import time
from datetime import datetime, timedelta

from sqlalchemy import Engine, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.sources.fetching.deadline import Deadline
from intel_pipeline.sources.fetching.failures import OutOfTime, Throttled
from intel_pipeline.store.tables.sources import hosts

LONGEST_WAIT_SECONDS = 300  # A run that is asked for more ends, and a later one goes on.
LONGEST_HOLD_SECONDS = 24 * 3600


def wait_for_turn(db: Engine, host: str, delay_seconds: float, patient: bool, run: Deadline) -> None:
    """Return once a request may go. An impatient caller keeps the pace, but does not sit out a hold."""
    while True:
        with db.begin() as conn:
            conn.execute(insert(hosts).values(host=host).on_conflict_do_nothing())
            state = conn.execute(select(hosts).where(hosts.c.host == host).with_for_update()).one()
            now = conn.execute(select(func.clock_timestamp())).scalar_one()
            paced = state.asked_at + timedelta(seconds=delay_seconds) if state.asked_at else now
            held = state.held_until or now
            turn = max(paced, held)
            if turn <= now:
                conn.execute(update(hosts).where(hosts.c.host == host).values(asked_at=now))
                return
        seconds = (turn - now).total_seconds()
        if seconds > LONGEST_WAIT_SECONDS or (held > now and not patient):
            raise Throttled(host, turn)
        if seconds > run.remaining:
            raise OutOfTime(run.seconds)
        time.sleep(seconds)


def hold(db: Engine, host: str, seconds: float) -> datetime:
    """Keep every process away from the host for a while, and return until when."""
    until = func.clock_timestamp() + timedelta(seconds=min(max(seconds, 0), LONGEST_HOLD_SECONDS))
    held = update(hosts).where(hosts.c.host == host).values(held_until=func.greatest(hosts.c.held_until, until))
    with db.begin() as conn:
        return conn.execute(held.returning(hosts.c.held_until)).scalar_one()


def give_back_turn(db: Engine, host: str) -> None:
    """A connection that was never made put no load on the host."""
    with db.begin() as conn:
        conn.execute(update(hosts).where(hosts.c.host == host).values(asked_at=None))

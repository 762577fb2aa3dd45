"""The time between requests to a host or platform. It is in the database, so it holds across machines."""

import time
from datetime import datetime, timedelta

from sqlalchemy import Engine, func, select, text, update

from intel_pipeline import clock
from intel_pipeline.sources.fetching.deadline import Deadline
from intel_pipeline.sources.fetching.failures import OutOfTime, Throttled
from intel_pipeline.store.tables.sources import hosts

LONGEST_WAIT_SECONDS = 300  # A run that is asked for more ends, and a later one goes on.
LONGEST_HOLD_SECONDS = 24 * 3600

_TAKE_TURN = text(
    """INSERT INTO hosts (host, asked_at) VALUES (:host, clock_timestamp())
    ON CONFLICT (host) DO UPDATE SET asked_at = clock_timestamp()
    WHERE coalesce(greatest(hosts.asked_at + :delay, hosts.held_until) <= clock_timestamp(), true)"""
)


def wait_for_turn(db: Engine, host: str, delay_seconds: float, patient: bool, run: Deadline) -> None:
    """Return once a request may go. An impatient caller keeps the pace, but does not sit out a hold."""
    delay = timedelta(seconds=delay_seconds)
    while True:
        with db.begin() as conn:
            if conn.execute(_TAKE_TURN, {"host": host, "delay": delay}).rowcount:
                return
            state = conn.execute(select(hosts, func.clock_timestamp().label("now")).where(hosts.c.host == host)).one()
        held = state.held_until or state.now
        turn = max(state.asked_at + delay if state.asked_at else state.now, held, state.now)
        if held > state.now and not patient:
            raise Throttled(host, turn)
        sit_out(host, (turn - state.now).total_seconds(), run)


def sit_out(host: str, seconds: float, run: Deadline) -> None:
    if seconds > LONGEST_WAIT_SECONDS:
        raise Throttled(host, clock.now() + timedelta(seconds=min(seconds, LONGEST_HOLD_SECONDS)))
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

"""Takes one row of the ledger through a send.

The row says `sending` before the request leaves, and its sender holds a session lock until the answer is written.
So a `sending` row whose lock nobody holds belongs to a process that died in between.
"""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Engine, FromClause, Row, case, column, func, select, table, update

from intel_pipeline.notify.deadline import finish_within
from intel_pipeline.notify.outcomes import OutcomeUnknown, Payload, Receipt, Rejected, TryLater
from intel_pipeline.settings.delivery import DeliverySettings
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.deliveries import deliveries
from intel_pipeline.store.tables.outlets import webhooks

log = logging.getLogger(__name__)

LOCK_SPACE = 7301  # The first half of the advisory lock's key; the delivery's id is the second.
TRIES_AT_ONCE = 3
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 30
LATER = timedelta(minutes=10)
INTERRUPTED = "No answer has been recorded for this send."

_pg_locks = table("pg_locks", column("locktype"), column("classid"), column("objid"), column("database"))
_pg_database = table("pg_database", column("oid"), column("datname"))


def true_status(rows: FromClause = deliveries) -> ColumnElement[str]:
    """A row's status, with an interrupted send shown as unknown."""
    this_database = select(_pg_database.c.oid).where(_pg_database.c.datname == func.current_database())
    locked = select(_pg_locks.c.objid).where(
        _pg_locks.c.locktype == "advisory",
        _pg_locks.c.classid == LOCK_SPACE,
        _pg_locks.c.database == this_database.scalar_subquery(),
    )
    abandoned = (rows.c.status == "sending") & rows.c.id.not_in(locked)
    return case((abandoned, "unknown"), else_=rows.c.status)


def its_turn() -> ColumnElement[bool]:
    """A chart waits until its message is sent. A part waits until those before it have left, answered or not."""
    earlier, this = deliveries.alias(), deliveries.c
    is_first = earlier.c.id == this.after_id
    is_before = (earlier.c.after_id == this.after_id) & (earlier.c.channel == this.channel) & (earlier.c.id < this.id)
    holds_chart = (this.channel == "slack_chart") & is_first & (earlier.c.status != "sent")
    holds_part = (this.channel == "slack") & (is_first | is_before) & true_status(earlier).not_in(["sent", "unknown"])
    return ~select(earlier).where(holds_chart | holds_part).exists()


def attempt(db: Engine, delivery_id: int, allowed: Collection[str], by: str | None = None) -> None:
    """Send the row if its status is among `allowed`. Of two senders, the second finds it locked and leaves."""
    settings = settings_of(db)
    with db.connect().execution_options(isolation_level="AUTOCOMMIT") as conn, _lock(conn, delivery_id) as mine:
        if not mine:
            return
        this_row = update(deliveries).where(deliveries.c.id == delivery_id)
        conn.execute(this_row.where(deliveries.c.status == "sending").values(status="unknown"))
        for tries in range(TRIES_AT_ONCE):
            row = _claim(conn, delivery_id, ("failed",) if tries else allowed, by)
            if row is None:
                return
            outcome, pause_seconds = _transmit(conn, settings, row, FIRST_PAUSE_SECONDS * 2**tries)
            conn.execute(this_row.values(outcome))
            if pause_seconds > LONGEST_PAUSE_SECONDS or tries == TRIES_AT_ONCE - 1:
                break
            time.sleep(pause_seconds)
        if outcome["status"] != "sent":
            log.warning("Delivery %s is %s. %s", delivery_id, outcome["status"], outcome["error"])


@contextmanager
def _lock(conn: Connection, delivery_id: int) -> Iterator[bool]:
    mine = bool(conn.scalar(select(func.pg_try_advisory_lock(LOCK_SPACE, delivery_id))))
    try:
        yield mine
    finally:
        if mine:
            conn.execute(select(func.pg_advisory_unlock(LOCK_SPACE, delivery_id)))


def _claim(conn: Connection, delivery_id: int, allowed: Collection[str], by: str | None) -> Row | None:
    claim = update(deliveries).where(deliveries.c.id == delivery_id, deliveries.c.status.in_(allowed), its_turn())
    claim = claim.values(
        status="sending",
        attempts=deliveries.c.attempts + 1,
        error=INTERRUPTED,
        retry_at=None,
        resent_by=func.coalesce(by, deliveries.c.resent_by),
    )
    return conn.execute(claim.returning(deliveries)).first()


def _transmit(
    conn: Connection, settings: DeliverySettings, row: Row, usual_pause: float
) -> tuple[dict[str, Any], float]:
    """What to record, and the seconds until another try makes sense."""
    never = float("inf")
    payload = row.payload
    if row.after_id:
        payload = {**payload, "after": conn.scalar(select(deliveries.c.receipt).where(deliveries.c.id == row.after_id))}
    if row.channel == "webhook":  # Read now, so that the ledger holds no secret and a removed address gets nothing.
        its_own = select(webhooks).where(webhooks.c.startup_id == payload["startup_id"])
        payload = {**payload, "webhook": conn.execute(its_own).first()}
    transport = _transport(row.channel)
    try:
        receipt = finish_within(settings.send_timeout_seconds, lambda: transport(settings, payload))
    except TimeoutError:
        return {"status": "unknown", "error": f"No whole answer came in {settings.send_timeout_seconds} s."}, never
    except TryLater as error:
        pause = usual_pause if error.wait_seconds is None else min(error.wait_seconds, 86_400)
        retry_at = func.now() + max(LATER, timedelta(seconds=pause))
        return {"status": "failed", "error": str(error), "retry_at": retry_at}, pause
    except Rejected as error:
        return {"status": "failed", "error": str(error)}, never
    except OutcomeUnknown as error:
        return {"status": "unknown", "error": str(error)}, never
    except Exception as error:  # Only its type is kept: a library's message may quote a secret address.
        return {"status": "unknown", "error": f"The send ended unexpectedly ({type(error).__name__})."}, never
    return {"status": "sent", "error": None, "receipt": receipt, "sent_at": func.now()}, never


def _transport(channel: str) -> Callable[[DeliverySettings, Payload], Receipt]:
    from intel_pipeline.notify import linear, mail, slack, webhook

    return {
        "slack": slack.post_message,
        "slack_chart": slack.upload_chart,
        "linear": linear.create_issue,
        "email": mail.send_mail,
        "webhook": webhook.post_event,
    }[channel]

"""Named locks that hold across processes and machines, and end with their holder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import DBAPIError


def lock_transaction(conn: Connection, name: str) -> None:
    """Wait for the lock, and keep it until the transaction ends."""
    conn.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


@contextmanager
def advisory_lock(db: Engine, name: str) -> Iterator[None]:
    """Wait for the lock, and keep it, with one connection and no open transaction, for the block."""
    with db.connect().execution_options(isolation_level="AUTOCOMMIT") as conn:
        key = func.hashtextextended(name, 0)
        try:
            conn.execute(select(func.pg_advisory_lock(key)))
            yield
        except BaseException:
            # Closing the session frees the lock, and cannot fail if the server has gone meanwhile.
            conn.invalidate()
            raise
        with suppress(DBAPIError):  # The session has ended, and the lock with it.
            conn.execute(select(func.pg_advisory_unlock(key)))

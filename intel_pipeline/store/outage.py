"""Recognises a database that went away, however many libraries have wrapped the error."""

import psycopg2
from sqlalchemy.exc import DBAPIError, OperationalError

_OF_ONE_TRANSACTION = ("40", "54")  # SQLSTATE classes: a deadlock, and a value past one of the server's limits.


def is_outage(error: Exception) -> bool:
    """Whether the database would fail any other work too."""
    return isinstance(error, OperationalError) and str(getattr(error.orig, "pgcode", ""))[:2] not in _OF_ONE_TRANSACTION


def explain_outage(error: BaseException) -> str | None:
    """One line, if the database's failure is what led to this error."""
    reason, seen = None, set()
    link: BaseException | None = error
    while link and id(link) not in seen:
        seen.add(id(link))
        cause = link.orig if isinstance(link, DBAPIError) else link
        is_lost = isinstance(link, DBAPIError) and link.connection_invalidated
        if is_lost or isinstance(cause, psycopg2.OperationalError | psycopg2.InterfaceError):
            reason = str(cause).strip().partition("\n")[0]  # The last link is what happened first.
        link = link.__cause__ or link.__context__
    if reason is None:
        return None
    return f"The database failed: {reason}. Nothing was half stored: run it again."

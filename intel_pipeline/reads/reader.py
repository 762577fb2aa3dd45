"""Whom a read is for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reader:
    sees_internal: bool  # Internal signals, every startup, and what we note about vendors.
    startup_id: str | None = None  # A founder's.


STAFF = Reader(sees_internal=True)
PUBLIC = Reader(sees_internal=False)

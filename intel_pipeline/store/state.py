"""Reads and writes the small facts that an installation remembers."""

from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.store.tables.home import home_state


def get_state(conn: Connection, key: str, default: Any = None) -> Any:
    value = conn.scalar(select(home_state.c.value).where(home_state.c.key == key))
    return default if value is None else value


def set_state(conn: Connection, key: str, value: Any) -> None:
    statement = insert(home_state).values(key=key, value=value)
    conn.execute(statement.on_conflict_do_update(index_elements=["key"], set_={"value": value}))

"""Keeps the database's schema and the code in step."""

from sqlalchemy import Engine, text

from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables import all_tables


def require_current_schema(db: Engine) -> None:
    with db.begin() as conn:
        lock_transaction(conn, "schema")
        conn.execute(text("CREATE EXTENSION IF NOT EXISTS vector"))
        all_tables().create_all(conn)

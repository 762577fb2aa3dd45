"""Keeps the database's schema and the code in step."""

from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

from intel_pipeline.errors import UserError
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import rebuild_readings

MIGRATIONS = Path(__file__).with_name("migrations")


def revisions() -> list[str]:
    """Oldest first. Each file's name starts with its revision, which spares every command importing Alembic."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(conn: Connection) -> str | None:
    has_versions = inspect(conn).has_table("alembic_version")
    return conn.scalar(text("SELECT version_num FROM alembic_version")) if has_versions else None


def require_current_schema(db: Engine) -> None:
    """An empty database gets the schema. One that holds data is never changed unasked."""
    with db.connect() as conn:
        found = stored_revision(conn)
    if found is None:
        migrate(db)
    elif found != revisions()[-1]:
        require_known(found)
        raise UserError(
            f"The database is behind the code (revision {found}, not {revisions()[-1]}). "
            "Run `intel backup FILE`, then `intel migrate`."
        )


def require_known(revision: str | None) -> None:
    if revision and revision not in revisions():
        raise UserError(
            f"The database is ahead of the code (revision {revision}; this version knows {revisions()[-1]}). "
            "Install the newer version, or restore a backup from before the upgrade."
        )


def migrate(db: Engine) -> str | None:
    """Apply missing migrations and read all signals anew, in one transaction. Returns the revision that was there."""
    from alembic import command
    from alembic.config import Config

    with db.begin() as conn:
        lock_transaction(conn, "schema")
        found = stored_revision(conn)
        require_known(found)
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
        if found not in (None, revisions()[-1]):
            conn.execute(text("ANALYZE"))
            rebuild_readings(conn)
    return found

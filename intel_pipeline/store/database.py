"""Opens this home's database: the private local server's, or the one that INTEL_DATABASE_URL names."""

import json
from functools import cache, partial

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, make_url, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, OperationalError, ProgrammingError

from intel_pipeline.errors import Unstorable, UserError
from intel_pipeline.settings import Settings
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.store.local_server import LocalServer
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.schema import require_current_schema

_LOCAL_DATABASE = "intel"


def database_url(settings: CoreSettings) -> URL:
    if settings.database_url:
        return _parse(settings.database_url.get_secret_value(), "INTEL_DATABASE_URL")
    return LocalServer(settings).url(_LOCAL_DATABASE)


def dagster_database_url(settings: CoreSettings) -> URL:
    if configured := settings.dagster_database_url:
        return _parse(configured.get_secret_value(), "INTEL_DAGSTER_DATABASE_URL")
    url = database_url(settings)
    return url.set(database=f"{url.database}_dagster")


def open_database(settings: Settings) -> Engine:
    """The shared engine, on a running server and a schema that matches the code. It carries the settings."""
    _start_local_server(settings)
    return _checked_engine(database_url(settings)).execution_options(settings=settings)


def settings_of(handle: Engine | Connection) -> Settings:
    """The settings that this database was opened with."""
    settings: Settings = handle.get_execution_options()["settings"]
    return settings


def open_unchecked(settings: Settings) -> Engine:
    """An engine on whatever schema is there, for migrating, backing up and restoring."""
    _start_local_server(settings)
    create_database(database_url(settings))
    return _engine(database_url(settings)).execution_options(settings=settings)


def create_database(url: URL) -> None:
    """Create the database if the server lacks it."""
    database = create_engine(url, poolclass=NullPool, connect_args={"connect_timeout": 10})
    try:
        database.connect().close()
    except OperationalError as error:
        try:  # A failed connection has no code, so the server is asked whether the database is missing.
            _create_missing(url)
            database.connect().close()
        except OperationalError:
            raise UserError(f"Cannot reach the database: {str(error.orig).strip().splitlines()[0]}") from None


def _create_missing(url: URL) -> None:
    server = create_engine(url.set(database="postgres"), poolclass=NullPool, connect_args={"connect_timeout": 10})
    with server.begin() as guard, server.connect().execution_options(isolation_level="AUTOCOMMIT") as conn:
        lock_transaction(guard, "create database")
        if conn.scalar(text("SELECT 1 FROM pg_database WHERE datname = :name"), {"name": url.database}):
            return
        try:
            conn.exec_driver_sql(f"CREATE DATABASE {conn.dialect.identifier_preparer.quote(str(url.database))}")
        except ProgrammingError:
            raise UserError(f"Database {url.database} is missing, and {url.username} may not create it.") from None


def _start_local_server(settings: CoreSettings) -> None:
    if settings.database_url is None:
        LocalServer(settings).start()


@cache
def _checked_engine(url: URL) -> Engine:
    create_database(url)
    engine = _engine(url)
    require_current_schema(engine)
    return engine


def _engine(url: URL) -> Engine:
    return create_engine(
        url,
        pool_pre_ping=True,
        pool_size=34,  # Opened as needed. Collection's threads would otherwise connect anew for each query.
        max_overflow=10,
        hide_parameters=True,  # They may hold text that is not yet redacted.
        json_serializer=partial(json.dumps, default=str),
        connect_args={"options": "-c timezone=UTC", "connect_timeout": 10},
    )


@event.listens_for(Engine, "handle_error")
def _name_refused_value(context: ExceptionContext) -> None:
    """The driver refuses a NUL with a bare ValueError."""
    if type(context.original_exception) is ValueError:
        raise Unstorable(str(context.original_exception))


def _parse(value: str, variable: str) -> URL:
    try:
        url = make_url(value)
    except (ArgumentError, ValueError):
        url = None
    if url is None or not url.drivername.startswith("postgres") or not url.database:
        raise UserError(f"{variable} must look like postgresql://user:password@host:5432/name.")
    return url.set(drivername="postgresql+psycopg2")

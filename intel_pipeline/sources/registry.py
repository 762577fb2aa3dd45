"""The source registry: what is collected, from where and how often."""

import re
from dataclasses import asdict, fields, replace
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection, Row, Select, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.errors import FieldError, NotFound, UserError, about
from intel_pipeline.records import Source, SourceStatus
from intel_pipeline.sources.connectors import Imported, connector_classes, connector_for, declared_by, is_fetched
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.sources import sources

FILE_CONNECTOR = Imported.name
SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")
KEY_PARAMETERS = {"api_key", "apikey", "token", "access_token", "$$app_token"}
WHOLE_NUMBER_OPTIONS = ("lookback_days", "first_lookback_days", "page_size")


def find_source(conn: Connection, slug: str) -> Source | None:
    row = conn.execute(select(sources).where(sources.c.slug == slug)).first() if SLUG.fullmatch(slug) else None
    return _to_source(conn, row) if row else None


def get_source(conn: Connection, slug: str) -> Source:
    source = find_source(conn, slug)
    if source is None:
        raise NotFound(f"There is no source {slug!r}. `intel sources list` shows them all.")
    return source


def list_sources(conn: Connection, status: str | None = None) -> list[Source]:
    found = [_to_source(conn, row) for row in conn.execute(_by_priority())]
    return [source for source in found if status in (None, source.status)]


def count_removed(conn: Connection) -> int:
    return conn.execute(select(func.count()).where(sources.c.status == "removed")).scalar_one()


def add_source(conn: Connection, source: Source) -> Source:
    """A removed source comes back under its slug, with these settings and the records that it had."""
    if add_if_new(conn, source):
        return source
    stored = get_source(conn, source.slug)
    if stored.status != "removed":
        raise FieldError(slug=f"The source {source.slug!r} exists already. Choose another slug.")
    if (stored.connector, stored.side) != (source.connector, source.side):
        raise FieldError(slug=f"The records of a removed {stored.connector} source keep this slug. Choose another.")
    update_source(conn, source.slug, **{name: value for name, value in vars(source).items() if name != "slug"})
    set_status(conn, source.slug, source.status, source.status_reason)
    return source


def add_if_new(conn: Connection, source: Source) -> bool:
    validate(source)
    statement = insert(sources).values(_to_row(source)).on_conflict_do_nothing().returning(sources.c.slug)
    return conn.scalar(statement) is not None


def add_valid_sources(conn: Connection, new: list[Source]) -> int:
    """Adds, in batches, sources that have passed `validate`. Returns how many were new."""
    statement = insert(sources).on_conflict_do_nothing().returning(sources.c.slug)
    return len(conn.execute(statement, [_to_row(source) for source in new]).all()) if new else 0


def update_source(conn: Connection, slug: str, **changes: Any) -> Source:
    changed = replace(get_source(conn, slug), **changes)
    validate(changed)
    values = {name: value for name, value in _to_row(changed).items() if name in changes}
    if values:
        conn.execute(update(sources).where(sources.c.slug == slug).values(values))
    return changed


def set_status(conn: Connection, slug: str, status: SourceStatus, reason: str | None = None) -> None:
    """Making a source active also ends its back-off."""
    get_source(conn, slug)
    values: dict[str, Any] = {"status": status, "status_reason": reason}
    if status == "active":
        values |= {"retry_at": None, "failures": 0, "failing_since": None}
    conn.execute(update(sources).where(sources.c.slug == slug).values(values))


def due_sources(conn: Connection, now: datetime) -> list[Source]:
    """Active sources whose turn has come and that are not backing off, highest priority first."""
    rested = sources.c.retry_at.is_(None) | (sources.c.retry_at <= now)
    rows = conn.execute(_by_priority().where(rested))
    due = [_to_source(conn, row) for row in rows if _is_due(row, now)]
    return [source for source in due if source.status == "active" and is_fetched(source)]


def validate(source: Source) -> None:
    if not SLUG.fullmatch(source.slug):
        raise FieldError(
            slug=f"{source.slug!r} cannot be a slug. Use up to 80 lower-case letters, digits, '-' and '_'."
        )
    if declared_by(source).fetches:
        with about("options" if source.connector in connector_classes() else "connector"):
            connector_for(source)
    try:
        _SOURCE.validate_python(asdict(source))
        ZoneInfo(source.timezone)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        raise FieldError(**{name: f"The source's {name} is wrong. {problem['msg']}."}) from None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise FieldError(timezone=f"{source.timezone!r} is not a time zone. Use a name like America/Chicago.") from None
    if source.url:
        with about("url"):
            _check_url(source.url)
    with about("options"):
        _check_options(source.config)


def _check_url(url: str) -> None:
    # The address is left out of these messages: it may hold a key.
    try:
        parts = urlsplit(url)
        well_formed = bool(parts.scheme and parts.hostname) and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed:
        raise UserError("The URL must be a full address, such as https://example.gov/bids.")
    if parts.password or KEY_PARAMETERS & {name.lower() for name, _ in parse_qsl(parts.query)}:
        raise UserError("The URL holds a key or password, and URLs are stored. Put the key in its INTEL_* setting.")


def _check_options(config: dict[str, Any]) -> None:
    for name in WHOLE_NUMBER_OPTIONS:
        least = 1 if name == "page_size" else 0
        value = config.get(name, least)
        if not isinstance(value, int) or not least <= value <= 50_000:
            raise UserError(f"The option {name} must be a whole number from {least} to 50,000.")
    delay = config.get("delay_seconds", 0)
    if not isinstance(delay, int | float) or not 0 <= delay <= 300:
        raise UserError("The option delay_seconds must be a number from 0 to 300.")


def _is_due(row: Row, now: datetime) -> bool:
    if row.collected_until is None:
        return True
    # Whole hours and days, so that a run which starts a little late does not push the next one back.
    unit = timedelta(hours=1) if row.frequency == "hourly" else timedelta(days=1)
    passed = now.timestamp() // unit.total_seconds() - row.collected_until.timestamp() // unit.total_seconds()
    return bool(passed >= (7 if row.frequency == "weekly" else 1))


def _by_priority() -> Select:
    return select(sources).order_by(sources.c.priority.desc(), sources.c.slug)


def _to_source(conn: Connection, row: Row) -> Source:
    stored = Source(*(getattr(row, field.name) for field in fields(Source)))
    source = replace(stored, keywords=tuple(row.keywords))
    waiting = source.status == "needs_credentials" and source.connector in connector_classes()
    if waiting and connector_for(source).using(settings_of(conn)).has_keys():
        return replace(source, status="active", status_reason=None)
    return source


def _to_row(source: Source) -> dict[str, Any]:
    return asdict(source) | {"keywords": list(source.keywords)}


_SOURCE = TypeAdapter(Source)

"""One row a signal, from its stored readings: as it stands now, or as it stood on a day."""

from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Date, FromClause, Select, Subquery, case, cast, func, or_, select

from intel_pipeline.store.tables.facts import VERSION, facts
from intel_pipeline.store.tables.readings import readings
from intel_pipeline.store.tables.signals import buyers, notice_versions


def local_day(instant: ColumnElement[Any], versions: FromClause = facts) -> ColumnElement[date]:
    """The day of `instant` for the version's buyer."""
    return cast(func.timezone(versions.c.timezone, instant), Date)


def known_on(table: FromClause, day: date) -> ColumnElement[bool]:
    """The readings or daily counts that held at the end of each buyer's `day`."""
    return (table.c.known_from <= day) & or_(table.c.known_until.is_(None), table.c.known_until > day)


def current_signals() -> Subquery:
    """Label columns are null until a version is categorised."""
    return signals_as_of(date.max)


def signals_as_of(day: date) -> Subquery:
    """From what was published by the end of each buyer's `day`, and undated history."""
    stage = case((readings.c.awarded_on <= day, "awarded"), else_=readings.c.stage)
    return _readings(stage=stage).where(known_on(readings, day)).subquery("signal")


def is_public(signal: FromClause) -> ColumnElement[bool]:
    """What governments themselves published. Notes never merge into it, and vendors' pages show whom we watch."""
    return signal.c.side == "demand"


def visible_signals(sees_internal: bool, day: date = date.max) -> Subquery:
    """All signals for our own staff, and public records for anyone else."""
    signal = signals_as_of(day)
    return signal if sees_internal else select(signal).where(is_public(signal)).subquery("signal")


def signal_history() -> Subquery:
    """Every reading of every signal. A register's row counts from its snapshot, which may show an end moved since."""
    snapshot = case((readings.c.signal_type == "award", local_day(notice_versions.c.stamped_at)))
    return _readings(known_from=func.greatest(readings.c.known_from, snapshot)).subquery("signal")


def _readings(**changed: ColumnElement[Any]) -> Select:
    """What a reading does not hold comes from the version that speaks. PostgreSQL skips the joins that are not used."""
    reading, described = readings.c, notice_versions.alias("described")
    columns = {column.name: column for column in (*VERSION, *reading) if column.name not in ("words", "stated")}
    columns |= {"text": described.c.text, "buyer_name": buyers.c.name, "version_on": facts.c.published_on}
    rows = (
        readings.outerjoin(notice_versions, notice_versions.c.id == reading.version_id)
        .outerjoin(facts, facts.c.version_id == reading.version_id)
        .outerjoin(described, described.c.id == reading.text_version_id)
        .outerjoin(buyers, buyers.c.id == reading.buyer_id)
    )
    shown = (column.label(name) for name, column in (columns | changed).items())
    return select(*shown).select_from(rows)

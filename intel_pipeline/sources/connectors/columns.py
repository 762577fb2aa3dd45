"""Reads a row of a data set whose columns differ from one publisher to the next."""

from functools import lru_cache

from intel_pipeline.records import Source
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.reading import dig, text
from intel_pipeline.sources.importing.headers import NAMES, key


def mapped_fields(source: Source) -> dict[str, str]:
    return dict(source.config.get("fields", {}))


def pick(row: Row, field: str, mapped: dict[str, str]) -> str | None:
    """From the mapped column, else from the one with the most usual name. A field mapped to "" is not read."""
    column = mapped[field] if field in mapped else _usual_column(field, tuple(row), frozenset(mapped.values()))
    value = row.get(column or "")
    return text(dig(value, "url") if isinstance(value, dict) else value)


@lru_cache(maxsize=4096)
def _usual_column(field: str, columns: tuple[str, ...], taken: frozenset[str]) -> str | None:
    by_key = {key(column): column for column in columns if column not in taken and not column.startswith(":")}
    return next((by_key[name] for name in NAMES[field] if name in by_key), None)

"""The options that say how a source is read, and which stored version of its rules they are."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from intel_pipeline.records import Source
from intel_pipeline.sources import reshaping
from intel_pipeline.sources.connectors import listing
from intel_pipeline.store.tables.health import rule_versions

RULE_OPTIONS = frozenset({*listing.RULE_OPTIONS, reshaping.OPTION})


def options_of(source: Source) -> dict[str, Any]:
    return {name: value for name, value in source.config.items() if name in RULE_OPTIONS}


def with_options(source: Source, options: dict[str, Any]) -> Source:
    others = {name: value for name, value in source.config.items() if name not in RULE_OPTIONS}
    return replace(source, config=others | options)


def version_of(conn: Connection, source: Source) -> int | None:
    """None for rules that a person typed. It may be a withdrawn one, where a collection outlasts a rollback."""
    if not (options := options_of(source)):
        return None
    rules = rule_versions.c
    same = select(rules.version).where(rules.source == source.slug, rules.options == options)
    return conn.scalar(same.order_by(rules.withdrawn_at.is_not(None), rules.version.desc()).limit(1))

"""Swaps a source's rules, keeps every version, and reads the stored pages again."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from sqlalchemy import Connection, Engine, func, insert, select

from intel_pipeline import clock
from intel_pipeline.categorize.taxonomy import product_names
from intel_pipeline.errors import UserError
from intel_pipeline.healing import queries
from intel_pipeline.healing.pages import broken_since, known_ids, mark_repaired
from intel_pipeline.records import Source
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources import reshaping
from intel_pipeline.sources.connectors import declared_by, listing
from intel_pipeline.sources.registry import get_source, set_status, update_source
from intel_pipeline.sources.staging import restage_saved
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.health import rule_versions
from intel_pipeline.store.tables.sources import fetches

RULE_OPTIONS = frozenset({*listing.RULE_OPTIONS, reshaping.OPTION})


@dataclass(frozen=True)
class NewRules:
    options: dict[str, Any]
    origin: str
    created_by: str
    confidence: float | None = None
    sample: list[dict[str, Any]] = field(default_factory=list)


def repair(db: Engine, slug: str, rules: NewRules) -> tuple[int, list[date]]:
    """Put new rules live, and return their version and the days whose stored pages now gave records."""
    with db.begin() as conn:
        first_day = broken_since(conn, slug)
        version = install(conn, slug, rules)
        if get_source(conn, slug).status in ("active", "disabled"):
            set_status(conn, slug, "active")
    days = restage_saved(db, slug, first_day, clock.today())
    for day in days:
        normalize_staged(db, slug, day, product_names(settings_of(db)))
    with db.begin() as conn:
        mark_repaired(conn, slug, days)
    return version, days


def install(conn: Connection, slug: str, rules: NewRules) -> int:
    lock_transaction(conn, f"rules:{slug}")
    source = get_source(conn, slug)
    versions = queries.rule_versions(conn, slug)
    present = options_of(source)
    if (versions[0].options != present) if versions else (present or not declared_by(source).learns_selectors):
        _add_version(conn, slug, NewRules(present, "as configured", "operator"))
    changed = with_options(source, rules.options)
    if declared_by(source).learns_selectors:
        changed.config[listing.KNOWN_IDS] = known_ids(conn, source, changed)
    update_source(conn, slug, config=changed.config)
    return _add_version(conn, slug, rules)


def roll_back(conn: Connection, slug: str, version: int | None, by: str) -> int:
    """The old rules become the newest version, so that a rollback can be undone too."""
    get_source(conn, slug)
    earlier = queries.rule_versions(conn, slug)[1:]
    target = next((one for one in earlier if version in (None, one.version)), None)
    if target is None:
        choices = ", ".join(str(one.version) for one in earlier)
        raise UserError(f"Earlier versions of {slug}: {choices}." if choices else f"{slug} has no earlier rules.")
    install(conn, slug, NewRules(target.options, f"rollback to {target.version}", by, target.confidence, target.sample))
    return target.version


def was_rolled_back(conn: Connection, slug: str, options: dict[str, Any]) -> bool:
    """Whether a person has just taken these very rules out."""
    versions = queries.rule_versions(conn, slug)
    return len(versions) > 1 and versions[0].origin.startswith("rollback") and versions[1].options == options


def options_of(source: Source) -> dict[str, Any]:
    return {name: value for name, value in source.config.items() if name in RULE_OPTIONS}


def with_options(source: Source, options: dict[str, Any]) -> Source:
    others = {name: value for name, value in source.config.items() if name not in RULE_OPTIONS}
    return replace(source, config=others | options)


def _add_version(conn: Connection, slug: str, rules: NewRules) -> int:
    latest = select(func.coalesce(func.max(rule_versions.c.version), 0)).where(rule_versions.c.source == slug)
    version = conn.execute(latest).scalar_one() + 1
    newest_page = conn.scalar(select(func.max(fetches.c.id)).where(fetches.c.source == slug))
    conn.execute(insert(rule_versions).values(source=slug, version=version, fetch_id=newest_page, **vars(rules)))
    return int(version)

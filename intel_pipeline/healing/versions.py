"""Swaps a source's rules, keeps every version, and reads the stored pages again."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from sqlalchemy import Connection, Engine, delete, func, insert, select

from intel_pipeline import clock
from intel_pipeline.categorize.taxonomy import product_names
from intel_pipeline.extraction.learner import LearnedRules
from intel_pipeline.healing import events, queries
from intel_pipeline.healing.pages import broken_since, known_ids, mark_repaired
from intel_pipeline.healing.reading import can_learn
from intel_pipeline.signals.redact import redact
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.connectors import declared_by, listing
from intel_pipeline.sources.registry import get_source, set_status, update_source
from intel_pipeline.sources.rule_options import options_of, with_options
from intel_pipeline.sources.staging import restage_saved
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.health import rule_versions
from intel_pipeline.store.tables.review import review_items
from intel_pipeline.store.tables.sources import fetches

LEARNED = "learned"


@dataclass(frozen=True)
class NewRules:
    options: dict[str, Any]
    origin: str
    created_by: str
    confidence: float | None = None
    sample: list[dict[str, Any]] = field(default_factory=list)
    standing: Literal["trusted", "probation"] = "trusted"


def learned_rules(learned: LearnedRules, by: str) -> NewRules:
    """The rules that the gate is sure of, or those that it asks about."""
    rules = learned.rules or learned.proposal
    assert rules is not None
    sample = [one.to_json() | {"title": redact(one.title)} for one in learned.sample or learned.records]
    return NewRules({"rules": rules.to_json()}, LEARNED, by, round(learned.confidence, 2), sample, "probation")


def repair(db: Engine, slug: str, rules: NewRules) -> tuple[int, list[date]]:
    """Put new rules live, and return their version and the days whose stored pages now gave records."""
    with db.begin() as conn:
        first_day = broken_since(conn, slug)
        version = install(conn, slug, rules)
        detail = f"It has new rules (version {version}, {rules.origin} by {rules.created_by})."
        events.record(conn, slug, "repaired", detail, version, rules.sample)
        if get_source(conn, slug).status in ("active", "disabled"):
            set_status(conn, slug, "active")
    return version, read_again(db, slug, first_day, held_back_too=True)


def read_again(db: Engine, slug: str, first_day: date, held_back_too: bool = False) -> list[date]:
    """Reads the saved pages from that day on with the live rules, and returns the days that gave records."""
    days = restage_saved(db, slug, first_day, clock.today(), held_back_too)
    for day in days:
        normalize_staged(db, slug, day, product_names(settings_of(db)))
    with db.begin() as conn:
        mark_repaired(conn, slug, days)
    return days


def install(conn: Connection, slug: str, rules: NewRules) -> int:
    """It settles what review still asks about the source's rules."""
    keep_typed_rules(conn, slug)
    put_live(conn, slug, rules.options)
    item = review_items.c
    is_asked = (item.kind == "rule") & (item.status == "open") & (item.payload["source"].astext == slug)
    conn.execute(delete(review_items).where(is_asked))
    return _add_version(conn, slug, rules)


def keep_typed_rules(conn: Connection, slug: str) -> None:
    """Locks the source's rules. Those that a person configured become a version, so that they can be returned to."""
    lock_transaction(conn, f"rules:{slug}")
    source, live = get_source(conn, slug), live_version(conn, slug)
    present = options_of(source)
    if (live.options != present) if live else (present or not declared_by(source).learns_selectors):
        _add_version(conn, slug, NewRules(present, "as configured", "operator"))


def put_live(conn: Connection, slug: str, options: dict[str, Any]) -> None:
    source = get_source(conn, slug)
    changed = with_options(source, options)
    if can_learn(source):
        changed.config[listing.KNOWN_IDS] = known_ids(conn, source, changed)
    update_source(conn, slug, config=changed.config)


def live_version(conn: Connection, slug: str) -> queries.RuleVersion | None:
    return next((one for one in queries.rule_versions(conn, slug) if not one.withdrawn_at), None)


def _add_version(conn: Connection, slug: str, rules: NewRules) -> int:
    latest = select(func.coalesce(func.max(rule_versions.c.version), 0)).where(rule_versions.c.source == slug)
    version = conn.execute(latest).scalar_one() + 1
    newest_page = conn.scalar(select(func.max(fetches.c.id)).where(fetches.c.source == slug))
    row = {"source": slug, "version": version, "fetch_id": newest_page, "created_at": clock.now()}
    conn.execute(insert(rule_versions).values(**row, **vars(rules)))
    return int(version)

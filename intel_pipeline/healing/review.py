"""Asks a person about rules that the gate is not sure of, and carries out an approval."""

from sqlalchemy import ColumnElement, Connection, Engine, delete, func, select

from intel_pipeline.extraction.learner import LearnedRules
from intel_pipeline.healing import queries
from intel_pipeline.healing.versions import NewRules, learned_rules, repair
from intel_pipeline.records import Source
from intel_pipeline.review.queue import ReviewItem, propose
from intel_pipeline.sources.hashing import digest
from intel_pipeline.store.tables.review import review_items

PRIORITY = 0.9  # The source collects nothing meanwhile.

_item = review_items.c


def ask_about_rules(
    conn: Connection, source: Source, learned: LearnedRules, doubt: str | None = None, fetch_id: int | None = None
) -> int | None:
    """A source has one open question. Returns its id, or None if a person has rejected these rules or their records."""
    rules = learned_rules(learned, "review")
    if rejected_by(conn, source.slug, rules):
        return None
    # An approval is spent once its rules have been a version, so the same rules can be asked about again.
    key = f"{source.slug}:{len(queries.rule_versions(conn, source.slug))}:{digest(rules.options)[:16]}"
    conn.execute(delete(review_items).where(_is_about(source.slug), _item.status == "open", _item.key != key))
    evidence = {
        "doubt": doubt or learned.refusal,
        "sample": [f"{one['title']} ({one['date']})" if one["date"] else one["title"] for one in rules.sample],
        "confidence": rules.confidence,
        "url": source.url,
        "approve": "installs these rules and reads the saved pages",
        "reject": "stores nothing, and these rules do not come back",
    }
    payload = {"source": source.slug, "options": rules.options, "sample": rules.sample, "fetch_id": fetch_id}
    title = f"Are these the records of {source.name or source.slug}?"
    return propose(conn, "rule", key, title, evidence, payload, PRIORITY)


def rejected_by(conn: Connection, slug: str, rules: NewRules) -> str | None:
    """Who rejected these rules, or others that read mostly the same records."""
    titles = {one["title"] for one in rules.sample}
    rejected = select(_item.payload, _item.decided_by).where(_is_about(slug), _item.status == "rejected")
    for payload, by in conn.execute(rejected):
        shared = titles & {one["title"] for one in payload.get("sample", ())}
        if payload["options"] == rules.options or 2 * len(shared) > len(titles):
            return str(by)
    return None


def open_question(conn: Connection, slug: str) -> int | None:
    return conn.scalar(select(func.max(_item.id)).where(_is_about(slug), _item.status == "open"))


def was_asked_about(conn: Connection, slug: str) -> bool:
    return conn.scalar(select(_item.id).where(_is_about(slug)).limit(1)) is not None


def _is_about(slug: str) -> ColumnElement[bool]:
    return (_item.kind == "rule") & (_item.payload["source"].astext == slug)


def approve_rule(db: Engine, item: ReviewItem) -> None:
    """Selectors, which come with their sample, start on probation. A field mapping does not."""
    slug, options, by = item.payload["source"], item.payload["options"], item.decided_by or "review"
    if "sample" in item.payload:
        rules = NewRules(options, "approved", by, item.evidence["confidence"], item.payload["sample"], "probation")
    else:
        rules = NewRules(options, "approved mapping", by)
    repair(db, slug, rules)

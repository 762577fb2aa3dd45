"""The categorising stage: derives stale facts again, and labels the versions that need a label."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlalchemy import CompoundSelect, Connection, Engine, and_, func, or_, select, union

from intel_pipeline.categorize.doubts import refresh_review
from intel_pipeline.categorize.embeddings import drop_other_models
from intel_pipeline.categorize.labelling import Label, Labeller, current_basis
from intel_pipeline.categorize.learned import latest_corrections
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.logs import progress
from intel_pipeline.signals.rederive import derive_stale, is_stale
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.labels import corrections, labels
from intel_pipeline.store.tables.signals import STANDS, notice_versions, notices

BATCH_SIZE = 500
PREVIEW_ROWS = 10


@dataclass
class LabelResult:
    derived: int = 0  # Versions whose facts were stale.
    labelled: int = 0
    relevant: int = 0
    unfit: int = 0
    embedded: int = 0  # Texts that the embedding model had to read.
    reused: int = 0  # Versions whose text had been embedded before.
    asked_llm: int = 0
    preview: list[dict[str, Any]] = field(default_factory=list)


def label_pending(db: Engine, first_day: date, last_day: date) -> LabelResult:
    """Labels the new versions collected on those days, and renews the stale facts and labels of any day."""
    new = select(notice_versions.c.id).outerjoin(labels).where(labels.c.version_id.is_(None), STANDS)
    # Two runs at once would only do the same work twice, and pay for it twice.
    with advisory_lock(db, "categorize"):
        derived = derive_stale(db)
        with db.connect() as conn:
            pending = conn.scalars(new.where(notice_versions.c.day.between(first_day, last_day))).all()
            outdated = conn.scalars(_outdated(conn)).all()
        result = relabel(db, [*pending, *outdated])
        result.derived = derived
        if outdated:
            with db.begin() as conn:
                drop_other_models(conn)
    return result


def days_with_unlabelled(conn: Connection) -> dict[date, int]:
    """Each day that waits for labels, with its newest waiting version. What is stale counts for its last day."""
    version = notice_versions.c
    by_day = select(version.day, func.max(version.id)).group_by(version.day).order_by(version.day.desc())
    stale = select(facts.c.version_id).where(is_stale(conn))
    outdated = by_day.where(version.id.in_(union(*_outdated(conn).selects, stale))).limit(1)
    new = by_day.outerjoin(labels).where(labels.c.version_id.is_(None), STANDS)
    return dict([*conn.execute(outdated), *conn.execute(new)])


def relabel(db: Engine, version_ids: Collection[int]) -> LabelResult:
    """Labels these versions with the live classifier, whatever labels they have. Corrections hold."""
    result, labeller, batch = LabelResult(), Labeller(db), []
    ordered = sorted(set(version_ids))
    for version_id in progress(ordered, "Categorising", len(ordered)):
        batch.append(version_id)
        if len(batch) == BATCH_SIZE or version_id == ordered[-1]:
            _count(result, labeller.label(batch))
            batch = []
    result.embedded = labeller.embedded
    result.reused = max(result.labelled - result.embedded, 0)
    with db.begin() as conn:
        refresh_review(conn)
    return result


def _outdated(conn: Connection) -> CompoundSelect:
    """Labels made on another basis, and those that a merge or unmerge has put at odds with a correction."""
    basis = current_basis(conn)
    # Two ranges can use the index, which "not equal" cannot.
    on_other_basis = select(labels.c.version_id).where(or_(labels.c.basis < basis, labels.c.basis > basis))
    latest = latest_corrections().subquery()
    by_signal = select(labels.c.version_id).select_from(labels.join(notice_versions).join(notices))
    slugs = [category.slug for category in load_taxonomy(conn)]
    disagrees = or_(
        labels.c.method != "correction",
        labels.c.relevant != latest.c.category.is_not(None),
        and_(latest.c.category.in_(slugs), labels.c.categories[1] != latest.c.category),
    )
    overruled = by_signal.join(latest, latest.c.signal_id == notices.c.signal_id).where(disagrees)
    corrected_signals = select(notices.c.signal_id).select_from(corrections.join(notice_versions).join(notices))
    orphaned = by_signal.where(
        labels.c.method == "correction", notices.c.signal_id.not_in(corrected_signals.correlate(None))
    )
    return union(on_other_basis, overruled, orphaned)


def _count(result: LabelResult, batch: list[Label]) -> None:
    for label in batch:
        prediction = label.prediction
        result.labelled += 1
        result.relevant += prediction.relevant
        result.unfit += prediction.unfit
        result.asked_llm += label.answer is not None
        if prediction.relevant and len(result.preview) < PREVIEW_ROWS:
            shown = {"categories": prediction.categories, "confidence": prediction.confidence}
            result.preview.append({"title": label.version.title, **shown, "keywords": list(label.keywords)})

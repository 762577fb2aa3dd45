"""The weekly refit on people's corrections. It goes live only if it is no worse on corrections kept back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

import numpy as np
from sqlalchemy import Connection, Engine, func, insert, select

from intel_pipeline import clock
from intel_pipeline.categorize.classifier import Classifier
from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.categorize.gist import gist_of
from intel_pipeline.categorize.learned import corrections_up_to, live_correction_id
from intel_pipeline.categorize.model import Correction
from intel_pipeline.categorize.stage import relabel
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.labels import corrections, labels, refits
from intel_pipeline.store.tables.signals import notice_versions

FOLDS = 4
RELABELLED = timedelta(days=90)


@dataclass
class RefitResult:
    status: str = "no new corrections"
    corrections: int = 0
    accuracy_before: float = 0
    accuracy_after: float = 0
    relabelled: int = 0
    preview: list[dict[str, Any]] = field(default_factory=list)


def refit(db: Engine, week: date) -> RefitResult:
    """The prompts' examples are the live refit's corrections too, so they change only with it."""
    with advisory_lock(db, "refit"):
        with db.connect() as conn:
            newest = conn.scalar(select(func.max(corrections.c.id)))
            if newest is None or conn.scalar(select(refits.c.id).where(refits.c.last_correction_id == newest)):
                return RefitResult(preview=accuracy_history(conn))
            live, candidate = corrections_up_to(conn, live_correction_id(conn)), corrections_up_to(conn, newest)
            classifier = Classifier(load_taxonomy(conn), settings_of(conn))
        before, after = (_kept_back_accuracy(db, classifier, taught, candidate) for taught in (live, candidate))
        result = RefitResult("live" if after >= before else "worse, so not used", len(candidate), before, after)
        with db.begin() as conn:
            figures = {"corrections": len(candidate), "accuracy_before": before, "accuracy_after": after}
            conn.execute(insert(refits).values(week=week, last_correction_id=newest, live=after >= before, **figures))
            recent = (
                select(labels.c.version_id)
                .join(notice_versions)
                .where(notice_versions.c.observed_at > clock.now() - RELABELLED)
            )
            version_ids = conn.scalars(recent).all() if after >= before else []
            result.preview = accuracy_history(conn)
        result.relabelled = relabel(db, version_ids).labelled
        return result


def live_against_untaught(db: Engine) -> tuple[float, float]:
    """The kept-back accuracy of the live refit, and of none. Refits that each pass the gate can still end up worse."""
    with db.connect() as conn:
        if not (live := corrections_up_to(conn, live_correction_id(conn))):
            return 0, 0
        truth = corrections_up_to(conn, conn.execute(select(func.max(corrections.c.id))).scalar_one())
        classifier = Classifier(load_taxonomy(conn), settings_of(conn))
    return _kept_back_accuracy(db, classifier, live, truth), _kept_back_accuracy(db, classifier, {}, truth)


def accuracy_history(conn: Connection) -> list[dict[str, Any]]:
    """Newest first."""
    columns = refits.c["week", "corrections", "accuracy_before", "accuracy_after", "live"]
    return [dict(row) for row in conn.execute(select(*columns).order_by(refits.c.id.desc())).mappings()]


def _kept_back_accuracy(
    db: Engine, classifier: Classifier, taught: dict[str, Correction], truth: dict[str, Correction]
) -> float:
    """The mean chance given to the right answer, each time by a model that was not taught it.

    A count of right answers would let one near tie among a week's few corrections decide.
    """
    right, ids = 0.0, sorted(truth)
    for kept_back in filter(None, (ids[fold::FOLDS] for fold in range(FOLDS))):
        training = [taught[signal_id] for signal_id in sorted(taught.keys() - set(kept_back))]
        tested = [truth[signal_id] for signal_id in kept_back]
        classifier.learn(training, _vectors(db, training))
        right += sum(classifier.chances_of(tested, _vectors(db, tested)))
    return round(right / len(ids), 4)


def _vectors(db: Engine, items: Sequence[Correction]) -> np.ndarray:
    return embed_stored(db, [gist_of(item.document).subject for item in items])

"""What a record is about, in a few words and as a vector."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Engine

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import proposed_system, purpose_of
from intel_pipeline.text.wording import shortened

_SUBJECT_CHARACTERS = 200


class Meanings:
    """Vectors by text. The store keeps them, so that a text is embedded once."""

    def __init__(self, db: Engine) -> None:
        self._db = db
        self._known: dict[str, np.ndarray] = {}

    def of(self, texts: Sequence[str]) -> np.ndarray:
        """One unit row a text."""
        lowered = [text.lower() for text in texts]
        if new := sorted(set(lowered) - self._known.keys()):
            self._known.update(zip(new, embed_stored(self._db, new), strict=True))
        return np.array([self._known[text] for text in lowered])

    def nearest(self, texts: Sequence[str], others: Sequence[str]) -> float:
        """The likeness of the closest pair."""
        return float((self.of(texts) @ self.of(others).T).max()) if texts and others else 0.0


def subjects_of(signal: Signal) -> list[str]:
    """The ways in which it names what is wanted or bought, without the legal words. The plainest comes first."""
    if signal.signal_type != "agenda_item":
        named = [signal.gist.title, signal.product]
    elif signal.is_purchase:
        named = [signal.product, purpose_of(signal).partition(";")[0]]
    else:
        named = [proposed_system(signal.title), signal.product, signal.gist.title]
    found = (shortened(one.strip("… "), _SUBJECT_CHARACTERS) for one in named if one)
    return list(dict.fromkeys(filter(None, found))) or [shortened(signal.title, _SUBJECT_CHARACTERS)]

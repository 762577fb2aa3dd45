"""Decides whether a document is relevant, which categories it has, and how sure that is."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from sqlalchemy import Connection

from intel_pipeline.categorize import embedder
from intel_pipeline.categorize.adjustment import fit_adjustment
from intel_pipeline.categorize.cache import Arrays, cached_arrays, fingerprint
from intel_pipeline.categorize.evidence import Evidence
from intel_pipeline.categorize.head import Head, sigmoid, softmax
from intel_pipeline.categorize.learned import load_learned
from intel_pipeline.categorize.model import Category, Correction, Document, Method, Prediction
from intel_pipeline.categorize.reading import Reading, read
from intel_pipeline.categorize.taxonomy import with_added
from intel_pipeline.categorize.training import fitted_head, head_key

__all__ = ["Classifier", "Document", "Prediction", "load_classifier"]

# These turn the head's scores into log-odds.
GATE_SCALE = 4.1
CATEGORY_SCALE = 11.0

# The model reads only English, so other languages are judged mostly by their codes.
FOREIGN_TEXT_SHARE = 0.3
FOREIGN_CODE_WEIGHT = 3.0

FURTHER_CATEGORY_ABOVE = 0.25
MAX_CATEGORIES = 3
MAX_CONFIDENCE = 0.99  # Only a person is certain.
BATCH_SIZE = 500


class Classifier:
    def __init__(self, taxonomy: Sequence[Category]) -> None:
        self.taxonomy = list(taxonomy)
        self.slugs = [category.slug for category in taxonomy]
        self.corrections: list[Correction] = []
        self.adjustment: Head | None = None
        self._head, self._evidence = _fitted(tuple(taxonomy), embedder.model_name())

    def learn(self, corrections: Sequence[Correction], vectors: np.ndarray | None = None) -> "Classifier":
        """Take in corrections, in place of any earlier ones. Without their vectors, the fit goes through the cache."""
        usable = [index for index, item in enumerate(corrections) if item.category in (None, *self.slugs)]
        self.corrections = [corrections[index] for index in usable]
        if not usable:
            self.adjustment = None
        elif vectors is not None:
            self.adjustment = Head(**self._fit_adjustment(vectors[usable]))
        else:
            key = f"corrections-{fingerprint(head_key(self.taxonomy), self.corrections)}"
            self.adjustment = Head(**cached_arrays(key, self._fit_adjustment))
        return self

    def classify(self, documents: Sequence[Document]) -> list[Prediction]:
        predictions = []
        for start in range(0, len(documents), BATCH_SIZE):
            readings = [read(document) for document in documents[start : start + BATCH_SIZE]]
            predictions += self.predict(readings, embedder.embed([reading.subject for reading in readings]))
        return predictions

    def predict(self, readings: Sequence[Reading], vectors: np.ndarray) -> list[Prediction]:
        """For a caller that already has each reading's vector."""
        if not readings:
            return []
        chances = zip(readings, *self._chances(readings, vectors), strict=True)
        return [self._prediction(reading, float(relevance), shares) for reading, relevance, shares in chances]

    def chances_of(self, answers: Sequence[Correction], vectors: np.ndarray) -> list[float]:
        """The chance that this classifier gives to each of a person's answers."""
        chances = zip(answers, *self._chances([read(answer.document) for answer in answers], vectors), strict=True)
        return [
            float(relevance * dict(zip(self.slugs, shares, strict=False)).get(answer.category, 0))
            if answer.category
            else float(1 - relevance)
            for answer, relevance, shares in chances
        ]

    def _chances(self, readings: Sequence[Reading], vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = self._scores(readings, vectors)
        if self.adjustment:
            scores += self.adjustment.scores(readings, vectors)
        return sigmoid(scores[:, 0]), softmax(scores[:, 1:])

    def _scores(self, readings: Sequence[Reading], vectors: np.ndarray) -> np.ndarray:
        """Log-odds: of relevance in column 0, then of each category, then of none of them."""
        scores = self._head.scores(readings, vectors).astype(float)
        for row, reading in zip(scores, readings, strict=True):
            row[0] = GATE_SCALE * row[0] + self._evidence.gate(reading)
            row[1:] = CATEGORY_SCALE * row[1:] + self._evidence.categories(reading)
            if reading.foreign:
                row[0] = FOREIGN_TEXT_SHARE * row[0] + FOREIGN_CODE_WEIGHT * reading.code_weight
        return scores

    def _prediction(self, reading: Reading, relevance: float, shares: np.ndarray) -> Prediction:
        best, *others = np.argsort(-shares[:-1])[:MAX_CATEGORIES]
        if relevance < 0.5 or not reading.subject.strip():
            categories, confidence = [], 1 - relevance
        else:
            further = [index for index in others if shares[index] > FURTHER_CATEGORY_ABOVE]
            categories, confidence = [self.slugs[index] for index in (best, *further)], relevance * float(shares[best])
        confidence = round(min(confidence, MAX_CONFIDENCE), 3)
        method: Method = "codes" if reading.foreign else "local"
        return Prediction(bool(categories), categories, confidence, method, self.slugs[best], round(relevance, 3))

    def _fit_adjustment(self, vectors: np.ndarray | None = None) -> Arrays:
        readings = [read(correction.document) for correction in self.corrections]
        if vectors is None:
            vectors = embedder.embed([reading.subject for reading in readings])
        columns = [self.slugs.index(item.category) if item.category else None for item in self.corrections]
        return fit_adjustment(readings, vectors, self._scores(readings, vectors), columns)


def load_classifier(conn: Connection | None = None) -> Classifier:
    """The live classifier. Without a connection, what the home learned comes from its copy."""
    learned = load_learned(conn)
    return Classifier(with_added(learned.categories)).learn(learned.corrections)


@lru_cache(maxsize=3)
def _fitted(taxonomy: tuple[Category, ...], _model: str) -> tuple[Head, Evidence]:
    return fitted_head(list(taxonomy)), Evidence(taxonomy)

"""Decides whether a document is relevant, which categories it has, and how sure that is."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from intel_pipeline import embedder
from intel_pipeline.categorize.adjustment import fit_adjustment
from intel_pipeline.categorize.cache import Arrays, cached_arrays
from intel_pipeline.categorize.clues import Clues, weights
from intel_pipeline.categorize.gist import Gist, gist_of
from intel_pipeline.categorize.head import Head, sigmoid, softmax
from intel_pipeline.categorize.learned import load_learned, settings_in
from intel_pipeline.categorize.model import Category, Correction, Document, Method, Prediction
from intel_pipeline.categorize.taxonomy import with_added
from intel_pipeline.categorize.training import fitted_head, head_key
from intel_pipeline.facts.fingerprints import fingerprint
from intel_pipeline.settings import Settings

__all__ = ["Classifier", "Document", "Prediction", "load_classifier"]

# The model reads only English, so other languages are judged mostly by their codes.
FOREIGN_TEXT_SHARE = 0.3
FOREIGN_CODE_WEIGHT = 3.0

FURTHER_CATEGORY_ABOVE = 0.25
MAX_CATEGORIES = 3
MAX_CONFIDENCE = 0.99  # Only a person is certain.
BATCH_SIZE = 500


class Classifier:
    def __init__(self, taxonomy: Sequence[Category], settings: Settings) -> None:
        self._model, self._cache = settings.embedding_model, settings.cache
        self.taxonomy = list(taxonomy)
        self.slugs = [category.slug for category in taxonomy]
        self.corrections: list[Correction] = []
        self.adjustment: Head | None = None
        self._head, self._clues = _fitted(tuple(taxonomy), self._model, self._cache)

    def learn(self, corrections: Sequence[Correction], vectors: np.ndarray | None = None) -> "Classifier":
        """Take in corrections, in place of any earlier ones. Without their vectors, the fit goes through the cache."""
        usable = [index for index, item in enumerate(corrections) if item.category in (None, *self.slugs)]
        self.corrections = [corrections[index] for index in usable]
        if not usable:
            self.adjustment = None
        elif vectors is not None:
            self.adjustment = Head(**self._fit_adjustment(vectors[usable]))
        else:
            key = f"corrections-{fingerprint(head_key(self.taxonomy, self._model), self.corrections)}"
            self.adjustment = Head(**cached_arrays(self._cache, key, self._fit_adjustment))
        return self

    def classify(self, documents: Sequence[Document]) -> list[Prediction]:
        predictions = []
        for start in range(0, len(documents), BATCH_SIZE):
            gists = [gist_of(document) for document in documents[start : start + BATCH_SIZE]]
            predictions += self.predict(gists, embedder.embed(self._model, [gist.subject for gist in gists]))
        return predictions

    def predict(self, gists: Sequence[Gist], vectors: np.ndarray) -> list[Prediction]:
        """For a caller that already has each gist's vector."""
        if not gists:
            return []
        chances = zip(gists, *self._chances(gists, vectors), strict=True)
        return [self._prediction(gist, float(relevance), shares) for gist, relevance, shares in chances]

    def chances_of(self, answers: Sequence[Correction], vectors: np.ndarray) -> list[float]:
        """The chance that this classifier gives to each of a person's answers."""
        chances = zip(answers, *self._chances([gist_of(answer.document) for answer in answers], vectors), strict=True)
        return [
            float(relevance * dict(zip(self.slugs, shares, strict=False)).get(answer.category, 0))
            if answer.category
            else float(1 - relevance)
            for answer, relevance, shares in chances
        ]

    def _chances(self, gists: Sequence[Gist], vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = self._scores(gists, vectors)
        if self.adjustment:
            scores += self.adjustment.scores(gists, vectors)
        return sigmoid(scores[:, 0]), softmax(scores[:, 1:])

    def _scores(self, gists: Sequence[Gist], vectors: np.ndarray) -> np.ndarray:
        """Log-odds: of relevance in column 0, then of each category, then of none of them."""
        scores = self._head.scores(gists, vectors).astype(float)
        for row, gist in zip(scores, gists, strict=True):
            row[0] = weights()["gate"]["head"] * row[0] + self._clues.gate(gist)
            row[1:] = weights()["categories"]["head"] * row[1:] + self._clues.categories(gist)
            if gist.foreign:
                row[0] = FOREIGN_TEXT_SHARE * row[0] + FOREIGN_CODE_WEIGHT * gist.code_weight
        return scores

    def _prediction(self, gist: Gist, relevance: float, shares: np.ndarray) -> Prediction:
        best, *others = np.argsort(-shares[:-1])[:MAX_CATEGORIES]
        if relevance < 0.5 or not gist.subject.strip():
            categories, confidence = [], 1 - relevance
        else:
            further = [index for index in others if shares[index] > FURTHER_CATEGORY_ABOVE]
            categories, confidence = [self.slugs[index] for index in (best, *further)], relevance * float(shares[best])
        confidence = round(min(confidence, MAX_CONFIDENCE), 3)
        method: Method = "codes" if gist.foreign else "local"
        return Prediction(bool(categories), categories, confidence, method, self.slugs[best], round(relevance, 3))

    def _fit_adjustment(self, vectors: np.ndarray | None = None) -> Arrays:
        gists = [gist_of(correction.document) for correction in self.corrections]
        if vectors is None:
            vectors = embedder.embed(self._model, [gist.subject for gist in gists])
        columns = [self.slugs.index(item.category) if item.category else None for item in self.corrections]
        return fit_adjustment(gists, vectors, self._scores(gists, vectors), columns)


def load_classifier(home: Connection | Settings) -> Classifier:
    """The live classifier. With settings in place of a connection, what the home learned comes from its copy."""
    learned, settings = load_learned(home), settings_in(home)
    return Classifier(with_added(learned, settings), settings).learn(learned.corrections)


@lru_cache(maxsize=3)
def _fitted(taxonomy: tuple[Category, ...], model: str, cache: Path) -> tuple[Head, Clues]:
    return fitted_head(list(taxonomy), model, cache), Clues(taxonomy)

"""A kernel model over embeddings and words: a text scores by how much it resembles each example."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from intel_pipeline.categorize.cache import Arrays
from intel_pipeline.categorize.gist import Gist

SHARPNESS = 2.0  # How fast resemblance falls with the cosine.
WORD_SHARE = 0.3
BODY_WORD_WEIGHT = 0.35
PREFIX_LETTERS = 5
_FUNCTION_WORDS = {"a", "an", "and", "at", "by", "for", "from", "in", "is", "of", "on", "or", "s", "the", "to", "with"}


@dataclass(frozen=True)
class Head:
    vectors: np.ndarray  # Examples by dimensions.
    coefficients: np.ndarray  # Examples by outputs.
    words: np.ndarray
    word_weights: np.ndarray  # Words by outputs.

    def scores(self, gists: Sequence[Gist], vectors: np.ndarray) -> np.ndarray:
        scores = _resemblance(vectors, self.vectors) @ self.coefficients
        for row, gist in zip(scores, gists, strict=True):
            known = {self._index[word]: value for word, value in _features(gist).items() if word in self._index}
            row += np.array(list(known.values()), dtype=np.float32) @ self.word_weights[list(known)]
        return scores

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words.tolist())}


class Kernel:
    """The resemblance of every example to every other. `head` makes a model of coefficients fitted on it."""

    def __init__(self, gists: Sequence[Gist], vectors: np.ndarray) -> None:
        from sklearn.feature_extraction import DictVectorizer  # Slow to import, and scoring does without it.

        vectorizer = DictVectorizer(dtype=np.float32)
        self._vectors, self._features = vectors, vectorizer.fit_transform(map(_features, gists))
        self._words = vectorizer.feature_names_
        self.matrix = _resemblance(vectors, vectors)
        self.matrix += WORD_SHARE * (self._features @ self._features.T).toarray()

    def head(self, coefficients: np.ndarray) -> Arrays:
        coefficients = coefficients.astype(np.float32)
        return {
            "vectors": self._vectors,
            "coefficients": coefficients,
            "words": np.array(self._words, dtype=str),
            "word_weights": WORD_SHARE * (self._features.T @ coefficients),
        }


def softmax(scores: np.ndarray) -> np.ndarray:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(scores / 2)) / 2


def _resemblance(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.exp(SHARPNESS * (left @ right.T - 1))


def _features(gist: Gist) -> dict[str, float]:
    """Words, their beginnings (which survive endings and typing errors) and pairs, scaled to unit length."""
    features: dict[str, float] = {}
    for words, weight in ((gist.body_words[:40], BODY_WORD_WEIGHT), (gist.title_words, 1.0)):
        words = [word[:20] for word in words if word not in _FUNCTION_WORDS]
        prefixes = [f"{word[:PREFIX_LETTERS]}~" for word in words]
        features |= dict.fromkeys([*words, *prefixes, *map(" ".join, pairwise(words))], weight)
    length = sum(value**2 for value in features.values()) ** 0.5
    return {feature: value / length for feature, value in features.items()}

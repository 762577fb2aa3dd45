"""A logistic model over named features, read from a file of weights. `benchmarks/fit_judges.py` writes the files."""

import json
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

Features = dict[str, float]

STEM_LETTERS = 6
WORD = "w:"  # Begins the name of a feature that is a word or a pair of words, and no cue.
_FUNCTION_WORDS = {"a", "an", "and", "at", "by", "in", "is", "of", "or", "s", "that", "the", "this", "to"}


@dataclass(frozen=True)
class LinearModel:
    classes: Sequence[str]
    bias: Sequence[float]
    weights: Mapping[str, Sequence[float]]  # For each feature, one a class.

    def chances(self, features: Features, among: Collection[str] = ()) -> dict[str, float]:
        """Of each class, or of each of those that it can be."""
        known = [(self.weights[name], value) for name, value in features.items() if name in self.weights]
        odds = {
            name: math.exp(self.bias[index] + sum(weights[index] * value for weights, value in known))
            for index, name in enumerate(self.classes)
            if not among or name in among
        }
        return {name: value / sum(odds.values()) for name, value in odds.items()}


@cache
def load_model(path: Path) -> LinearModel:
    return LinearModel(**json.loads(path.read_text(encoding="utf-8")))


def any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


def word_features(text: str, length: float) -> Features:
    """The beginnings of words, and pairs of them, scaled to this length so that a long text counts no more."""
    stems = [word[:STEM_LETTERS] for word in re.findall(r"[a-z]+", text.lower()) if word not in _FUNCTION_WORDS]
    names = {*stems, *map(" ".join, pairwise(stems))}
    return {WORD + name: length / math.sqrt(len(names)) for name in names}


def cues_in(text: str, cues: Iterable[tuple[str, re.Pattern[str]]]) -> set[str]:
    return {name for name, pattern in cues if pattern.search(text)}

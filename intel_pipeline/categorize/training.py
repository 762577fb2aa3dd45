"""Fits the relevance gate and the category scores for a taxonomy."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from intel_pipeline import embedder
from intel_pipeline.categorize.cache import Arrays, cached_arrays
from intel_pipeline.categorize.examples import Example, bundled_examples, examples_from, short_titles
from intel_pipeline.categorize.gist import Gist, gist_of
from intel_pipeline.categorize.head import Head, Kernel
from intel_pipeline.categorize.model import Category
from intel_pipeline.categorize.taxonomy import bundled_taxonomy
from intel_pipeline.facts.fingerprints import fingerprint

logger = logging.getLogger(__name__)

RIDGE = 0.3
ADOPTED_ABOVE = 0.62  # The cosine at which a bundled example passes to a category that is not bundled.

_FITTING_CODE = (
    "examples.py",
    "head.py",
    "legislative.py",
    "lexicon.py",
    "gist.py",
    "training.py",
    "../text/words.py",
    "../text/sentences.py",
)


def head_key(taxonomy: Sequence[Category], model: str) -> str:
    return fingerprint(_package_fingerprint(), model, [replace(one, needs=()) for one in taxonomy])


def fitted_head(taxonomy: Sequence[Category], model: str, folder: Path) -> Head:
    """Output 0 is the gate. One for each category follows, and last one for "none of these"."""
    return Head(**cached_arrays(folder, f"head-{head_key(taxonomy, model)}", lambda: _fit(taxonomy, model, folder)))


@cache
def _package_fingerprint() -> str:
    folder = Path(__file__).parent
    paths = [*(folder / name for name in _FITTING_CODE), *sorted((folder / "data").rglob("*.*"))]
    return fingerprint([path.read_bytes() for path in paths])


def _fit(taxonomy: Sequence[Category], model: str, folder: Path) -> Arrays:
    logger.info("Fitting the classifier. This happens once for each taxonomy and model.")
    bundled = {category.slug: category for category in bundled_taxonomy()}
    shipped = [*bundled_examples(), *short_titles()]
    own = [example for category in taxonomy for example in examples_from(category, bundled.get(category.slug))]
    known = set(shipped)
    examples = shipped + [example for example in own if example not in known]
    gists = [gist_of(example.document) for example in examples]
    vectors = _vectors(gists, len(shipped), model, folder)

    slugs = [category.slug for category in taxonomy]
    column = {slug: index for index, slug in enumerate(slugs)}
    assigned = _assign(examples, vectors, set(slugs), set(bundled))
    relevant = np.array([example.relevant for example in examples])
    categories = [column.get(slug or "", len(slugs)) for slug, kept in zip(assigned, relevant, strict=True) if kept]

    kernel = Kernel(gists, vectors)
    coefficients = np.zeros((len(examples), len(slugs) + 2))
    coefficients[relevant, 1:] = _ridge(kernel.matrix[np.ix_(relevant, relevant)], np.eye(len(slugs) + 1)[categories])
    coefficients[:, 0] = _ridge(kernel.matrix, np.where(relevant, 1.0, -1.0))
    return kernel.head(coefficients)


def _vectors(gists: Sequence[Gist], shipped_count: int, model: str, folder: Path) -> np.ndarray:
    """The shipped examples' vectors are cached by themselves, so that a new category is quick to fit."""
    subjects = [gist.subject for gist in gists]
    shipped, own = subjects[:shipped_count], subjects[shipped_count:]
    key = f"examples-{fingerprint(model, shipped)}"
    vectors = cached_arrays(folder, key, lambda: {"vectors": embedder.embed(model, shipped)})["vectors"]
    return np.vstack([vectors, embedder.embed(model, own)]) if own else vectors


def _assign(examples: Sequence[Example], vectors: np.ndarray, slugs: set[str], bundled: set[str]) -> list[str | None]:
    """Each example's category in this taxonomy.

    An example of a bundled category that was dropped stays relevant. It passes to a new category that it
    resembles, or else stands for "none of these", which makes signals like it unfit and not misfiled.
    """
    assigned = [example.category for example in examples]
    new_slugs = sorted(slugs - bundled)
    if not new_slugs:
        return assigned
    labels = np.array([slug or "" for slug in assigned])
    centres = np.array([_centre(vectors[labels == slug]) for slug in new_slugs])
    for dropped in bundled - slugs:
        rows = np.flatnonzero(labels == dropped)
        closeness = (vectors[rows] + _centre(vectors[rows])) / 2 @ centres.T
        for row, cosines in zip(rows, closeness, strict=True):
            assigned[row] = new_slugs[cosines.argmax()] if cosines.max() > ADOPTED_ABOVE else None
    return assigned


def _centre(vectors: np.ndarray) -> np.ndarray:
    total = vectors.sum(axis=0)
    return total / np.linalg.norm(total)


def _ridge(matrix: np.ndarray, targets: np.ndarray) -> np.ndarray:
    from sklearn.kernel_ridge import KernelRidge  # Slow to import, and needed only when the cache is cold.

    return KernelRidge(alpha=RIDGE, kernel="precomputed").fit(matrix, targets.astype(np.float32)).dual_coef_

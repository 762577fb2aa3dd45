"""Measures relevance and first category with each government or source left out in turn.

    python benchmarks/relevance.py [--fit]

`--fit` also writes the classifier's weights, fitted on all but the records that are kept aside.
"""

import json
import sys
from itertools import pairwise

import numpy as np
from labelled_records import labelled_records
from scipy.optimize import minimize
from support import SHARED

from intel_pipeline import embedder
from intel_pipeline.categorize.clues import WEIGHTS_FILE, Clues
from intel_pipeline.categorize.gist import gist_of
from intel_pipeline.categorize.head import sigmoid, softmax
from intel_pipeline.categorize.model import Document
from intel_pipeline.categorize.taxonomy import bundled_taxonomy
from intel_pipeline.categorize.training import fitted_head
from intel_pipeline.settings import Settings

# A few thousand labels cannot settle every weight, so each is drawn towards these, and any other towards 0.
GATE_PRIOR = {
    "head": 4.1,
    "always": -2.6,
    "technology_in_title": 2.7,
    "technology_in_body": 1.1,
    "solution_in_title": 2.2,
    "product": 1.9,
    "product_in_title": 1.2,
    "ends_in_solution": 1.0,
    "hints_in_title": 1.1,
    "hints_in_body": 0.3,
    "other_subject": -2.0,
    "codes": 2.6,
}
CATEGORY_PRIOR = {"head": 11.0, "title": 1.5, "body": 1.9, "product": 2.0, "buyer": 1.6, "codes": 2.5, "general": 1.5}
PULL = 10.0


def fit(loss, prior):
    return minimize(lambda weights: loss(weights) + PULL * ((weights - prior) ** 2).sum() / 2, prior).x


def fit_gate(clues, relevant, prior):
    return fit(lambda weights: np.logaddexp(0, np.where(relevant, -1, 1) * (clues @ weights)).sum(), prior)


def fit_categories(clues, right, prior):
    """Either of a record's labelled categories is right."""
    return fit(lambda weights: -np.log((softmax(clues @ weights) * right).sum(axis=1)).sum(), prior)


def figures(records, said, is_right):
    relevant = np.array([record["relevant"] for record in records])
    both = (said & relevant).sum()
    return (
        f"{len(records):5} records: F1 {2 * both / (said.sum() + relevant.sum()):.3f}, "
        f"precision {both / said.sum():.3f}, recall {both / relevant.sum():.3f}, "
        f"first category {(said & is_right).sum() / relevant.sum():.3f}"
    )


def main():
    records, taxonomy, settings = labelled_records(SHARED), bundled_taxonomy(), Settings()
    gists = [gist_of(Document(one["title"], one["text"], one["buyer"], one.get("codes", ()))) for one in records]
    vectors = embedder.embed(settings.embedding_model, [gist.subject for gist in gists])
    scores = fitted_head(taxonomy, settings.embedding_model, settings.cache).scores(gists, vectors)
    finder = Clues(taxonomy)
    gate_rows = [{"head": row[0], **finder.gate_clues(gist)} for row, gist in zip(scores, gists, strict=True)]
    category_rows = [{"head": row[1:], **finder.category_clues(gist)} for row, gist in zip(scores, gists, strict=True)]
    gate = np.array([list(row.values()) for row in gate_rows], dtype=float)
    category = np.array([np.column_stack(list(row.values())) for row in category_rows])
    gate_prior = np.array([GATE_PRIOR.get(name, 0) for name in gate_rows[0]])
    category_prior = np.array([CATEGORY_PRIOR.get(name, 0) for name in category_rows[0]])

    slugs = [*(one.slug for one in taxonomy), None]
    right = np.array([[slug in record["categories"] for slug in slugs] for record in records])
    relevant = right.any(axis=1)
    sources, sets = (np.array([record[name] for record in records]) for name in ("source", "set"))
    usable = ~np.char.startswith(sets, "aside")

    def weights_from(rows):
        return (
            fit_gate(gate[rows], relevant[rows], gate_prior),
            fit_categories(category[rows & relevant], right[rows & relevant], category_prior),
        )

    chance, is_right = np.zeros(len(records)), np.zeros(len(records), dtype=bool)
    for source in set(sources):
        rows = sources == source
        gate_weights, category_weights = weights_from(usable & ~rows)
        chance[rows] = sigmoid(gate[rows] @ gate_weights)
        is_right[rows] = right[rows, (category[rows] @ category_weights)[:, :-1].argmax(axis=1)]
    said = chance >= 0.5
    for name in sorted(set(sets)):
        rows = np.flatnonzero(sets == name)
        print(f"{name:20}", figures([records[row] for row in rows], said[rows], is_right[rows]))
    ordinary = np.array([record.get("stratum") == "random" for record in records]) & ~relevant
    print(f"False alarms: {said[ordinary].sum()} of {ordinary.sum()} irrelevant records drawn at random")
    for low, high in pairwise((0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 1.0)):
        band = relevant[(chance > low) & (chance <= high)]
        print(f"Said {low} to {high}: {band.sum()} of {len(band)} are relevant")

    if "--fit" in sys.argv:
        parts = zip(("gate", "categories"), (gate_rows[0], category_rows[0]), weights_from(usable), strict=True)
        fitted = {part: dict(zip(names, values.round(2).tolist(), strict=True)) for part, names, values in parts}
        WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()

"""Finds dense topics among signals with BERTopic, on the embeddings that are already stored."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from intel_pipeline import embedder
from intel_pipeline.categorize.examples import bundled_examples
from intel_pipeline.categorize.gist import gist_of, without_references
from intel_pipeline.categorize.keywords import candidates
from intel_pipeline.demand import Signal
from intel_pipeline.learning.mentions import centre, density, plain

LEAST_SIGNALS = 10
SEED_SIGNALS = 4
DIMENSIONS = 15
MEMBER_COSINE = 0.25  # To the centre of the other members.
SETTLING_ROUNDS = 6
PHRASES = 40
ANY_IT_CONTRACT = "enterprise software licenses, maintenance and it support services for a government agency"
VAGUE_COSINE = 0.45
TIGHT_DENSITY = 0.25


@dataclass(frozen=True)
class Topic:
    mentions: list[Signal]  # The most typical first.
    phrases: list[str]  # The most distinctive first.


def find_topics(embedding_model: str, mentions: Sequence[Signal]) -> list[Topic]:
    """Largest first. Too few signals give none, and their order does not matter."""
    if len(mentions) < LEAST_SIGNALS:
        return []
    from sklearn.cluster import HDBSCAN
    from sklearn.decomposition import PCA
    from sklearn.feature_extraction.text import CountVectorizer

    ordered = sorted(mentions, key=lambda mention: (mention.title, mention.buyer_id or "", mention.id))
    vectors = _subjects(embedding_model, np.array([mention.vector for mention in ordered]))
    # BERTopic joins a topic's documents and strips their punctuation, which would make phrases across them.
    # So each document is a token that stands for its signal's phrases.
    phrases = {f"d{index}": _phrases(mention) for index, mention in enumerate(ordered)}
    if not any(phrases.values()):
        return []
    vectorizer = CountVectorizer(analyzer=lambda tokens: [p for token in tokens.split() for p in phrases[token]])
    model = _bertopic(
        umap_model=PCA(min(DIMENSIONS, len(ordered) - 1), svd_solver="full"),
        hdbscan_model=HDBSCAN(SEED_SIGNALS, min_samples=2, cluster_selection_method="leaf", copy=True),
        vectorizer_model=vectorizer,
    )
    seeds, _ = model.fit_transform(list(phrases), vectors)
    clusters = [
        members
        for members in _dense_clusters(vectors, np.array(seeds))
        if not _is_vague(embedding_model, [ordered[index] for index in members], vectors[members])
    ]
    if not clusters:
        return []
    numbers = np.full(len(ordered), -1)
    for number, members in enumerate(clusters):
        numbers[members] = number
    logging.getLogger("BERTopic").setLevel(logging.ERROR)  # It warns of later steps that we do not take.
    model.update_topics(list(phrases), topics=numbers.tolist(), top_n_words=PHRASES, vectorizer_model=vectorizer)
    return [
        Topic([ordered[index] for index in members], [phrase for phrase, _ in model.get_topic(number) if phrase])
        for number, members in enumerate(clusters)
    ]


def _bertopic(**parts: Any) -> Any:
    """BERTopic imports UMAP for its plots if it can. We draw none, and UMAP's first import compiles for a minute."""
    is_hidden = sys.modules.setdefault("umap", None) is None  # type: ignore[arg-type]
    try:
        from bertopic import BERTopic
    finally:
        if is_hidden:
            sys.modules.pop("umap", None)
    return BERTopic(**parts)


def _subjects(embedding_model: str, vectors: np.ndarray) -> np.ndarray:
    """Without what all govtech notices share, which would otherwise make "software" the densest topic."""
    typical = [gist_of(example.document).subject for example in bundled_examples() if example.relevant][::6]
    shared = centre(embedder.embed(embedding_model, typical))
    rest = vectors - np.outer(vectors @ shared, shared)
    return rest / np.linalg.norm(rest, axis=1, keepdims=True)


def _is_vague(embedding_model: str, mentions: Sequence[Signal], subjects: np.ndarray) -> bool:
    """Notices that say little resemble each other too: loosely, and in the wording of any IT contract."""
    is_loose = density(subjects) < TIGHT_DENSITY
    (any_contract,) = embedder.embed(embedding_model, [ANY_IT_CONTRACT])
    return is_loose and centre([one.vector for one in mentions]) @ any_contract > VAGUE_COSINE


def _phrases(mention: Signal) -> list[str]:
    found = [*candidates(without_references(mention.title)), *map(str.lower, mention.keywords)]
    return list({plain(phrase): phrase for phrase in found}.values())


def _dense_clusters(vectors: np.ndarray, seeds: np.ndarray) -> list[np.ndarray]:
    """HDBSCAN only finds what is denser than the rest, and calls a lone topic noise. So its clusters, and its
    noise, are where the search starts; membership is by a fixed cosine, which means the same every week."""
    free = np.ones(len(vectors), dtype=bool)
    clusters: list[np.ndarray] = []
    while True:
        grown = [_settle(vectors, (seeds == seed) & free, free) for seed in np.unique(seeds[free])]
        members = max(grown, key=len, default=np.array([]))
        if len(members) < LEAST_SIGNALS:
            return clusters
        clusters.append(members)
        free[members] = False


def _settle(vectors: np.ndarray, members: np.ndarray, free: np.ndarray) -> np.ndarray:
    for _ in range(SETTLING_ROUNDS):
        if members.sum() < 2:
            return np.array([], dtype=int)
        closeness = vectors @ centre(vectors[members])
        # A member is part of the centre, which flatters it.
        others = vectors[members].sum(axis=0) - vectors[members]
        closeness[members] = (vectors[members] * others).sum(axis=1) / np.linalg.norm(others, axis=1)
        members = free & (closeness >= MEMBER_COSINE)
    return np.flatnonzero(members)[np.argsort(-closeness[members], kind="stable")]

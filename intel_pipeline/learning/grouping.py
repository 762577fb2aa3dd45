"""Groups key phrases that mean the same thing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from intel_pipeline.categorize.keywords import is_boilerplate
from intel_pipeline.demand import Signal
from intel_pipeline.learning.mentions import centre, parts, plain

MAX_PHRASES = 3000  # Bounds the distance matrix, however much is collected.
SAME_CONCEPT = 0.5
LEAST_PHRASE_COSINE = 0.4


@dataclass(frozen=True)
class Group:
    name: str
    phrases: list[str]  # Most used first.
    mentions: list[Signal]  # Oldest first.


def group_phrases(mentions: Sequence[Signal], embed: Callable[[list[str]], np.ndarray]) -> list[Group]:
    """The concepts that two signals or more share."""
    used = _usage(mentions)
    phrases = sorted(used, key=lambda phrase: (-len(used[phrase]), -used[phrase][-1].day.toordinal(), phrase))
    phrases = phrases[:MAX_PHRASES]
    if not phrases:
        return []
    contexts = np.array([centre([mention.vector for mention in used[phrase]]) for phrase in phrases])
    groups: dict[str, Group] = {}
    for members in _clusters(_similarity(embed(phrases), contexts)):
        usage = {phrases[index]: used[phrases[index]] for index in members}
        name = _name(usage)
        if earlier := groups.get(plain(name)):
            usage = {phrase: used[phrase] for phrase in earlier.phrases} | usage
        shared = {mention for users in usage.values() for mention in users}
        groups[plain(name)] = Group(name, list(usage), sorted(shared, key=lambda mention: (mention.day, mention.id)))
    return [group for group in groups.values() if len(group.mentions) > 1]


def _usage(mentions: Sequence[Signal]) -> dict[str, list[Signal]]:
    """Each phrase, in its commonest spelling, with the signals that use it."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    users: dict[str, list[Signal]] = defaultdict(list)
    for mention in sorted(mentions, key=lambda mention: (mention.day, mention.id)):
        for key, phrase in {plain(phrase): phrase for phrase in mention.keywords}.items():
            spellings[key][phrase] += 1
            users[key].append(mention)
    usage = {spellings[key].most_common(1)[0][0]: users[key] for key in users}
    return {phrase: users for phrase, users in usage.items() if not is_boilerplate(phrase)}


def _similarity(phrases: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """Alone, "data localization" is as near to "data warehouse" as to "data residency": their signals settle it."""
    by_phrase = phrases @ phrases.T
    by_phrase[by_phrase < LEAST_PHRASE_COSINE] = 0
    return np.sqrt(by_phrase * np.clip(contexts @ contexts.T, 0, 1))


def _clusters(similarity: np.ndarray) -> list[list[int]]:
    from sklearn.cluster import HDBSCAN

    if len(similarity) == 1:
        return [[0]]
    distance = np.clip(1 - np.maximum(similarity, similarity.T), 0, 1).astype(float)
    np.fill_diagonal(distance, 0)
    hierarchy = HDBSCAN(min_cluster_size=2, min_samples=1, metric="precomputed", copy=False).fit(distance)
    # Cut at a fixed height, so that a concept does not change with what else was collected.
    labels = hierarchy.dbscan_clustering(1 - SAME_CONCEPT, min_cluster_size=2)
    # A cluster can be a chain from one subject to the next. Each concept stays near its most used phrase.
    clusters = []
    free = np.ones(len(labels), dtype=bool)
    for lead, label in enumerate(labels):
        if free[lead]:
            near = free & (labels == label) & (similarity[lead] >= SAME_CONCEPT)
            near[lead] = True
            free &= ~near
            clusters.append(np.flatnonzero(near).tolist())
    return clusters


def _name(usage: dict[str, list[Signal]]) -> str:
    """The wording that the most buyers share. It may be a part: "drone detection" of "drone detection radar"."""
    spelling: dict[str, str] = {}
    users: dict[str, set[str]] = defaultdict(set)
    for phrase, mentions in usage.items():
        for part in parts(phrase):
            spelling.setdefault(plain(part), part)
            users[plain(part)].update(mention.buyer_id or mention.source for mention in mentions)
    return spelling[max(users, key=lambda key: (len(users[key]) * (1 if " " in key else 0.5), key.count(" ")))]

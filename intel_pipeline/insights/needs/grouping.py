"""Groups signals into needs: by their stored needs first, then by what their titles share."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from intel_pipeline.categorize import model as tree
from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import buyer_count, one_per_buyer
from intel_pipeline.insights.model import insight_id
from intel_pipeline.insights.needs.subjects import plain_subject, shared_subject, subject_phrases

# Two signals whose titles share a phrase are one need only if their vectors are this close.
SAME_NEED_SIMILARITY = 0.6
_MOST_LEADERS = 20


@dataclass(frozen=True)
class Need:
    id: str
    name: str
    signals: list[Signal]
    known: tree.Need | None = None

    @cached_property
    def speakers(self) -> list[Signal]:
        return one_per_buyer(self.signals)

    @cached_property
    def buyers(self) -> int:
        return buyer_count(self.signals)

    @cached_property
    def categories(self) -> list[str]:
        """The category of most of its signals, the need's own first where any signal has it."""
        counts = Counter(category for signal in self.signals for category in signal.categories[:1])
        own = [self.known.category] if self.known and self.known.category in counts else []
        return list(dict.fromkeys([*own, *(category for category, _ in counts.most_common(1))]))

    @property
    def in_target(self) -> bool:
        return any(signal.in_target for signal in self.signals)


def group_needs(
    signals: Sequence[Signal],
    known: Mapping[str, tree.Need],
    vectors: Mapping[str, np.ndarray],
    earlier: Mapping[str, str],
) -> list[Need]:
    """`known` is the tree's needs by slug. `earlier` is the id of each signal's need on the last analysed day."""
    by_known: dict[tree.Need, list[Signal]] = defaultdict(list)
    others: list[Signal] = []
    for signal in signals:
        (by_known[known[signal.needs[0]]] if signal.needs and signal.needs[0] in known else others).append(signal)
    needs = [Need(_need_id(need.name), need.name, _surest(members), need) for need, members in by_known.items()]
    tree_ids = {_need_id(need.name) for need in known.values()}
    return _keep_ids(needs + _emerging_needs(others, vectors), earlier, tree_ids)


def _surest(signals: Sequence[Signal]) -> list[Signal]:
    """A bid that is more likely routine does not swell the count of buyers who want a thing."""
    return [signal for signal in signals if signal.opening is not False] or list(signals)


def _emerging_needs(signals: Sequence[Signal], vectors: Mapping[str, np.ndarray]) -> list[Need]:
    """Only signals that share a phrase are compared, so the work grows with their number and not its square."""
    by_phrase: dict[str, list[Signal]] = defaultdict(list)
    for signal in signals:
        for phrase in subject_phrases(signal) if signal.text_hash in vectors else ():
            by_phrase[phrase].append(signal)
    needs, grouped = [], set[str]()
    for phrase in sorted(by_phrase, key=lambda phrase: (" " not in phrase, -buyer_count(by_phrase[phrase]), phrase)):
        free = [signal for signal in by_phrase[phrase] if signal.id not in grouped]
        if len(free) > 1 and len(members := _not_corrected_away(_closest_group(free, vectors))) > 1:
            grouped.update(signal.id for signal in members)
            needs.append(Need(_need_id("phrase", phrase), shared_subject(members, phrase), members))
    alone = {
        signal: plain_subject(signal) for signal in signals if signal.id not in grouped and subject_phrases(signal)
    }
    return needs + [Need(_need_id("signal", signal.id), name, [signal]) for signal, name in alone.items() if name]


def _closest_group(signals: Sequence[Signal], vectors: Mapping[str, np.ndarray]) -> list[Signal]:
    """The most signals that are all close to one of them."""
    matrix = np.array([vectors[signal.text_hash] for signal in signals])
    leaders = np.argsort(-(matrix @ matrix.mean(axis=0)), kind="stable")[:_MOST_LEADERS]
    close = matrix[leaders] @ matrix.T >= SAME_NEED_SIMILARITY
    return [signals[index] for index in np.flatnonzero(close[close.sum(axis=1).argmax()]).tolist()]


def _not_corrected_away(signals: Sequence[Signal]) -> list[Signal]:
    """Without those that a person put in another category than most of them have."""
    usual = Counter(one.category for one in sorted(signals, key=lambda one: one.method == "correction")).most_common()
    return [signal for signal in signals if signal.method != "correction" or signal.category == usual[0][0]]


def _keep_ids(needs: Sequence[Need], earlier: Mapping[str, str], tree_ids: set[str]) -> list[Need]:
    """Decisions point at ids, so a need that grew, changed its name or joined the tree keeps the one it had.

    A need of the tree never gives up an id that is in use, and takes another only from most of its signals.
    """
    kept, taken, in_use = [], set(tree_ids), set(earlier.values())
    for need in sorted(needs, key=lambda need: -len(need.signals)):
        before = Counter(earlier[signal.id] for signal in need.signals if signal.id in earlier)
        free = [id for id, _ in before.most_common() if id not in taken]
        if need.known:
            inherits = free and need.id not in in_use and before[free[0]] > before.total() / 2
            id = free[0] if inherits else need.id
        else:
            id = next(id for id in [*free, need.id, _need_id("again", need.id, need.signals[0].id)] if id not in taken)
        taken.add(id)
        kept.append(replace(need, id=id))
    return kept


def _need_id(*subject: str) -> str:
    return insight_id("cluster", *subject).removeprefix("cluster-")

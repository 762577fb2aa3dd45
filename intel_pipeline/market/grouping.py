"""Groups a buyer's signals into pursuits: a fitted model scores pairs, and the likest groups join first."""

import heapq
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from intel_pipeline.demand import Signal
from intel_pipeline.market.likeness import NEIGHBOURS, Comparison, compare_signals

MODEL_FILE = Path(__file__).parent / "data" / "pair_model.json"

# Where people put signals: those with one value stay together, and apart from those with another.
Pins = Mapping[str, str]


@dataclass(frozen=True)
class PairModel:
    """A logistic regression. `benchmarks/pursuit_accuracy.py --fit` makes the bundled one."""

    weights: dict[str, float]
    intercept: float
    threshold: float  # Two groups join when the mean chance of their pairs reaches it.

    def chances(self, comparison: Comparison) -> np.ndarray:
        terms = (self.weights[name] * values for name, values in comparison.features.items())
        return np.asarray(1 / (1 + np.exp(-sum(terms, np.full(len(comparison.first), self.intercept)))))


@cache
def bundled_model() -> PairModel:
    return PairModel(**json.loads(MODEL_FILE.read_text("utf-8")))


def group_signals(
    signals: Iterable[Signal], pins: Pins | None = None, model: PairModel | None = None
) -> list[list[Signal]]:
    """Each group is one buyer's, oldest first."""
    model = model or bundled_model()
    groups = []
    for its in by_buyer(signals).values():
        comparison = compare_signals(its)
        pinned = [(pins or {}).get(signal.id) for signal in its]
        linked = _link(pinned, comparison, model.chances(comparison), model.threshold)
        groups += [[its[place] for place in places] for places in linked]
    return groups


def by_buyer(signals: Iterable[Signal]) -> dict[str, list[Signal]]:
    """Oldest first. A signal with no buyer stands alone."""
    found = defaultdict(list)
    for signal in sorted(signals, key=lambda signal: (signal.day, signal.id)):
        found[signal.buyer_id or signal.id].append(signal)
    return found


def _link(pinned: Sequence[str | None], pairs: Comparison, chances: np.ndarray, threshold: float) -> list[list[int]]:
    """Average linkage over the compared pairs. Pins bind last, so that each side still draws its own likes."""
    members = {place: [place] for place in range(len(pinned))}
    pin = list(pinned)
    links: dict[int, dict[int, tuple[float, int]]] = {place: {} for place in members}  # Summed chances, and pairs.
    queue = []
    for one, other, chance in zip(pairs.first.tolist(), pairs.second.tolist(), chances.tolist(), strict=True):
        links[one][other] = links[other][one] = (chance, 1)
        if chance >= threshold:
            queue.append((-chance, one, other))
    heapq.heapify(queue)

    def mean(one: int, other: int) -> float:
        """A pair that was not compared counts as unlike, but long stories have few of theirs compared."""
        total, compared = links[one][other]
        return total / max(compared, min(len(members[one]) * len(members[other]), 2 * NEIGHBOURS))

    while queue:
        queued, kept, gone = heapq.heappop(queue)
        if kept not in members or gone not in members or len({pin[kept], pin[gone]} - {None}) > 1:
            continue
        if (chance := mean(kept, gone)) < -queued:
            if chance >= threshold:
                heapq.heappush(queue, (-chance, kept, gone))
            continue
        if len(links[kept]) < len(links[gone]):
            kept, gone = gone, kept
        members[kept] += members.pop(gone)
        pin[kept] = pin[kept] or pin[gone]
        for other, (total, compared) in links.pop(gone).items():
            del links[other][gone]
            if other != kept:
                before = links[kept].get(other, (0.0, 0))
                links[kept][other] = links[other][kept] = (before[0] + total, before[1] + compared)
                if (chance := mean(kept, other)) >= threshold:
                    heapq.heappush(queue, (-chance, kept, other))

    groups: dict[str | int, list[int]] = defaultdict(list)
    for place, its in members.items():
        groups[pin[place] or place] += its
    return sorted(map(sorted, groups.values()))

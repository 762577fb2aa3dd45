"""The fitted gate: which of a page's lists is the best, and the chance that it is the right one.

The weights come from benchmarks/fit_learner.py.
"""

import json
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

from intel_pipeline.extraction.learner.doubts import title_doubts
from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.learner.shape import Features, spread
from intel_pipeline.extraction.learner.survey import Candidate

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SHORTLIST = 6
_CLEAR_LEAD = 5
_ODDS = 6  # For each point of rank. More than e, since the penalty on the weights shrinks every gap.


@dataclass(frozen=True)
class Weights:
    """Four linear models, and the least chances for `sure` and for `ask`.

    `by_shape` picks the few lists that are worth embedding, and `rank` orders those. `kind` judges whether the first
    lists bids or meetings, and `reading` whether it has the right rows and titles if the page does.
    """

    by_shape: Features
    rank: Features
    kind: Features
    reading: Features
    sure: float
    ask: float


@dataclass(frozen=True)
class Weighed:
    """A candidate and what is known of it."""

    candidate: Candidate
    features: Features


@cache
def fitted_weights() -> Weights:
    return Weights(**json.loads(WEIGHTS_FILE.read_text("utf-8")))


def score(weights: Features, features: Features) -> float:
    return sum(weight * features.get(name, 0) for name, weight in weights.items())


def chance(weights: Features, features: Features) -> float:
    return (1 + math.tanh(score(weights, features | {"constant": 1}) / 2)) / 2


def confidence(kind: Features, reading: Features, best: Weighed) -> float:
    return 0 if best.candidate.objection else chance(kind, best.features) * chance(reading, best.features)


def weigh(candidates: Sequence[Candidate], earlier: Earlier | None) -> list[Weighed]:
    """All that can be told without embeddings."""
    return [_weigh(candidate, candidates, earlier) for candidate in candidates]


def _weigh(candidate: Candidate, others: Sequence[Candidate], earlier: Earlier | None) -> Weighed:
    features = candidate.shape | title_doubts(candidate, others) | {"ruled_out": float(bool(candidate.objection))}
    if earlier:
        records = spread(candidate.records, 24)
        features |= {
            "has_earlier": 1,
            "known_records": earlier.overlap(records),
            "known_titles": min(1, 3 * fmean(record.title in earlier.titles for record in records)),
            "earlier_words": earlier.title_likeness([record.title for record in records]),
            "stood_beside_earlier": earlier.were_not_records(records),
            "lost_links": max(0, earlier.linked - features["linked"]),
            "lost_dates": max(0, earlier.dated - features["dated"]),
            "goes_back": float(earlier.goes_back(candidate.records)),
        }
    return Weighed(candidate, features)


def shortlist(lists: Sequence[Weighed], by_shape: Features, meaning: Callable[[Candidate], Features]) -> list[Weighed]:
    likeliest = sorted(lists, key=lambda one: -score(by_shape, one.features))[:SHORTLIST]
    return [Weighed(one.candidate, one.features | meaning(one.candidate)) for one in likeliest]


def best_of(lists: Sequence[Weighed], rank: Features) -> Weighed:
    """The first in rank, with how strongly the lists that read the page otherwise contest it."""
    scores = [score(rank, one.features) for one in lists]
    top = max(scores)
    best = lists[scores.index(top)]
    gaps = [top - value for value, one in zip(scores, lists, strict=True) if not _agree(best.candidate, one.candidate)]
    contest = sum(_ODDS**-gap for gap in gaps) / sum(_ODDS ** (value - top) for value in scores)
    return Weighed(best.candidate, best.features | {"rank": top, "contest": contest, "lead": min([*gaps, _CLEAR_LEAD])})


def _agree(one: Candidate, other: Candidate) -> bool:
    """Whether two readings give about the same titles, give or take a number or a date beside them."""
    ours, theirs = ([record.title for record in candidate.records] for candidate in (one, other))
    if 2 * (Counter(ours) & Counter(theirs)).total() >= 0.9 * (len(ours) + len(theirs)):
        return True
    if len(ours) != len(theirs):
        return False
    pairs = (sorted(pair, key=len) for pair in zip(ours, theirs, strict=True))
    return fmean(short in long and 2 * len(short) >= len(long) for short, long in pairs) >= 0.9

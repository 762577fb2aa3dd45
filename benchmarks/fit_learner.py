"""Fits the page learner's gate, and measures it with each site left out in turn.

    python benchmarks/fit_learner.py [--write] [--misses] [--cache FOLDER]

The first run parses some 500 pages and takes minutes. Later runs read their candidates from the cache.
"""

import argparse
import json
import pickle
from collections import Counter
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import numpy as np
from learner_cases import INVENTED, all_cases, scorer
from learner_features import OF_THE_READING, SIGNS
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from intel_pipeline.extraction.learner import gate
from intel_pipeline.extraction.learner.meaning import Meaning, embedding
from intel_pipeline.extraction.learner.verdicts import decide
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL

WHOLE_WEIGHT, VARIANT_WEIGHT = 3, 0.5
RANK_C, CHANCE_C = 0.03, 0.3
RIVALS = 8
MOST_WRONG, LEAST_REFUSED = 0.02, 0.95


class Page:
    """A case with its features, each computed once for all folds."""

    def __init__(self, case, meaning):
        self.case, self._meaning, self._meanings = case, meaning, {}
        is_whole = case.is_labelled or case.site == INVENTED or case.name.endswith("/before")
        self.weight = WHOLE_WEIGHT if is_whole else VARIANT_WEIGHT if case.is_variant else 1
        self.lists = gate.weigh(case.survey.candidates, case.earlier)
        self._index = {id(one.candidate): index for index, one in enumerate(self.lists)}

    def meaning(self, candidate):
        if id(candidate) not in self._meanings:
            self._meanings[id(candidate)] = self._meaning.of(candidate, self.case.survey.title, self.case.earlier)
        return self._meanings[id(candidate)]

    def is_right(self, one):
        return self.case.f1[self._index[id(one.candidate)]] >= scorer.PAGE_PASS_F1

    def grade(self, one):
        """Of two right lists, the better has more of the rows, links and dates."""
        index = self._index[id(one.candidate)]
        return self.is_right(one) * (1 + self.case.f1[index] + 0.5 * self.case.details[index])

    def pairs(self, lists, names):
        """What sets the best list apart from each worse one."""
        grades, table = np.array([self.grade(one) for one in lists]), table_of(lists, names)
        return table[grades.argmax()] - table[grades < grades.max() - 0.1]

    @cached_property
    def shape_tables(self):
        return table_of(self.lists, SIGNS), self.pairs(self.lists, SIGNS)

    def shortlist(self, by_shape):
        """As the gate's own, but with the scores of a hundred lists in one product."""
        scores = self.shape_tables[0] @ np.array([by_shape.get(name, 0) for name in SIGNS])
        likeliest = [self.lists[index] for index in np.argsort(-scores, kind="stable")[: gate.SHORTLIST]]
        return gate.shortlist(likeliest, by_shape, self.meaning)


def names_in(lists):
    return tuple(sorted({name for one in lists for name in one.features} & SIGNS.keys()))


def table_of(lists, names):
    return np.array([[one.features.get(name, 0) for name in names] for one in lists])


def regression(names, table, labels, weights, **options):
    """Weights for the features as they are. One with the wrong sign is dropped, and the rest refitted."""
    scale, signs = np.maximum(table.std(axis=0), 0.3), np.array([SIGNS[name] for name in names])
    model, kept = LogisticRegression(solver="newton-cholesky", **options), np.arange(len(names))
    while True:
        model.fit(table[:, kept] / scale[kept], labels, sample_weight=weights)
        if (is_sound := model.coef_[0] * signs[kept] >= 0).all():
            break
        kept = kept[is_sound]
    fitted = {names[i]: round(float(weight / scale[i]), 4) for i, weight in zip(kept, model.coef_[0], strict=True)}
    return fitted | ({"constant": round(float(model.intercept_[0]), 4)} if model.fit_intercept else {})


def fit_order(names, pages, pairs):
    """Every other pair is turned round, so that the regression has two classes."""
    weights = [page.weight * min(1, RIVALS / len(some)) for page, some in zip(pages, pairs, strict=True) for _ in some]
    signs = np.resize([1, -1], len(weights))
    return regression(names, np.vstack(pairs) * signs[:, None], signs, weights, C=RANK_C, fit_intercept=False)


def fit_chances(judged):
    """The weights of `kind`, from right lists against other pages, and of `reading`, from listings alone."""

    def fit_on(some, names):
        labels, weights = zip(*((page.is_right(best), page.weight) for page, best in some), strict=True)
        return regression(names, table_of([best for _, best in some], names), labels, weights, C=CHANCE_C)

    kinds = [(page, best) for page, best in judged if page.is_right(best) or page.case.group == "others"]
    readings = [(page, best) for page, best in judged if page.case.group != "others"]
    return fit_on(kinds, names_in(best for _, best in judged)), fit_on(readings, OF_THE_READING)


def fit(pages):
    """The thresholds come from chances that these pages got from models which had not seen their sites."""
    pages = [page for page in pages if page.lists]
    names = names_in(page.lists[0] for page in pages)
    columns = [list(SIGNS).index(name) for name in names]
    by_shape = fit_order(names, pages, [page.shape_tables[1][:, columns] for page in pages])
    shortlists = [page.shortlist(by_shape) for page in pages]
    names = names_in(lists[0] for lists in shortlists)
    rank = fit_order(names, pages, [page.pairs(lists, names) for page, lists in zip(pages, shortlists, strict=True)])
    bests = [gate.best_of(lists, rank) for lists in shortlists]
    unseen = []
    for train, test in GroupKFold(5).split(pages, groups=[page.case.site for page in pages]):
        weights = fit_chances([(pages[i], bests[i]) for i in train])
        unseen += [(gate.confidence(*weights, bests[i]), pages[i], bests[i]) for i in test]
    return gate.Weights(by_shape, rank, *fit_chances(list(zip(pages, bests, strict=True))), *thresholds(unseen))


def thresholds(unseen):
    """The least chances that keep wrong pages under MOST_WRONG, and that refuse LEAST_REFUSED of other pages."""
    chances = np.array([value for value, _, _ in unseen])
    weights = np.array([page.weight * (page.case.site != INVENTED) for _, page, _ in unseen])
    wrong = np.array([not page.is_right(best) for _, page, best in unseen])
    other = np.array([page.case.group == "others" for _, page, _ in unseen])
    steps = [step / 100 for step in range(10, 101)]
    sure = next(s for s in steps if s >= 0.5 and np.average(wrong & (chances >= s), weights=weights) <= MOST_WRONG)
    ask = next(s for s in steps if np.average(chances[other] < s, weights=weights[other]) >= LEAST_REFUSED)
    return sure, min(ask, 0.5)


def answer(page, weights):
    """The verdict, the chance, whether the best list is right, and that list."""
    if not page.lists:
        return "refused", 0.0, False, None
    best = gate.best_of(page.shortlist(weights.by_shape), weights.rank)
    confidence = gate.confidence(weights.kind, weights.reading, best)
    return decide(best, confidence, weights)[0], confidence, page.is_right(best), best


def left_out(pages, folds):
    sites = sorted({page.case.site for page in pages} - {INVENTED})
    for fold in range(folds := folds or len(sites)):
        aside = sites[fold::folds]
        weights = fit([page for page in pages if page.case.site not in aside])
        yield from ((page, *answer(page, weights)) for page in pages if page.case.site in aside)


def report(title, results):
    print(f"{title}: {len(results)} pages")
    for group in ("listings", "redesigns", "others"):
        outcomes = Counter(
            verdict if verdict != "sure" else "right" if right else "wrong"
            for page, verdict, _, right, _ in results
            if page.case.group == group
        )
        print(
            f"  {group}: {outcomes.total()};",
            ", ".join(f"{outcomes[o]} {o}" for o in ("right", "wrong", "ask", "refused")),
        )
    chances, rights = np.array([(confidence, right) for _, _, confidence, right, _ in results]).T
    print(f"  Brier score {np.mean((chances - rights) ** 2):.3f}")
    for least in (0.5, 0.7, 0.8, 0.9):
        passed = np.array([right for _, _, confidence, right, _ in results if confidence >= least], dtype=bool)
        print(f"  were it sure from {least}: {passed.sum()} right, {(~passed).sum()} wrong")
    for low, high in ((0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1.01)):
        if (band := (chances >= low) & (chances < high)).any():
            said, were = chances[band].mean(), rights[band].mean()
            print(f"  chance from {low}: {band.sum()} pages, said {said:.2f}, right {were:.2f}")


def print_misses(results):
    for page, verdict, confidence, right, best in results:
        is_miss = verdict != "refused" if page.case.group == "others" else verdict != "sure" or not right
        if is_miss and (page.case.is_labelled or verdict == "sure"):
            records = best.candidate.records if best else []
            print(
                f"{page.case.name}: {verdict} {confidence:.2f}, right {right}, best F1 on offer "
                f"{max(page.case.f1, default=0):.2f}, {len(records)} like {[one.title[:40] for one in records[:2]]}"
            )


def load_pages(folder):
    """The pages, and a function that saves the embeddings made since."""
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "vectors.pickle"
    vectors = pickle.loads(file.read_bytes()) if file.exists() else {}

    def embed(texts):
        if new := [text for text in texts if text not in vectors]:
            vectors.update(zip(new, embedding(DEFAULT_EMBEDDING_MODEL)(new), strict=True))
        return np.array([vectors[text] for text in texts])

    meaning = Meaning(embed)
    return [Page(case, meaning) for case in all_cases(folder)], lambda: file.write_bytes(pickle.dumps(vectors))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--write", action="store_true", help="ship the weights fitted on all pages")
    parser.add_argument("--misses", action="store_true", help="print each miss")
    parser.add_argument("--folds", type=int, help="leave sites out in so many groups, which is quicker")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache" / "intel-pipeline" / "learner")
    options = parser.parse_args()
    pages, save_vectors = load_pages(options.cache)
    weights = fit(pages)
    save_vectors()
    print(f"Sure from {weights.sure}, ask from {weights.ask}", flush=True)
    if options.write:
        gate.WEIGHTS_FILE.write_text(json.dumps(asdict(weights), indent=1) + "\n")
    results = list(left_out(pages, options.folds))
    save_vectors()
    report("Labelled pages", [result for result in results if result[0].case.is_labelled])
    report("Transformed and platform pages", [result for result in results if not result[0].case.is_labelled])
    if options.misses:
        print_misses(results)


if __name__ == "__main__":
    main()

"""Fits the models of actions and of openings, and measures each with every government or source left out in turn.

Usage: fit_judges.py [write] [misses]. With `write` it replaces the weights in intel_pipeline/purchases/data.

They are fitted on the model-labelled records of ../shared/data/labels and on the examples in invented/. A word gets
a weight only if an invented example has it, so that a model learns no government's own vocabulary.
"""

import csv
import gzip
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from support import SHARED

from intel_pipeline.purchases import action, opening
from intel_pipeline.purchases.linear import WORD, Features, LinearModel
from intel_pipeline.records import EARLY_ACTIONS, SURELY_OPENING, SURELY_ROUTINE

INVENTED = "invented"
LOOSENESS = 3.0  # scikit-learn's C.
HEAVIEST_GROUP = 60  # One government's rows together weigh no more than this many.
HERE = Path(__file__).parent


class Example(NamedTuple):
    group: str
    label: str
    title: str
    features: Features


Judged = list[tuple[Example, dict[str, float]]]


def invented(name: str, features: Callable[[str, str], Features]) -> Iterator[Example]:
    label = ""
    for line in (HERE / INVENTED / name).read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif label:
            title, _, text = line.partition(" | ")
            yield Example(INVENTED, label, title, features(title, text))


def labelled(name: str) -> list[dict]:
    return [json.loads(line) for line in (SHARED / "labels" / name).read_text("utf-8").split("\n") if line]


def action_examples() -> Iterator[Example]:
    yield from invented("actions.txt", action.action_features)
    for row in labelled("agenda_items.jsonl"):
        if row["relevant"]:
            yield Example(row["buyer"], row["action"], row["title"], action.action_features(row["title"], row["text"]))


def opening_examples() -> Iterator[Example]:
    yield from invented("openings.txt", opening.opening_features)
    rows = {row["id"]: row for row in labelled("signals.jsonl")}
    for mark in csv.DictReader((SHARED / "labels" / "openings.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        row, label = rows[mark["id"]], "opening" if mark["opening"] == "1" else "routine"
        features = opening.opening_features(row["title"], row["text"], buyer=row["buyer"])
        yield Example(row["id"].partition(":")[0], label, row["title"], features)


def unseen_openings() -> Iterator[Example]:
    """Titles of bids, model-labelled by row number, that are scored and never fitted on."""
    for mark in csv.DictReader((HERE / "unseen_openings.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        with gzip.open(SHARED / "market" / f"{mark['file']}.csv.gz", "rt", encoding="utf-8-sig", newline="") as file:
            title = list(csv.DictReader(file))[int(mark["row"])]["title"]
        yield Example(
            mark["file"], "opening" if mark["opening"] == "1" else "routine", title, opening.opening_features(title, "")
        )


def plain_words() -> list[str]:
    """Those that two governments write in small letters, or that an invented example of a need does."""
    word = re.compile(r"(?<![\w./@])[a-z]{4,}\b(?![./@]\w)")
    writers: Counter[str] = Counter()
    for path in (SHARED / "market").glob("*.csv.gz"):
        writers.update(set(word.findall(gzip.decompress(path.read_bytes()).decode(errors="replace"))))
    examples = Path(opening.__file__).parents[1] / "categorize" / "data" / "examples"
    ours = {found for path in examples.glob("**/*.txt") for found in word.findall(path.read_text("utf-8"))}
    return sorted(ours | {found for found, count in writers.items() if count > 1})


def fit(examples: list[Example]) -> LinearModel:
    general = {name for one in examples if one.group == INVENTED for name in one.features}
    rows = [{k: v for k, v in one.features.items() if k in general or not k.startswith(WORD)} for one in examples]
    sizes = Counter(one.group for one in examples if one.group != INVENTED)
    weights = [HEAVIEST_GROUP / max(sizes[one.group], HEAVIEST_GROUP) for one in examples]
    vectorizer, fitted = DictVectorizer(sparse=False), LogisticRegression(C=LOOSENESS, max_iter=1000)
    fitted.fit(vectorizer.fit_transform(rows), [one.label for one in examples], sample_weight=weights)
    first = [0.0] if len(fitted.classes_) == 2 else []  # Of two classes, scikit-learn scores only the second.
    by_name = zip(vectorizer.feature_names_, fitted.coef_.T.round(3).tolist(), strict=True)
    bias = first + fitted.intercept_.round(3).tolist()
    return LinearModel(fitted.classes_.tolist(), bias, {name: first + row for name, row in by_name})


def left_out(examples: list[Example]) -> Judged:
    groups = sorted({one.group for one in examples} - {INVENTED})
    models = {group: fit([one for one in examples if one.group != group]) for group in groups}
    return [(one, model.chances(one.features)) for g, model in models.items() for one in examples if one.group == g]


def show_found(name: str, pairs: list[tuple[bool, bool]]) -> None:
    wanted, got, both = (sum(column) for column in zip(*((a, b, a and b) for a, b in pairs), strict=True))
    precision, recall, f1 = both / max(got, 1), both / max(wanted, 1), 2 * both / max(wanted + got, 1)
    print(f"{name}: precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f} ({wanted} of {len(pairs)})")


def show_actions(judged: Judged) -> None:
    said = [(one, max(chances, key=chances.__getitem__), max(chances.values())) for one, chances in judged]
    for group in ["", *sorted({one.group for one, _ in judged})]:
        right = [one.label == got for one, got, _ in said if group in one.group]
        print(f"action, {group or 'all'}: {sum(right) / len(right):.2f} of {len(right)}")
    show_found("early signs", [(one.label in EARLY_ACTIONS, got in EARLY_ACTIONS) for one, got, _ in said])
    for low, high in ((0, 0.6), (0.6, 0.9), (0.9, 1)):
        right = [one.label == got for one, got, chance in said if low < chance <= high]
        print(f"confidence {low} to {high}: {sum(right)} of {len(right)} right")
    for one, got, chance in said:
        if "misses" in sys.argv and got != one.label:
            print(f"  {one.group}: {one.label}, got {got} {chance:.2f}: {one.title[:220]}")


def show_openings(judged: Judged) -> None:
    said = [(one, one.label == "opening", chances["opening"]) for one, chances in judged]
    for least in (SURELY_ROUTINE, opening.OPENING_FROM, SURELY_OPENING):
        show_found(f"openings from {least}", [(wanted, chance >= least) for _, wanted, chance in said])
    for group in sorted({one.group for one, _ in judged}):
        show_found(
            group, [(wanted, chance >= opening.OPENING_FROM) for one, wanted, chance in said if one.group == group]
        )
    for one, wanted, chance in said:
        if "misses" in sys.argv and wanted != (chance >= opening.OPENING_FROM):
            print(f"  {one.group}: {one.label}, got {chance:.2f}: {one.title[:120]}")


if __name__ == "__main__":
    if "write" in sys.argv:
        opening.WORDS_FILE.write_text("\n".join(plain_words()) + "\n", "utf-8")
    for examples, show, path in (
        (list(action_examples()), show_actions, action.MODEL_FILE),
        (list(opening_examples()), show_openings, opening.MODEL_FILE),
    ):
        show(left_out(examples))
        if "write" in sys.argv:
            path.write_text(json.dumps(asdict(fit(examples)), separators=(",", ":")) + "\n", "utf-8")
    print("Bids that no model was fitted on:")
    model = fit(list(opening_examples()))
    show_openings([(one, model.chances(one.features)) for one in unseen_openings()])

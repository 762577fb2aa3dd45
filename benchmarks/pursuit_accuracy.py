"""How well signals are grouped into pursuits, with each government left out of the fit in turn.

Usage: pursuit_accuracy.py [--fit]. With --fit it also writes the bundled pair model, fitted on every government.

Columbus's labels are shared data. The others are in pursuit_labels.tsv, by row of the government's file in
`market/`, from 0. All are model-labelled. Figures are over pairs of the signals that are found relevant.
"""

import csv
import gzip
import json
import sys
from collections import defaultdict
from dataclasses import asdict
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sqlalchemy import select
from support import SHARED, intel, new_home, report

from intel_pipeline.market.grouping import MODEL_FILE, PairModel, by_buyer, group_signals
from intel_pipeline.market.likeness import compare_signals
from intel_pipeline.market.pursuits import pursuit_signals_on
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline.store.tables.signals import notices

# For each government: its buyer, its kind of record, and its file's columns under the importer's names.
FILES = {
    "philadelphia-pa": (
        "City of Philadelphia, PA",
        "contract",
        {"title": "short_desc", "vendor": "vendor", "department": "department_name", "amount": "amt"}
        | {"start_date": "start_dt", "end_date": "end_dt"},
    ),
    "phoenix-az": (
        "City of Phoenix, AZ",
        "agenda_item",
        {"title": "AgendaItemTitle", "description": "AgendaItemDescription", "published_at": "MeetingDate"},
    ),
    "santa-ana-ca": (
        "City of Santa Ana, CA",
        "agenda_item",
        {"title": "title", "description": "description", "published_at": "meeting_date"},
    ),
}
PENALTY = 1.0
THRESHOLD = 0.3


def labelled_rows():
    """By government: its buyer, its kind of record, and its rows, each with its pursuit."""
    items = map(json.loads, (SHARED / "labels" / "pursuits.jsonl").read_text("utf-8").splitlines())
    names = {"id": "id", "title": "title", "description": "text", "published_at": "date"}
    rows = [({name: item[key] for name, key in names.items()}, item["pursuit"]) for item in items]
    yield "columbus-oh", "City of Columbus, OH", "agenda_item", rows
    with Path(__file__).with_name("pursuit_labels.tsv").open() as file:
        labels = list(csv.reader(file, delimiter="\t"))
    for government, (buyer, kind, columns) in FILES.items():
        with gzip.open(next((SHARED / "market").glob(f"{government}_*")), "rt", encoding="utf-8-sig") as file:
            records = list(csv.DictReader(file))
        rows = [
            ({"id": row} | {name: records[int(row)][key] for name, key in columns.items()}, pursuit)
            for its_government, row, pursuit in labels
            if its_government == government
        ]
        yield government, buyer, kind, rows


def import_rows(home):
    for government, buyer, kind, rows in labelled_rows():
        with (table := home / "rows.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0][0]))
            writer.writeheader()
            writer.writerows(row for row, _ in rows)
        intel("import", table, "--source", government, "--buyer", buyer, "--kind", kind)


def stored_signals():
    """By government: its signals as the product reads them, and the pursuit of each."""
    labels = {(government, row["id"]): pursuit for government, *_, rows in labelled_rows() for row, pursuit in rows}
    found = defaultdict(list)
    with open_database(Settings()).connect() as conn:
        truth = {row.signal_id: labels[row.source, row.native_id] for row in conn.execute(select(notices))}
        for signal in pursuit_signals_on(conn, None):
            found[signal.source].append(signal)
    return {government: (signals, truth) for government, signals in found.items()}


def examples(signals, truth):
    """The features of each compared pair that is labelled, and whether it is one pursuit."""
    for its in by_buyer(signals).values():
        pairs = compare_signals(its)
        for place, (first, second) in enumerate(zip(pairs.first, pairs.second, strict=True)):
            if its[first].id in truth and its[second].id in truth:
                features = {name: values[place] for name, values in pairs.features.items()}
                yield features, truth[its[first].id] == truth[its[second].id]


def fit(pairs, penalty=PENALTY):
    """A logistic regression in which no likeness may count against a pair, and no difference for it."""
    features, same = zip(*pairs, strict=True)
    rows, same = np.array([[1, *one.values()] for one in features]), np.array(same)

    def loss(weights):
        odds, penalised = rows @ weights, np.r_[0, weights[1:]]
        cost = np.logaddexp(0, odds).sum() - odds @ same + penalty * penalised @ penalised / 2
        return cost, rows.T @ (expit(odds) - same) + penalty * penalised

    signs = [(None, 0) if name.endswith(("differ", "breadth")) else (0, None) for name in features[0]]
    fitted = minimize(loss, np.zeros(rows.shape[1]), jac=True, bounds=[(None, None), *signs]).x.round(3).tolist()
    return PairModel(dict(zip(features[0], fitted[1:], strict=True)), fitted[0], THRESHOLD)


def half_of(truth, half):
    """The labels of every other pursuit."""
    kept = set(sorted(set(truth.values()))[half::2])
    return {signal_id: pursuit for signal_id, pursuit in truth.items() if pursuit in kept}


def measure(signals, truth, model):
    groups = [[one.id for one in group if one.id in truth] for group in group_signals(signals, model=model)]
    got = {frozenset(pair) for group in groups for pair in combinations(group, 2)}
    ids = [one for group in groups for one in group]
    wanted = {frozenset((one, other)) for one, other in combinations(ids, 2) if truth[one] == truth[other]}
    right = len(got & wanted)
    precision, recall = (round(right / len(pairs), 3) if pairs else None for pairs in (got, wanted))
    return {"signals": len(ids), "pairs": len(wanted), "joined": len(got), "precision": precision, "recall": recall}


if __name__ == "__main__":
    with new_home() as home:
        import_rows(home)
        governments = stored_signals()
    pairs = {name: list(examples(*labelled)) for name, labelled in governments.items()}
    for name, (signals, truth) in governments.items():
        others = [pair for other in governments if other != name for pair in pairs[other]]
        report(left_out=name, **measure(signals, truth, fit(others)))
        for half in (0, 1) if name == "columbus-oh" else ():
            model = fit([*others, *examples(signals, half_of(truth, 1 - half))])
            report(left_out=f"half of {name}'s pursuits", **measure(signals, half_of(truth, half), model))
    if "--fit" in sys.argv:
        model = fit(pair for theirs in pairs.values() for pair in theirs)
        MODEL_FILE.write_text(json.dumps(asdict(model), indent=1) + "\n")

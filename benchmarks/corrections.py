"""Feeds every other model-labelled record in as a correction, and scores the rest before and after the refit.

python benchmarks/corrections.py
"""

import json

from support import SHARED, new_home, report

from intel_pipeline import clock
from intel_pipeline.categorize.classifier import Document, load_classifier
from intel_pipeline.learning.corrections import correct
from intel_pipeline.learning.refit import refit
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline_tests.loopback import notice, stored
from intel_pipeline_tests.market import publish


def right_answers(row):
    return row["categories"] or [None]


def accuracy(db, rows):
    documents = [Document(row["title"], row["text"], row["buyer"], row["codes"]) for row in rows]
    with db.connect() as conn:
        answers = load_classifier(conn).classify(documents)
    right = sum(answer.category in right_answers(row) for answer, row in zip(answers, rows, strict=True))
    return round(right / len(rows), 3)


def as_notice(row):
    fields = {name: row[name] for name in ("text", "buyer", "codes")}
    return notice(row["id"], row["title"], published_at=clock.now(), **fields)


def main():
    rows = [json.loads(line) for line in (SHARED / "labels" / "signals.jsonl").read_text().splitlines()]
    taught, kept_back = rows[::2], rows[1::2]
    with new_home():
        db = open_database(Settings())
        publish(db, *map(as_notice, taught))
        signal_ids = {one["native_id"]: signal["id"] for signal in stored(db) for one in signal["notices"]}
        before = accuracy(db, kept_back)
        for row in taught:
            if row["id"] in signal_ids:
                correct(db, signal_ids[row["id"]], right_answers(row)[0], "benchmark")
        result = refit(db, clock.week_start(clock.today()))
        after = accuracy(db, kept_back)
    report(corrections=result.corrections, refit=result.status, scored=len(kept_back), before=before, after=after)


if __name__ == "__main__":
    main()

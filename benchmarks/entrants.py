"""Fits the weights of `vendors/market.py` on half of YC's companies, and scores the shipped ones on the rest."""

import json
import sys
from functools import partial

import numpy as np
import yaml
from sklearn.linear_model import LogisticRegression
from support import REPOSITORY, SHARED, report

from intel_pipeline.embedder import embed
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL
from intel_pipeline.vendors.market import CLEARLY_IN, CLEARLY_OUT, Company, chances_from, evidence_of


def labelled_companies():
    """The companies, whether each is in our market, and whether it is kept aside: those with an odd id are."""
    files = sorted((SHARED / "sources" / "yc").glob("*.json")) or sys.exit(f"No YC files are in {SHARED}.")
    rows = {row["id"]: row for path in files for row in json.loads(path.read_text())}
    positive = yaml.safe_load((REPOSITORY / "intel_pipeline_tests/vendors/yc_labels.yaml").read_text())
    companies = [Company(row["name"], row["one_liner"] or "", row["long_description"] or "") for row in rows.values()]
    return companies, np.isin(list(rows), positive), np.array(list(rows)) % 2 == 1


def scores(found, wanted):
    right = int((found & wanted).sum())
    return {"right": right, "found": int(found.sum()), "wanted": int(wanted.sum()), "companies": len(wanted)}


def main():
    companies, wanted, aside = labelled_companies()
    evidence = evidence_of(companies, partial(embed, DEFAULT_EMBEDDING_MODEL))
    fitted = ~aside & (evidence[:, 0] == 0)  # The first weight is set by hand.
    # A missed entrant is never seen again, and a false one costs a glance.
    model = LogisticRegression(C=3, class_weight={True: 2, False: 1}).fit(evidence[fitted, 1:], wanted[fitted])
    report(start=model.intercept_[0].round(2), weights=model.coef_[0].round(2).tolist())
    chances = chances_from(evidence)
    for part, rows in {"fitted": ~aside, "kept aside": aside}.items():
        for outcome, least in {"joins or is reviewed": CLEARLY_OUT, "joins": CLEARLY_IN}.items():
            report(part=part, outcome=outcome, **scores(chances[rows] >= least, wanted[rows]))


if __name__ == "__main__":
    main()

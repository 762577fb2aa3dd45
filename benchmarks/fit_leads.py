"""Fits the judge of whether a startup sells what a record is about, and measures it with each startup left out.

Usage: fit_leads.py [write] [misses], with INTEL_HOME set to a home that holds all of ../shared/data/market.
With `write` it replaces intel_pipeline/leads/data/fit.json.

fit_labels.tsv pairs each invented startup with records that share a need with it, and with the nearest that share
none. It is model-labelled. invented/fits.tsv adds invented titles of plain bids and of neighbouring products.
"""

import csv
import json
import sys
from dataclasses import asdict, replace
from itertools import product

from fit_judges import Example, left_out, show_found
from fit_judges import fit as fit_model
from lead_quality import DAYS, HERE, invented_startups

from intel_pipeline.categorize.classifier import load_classifier
from intel_pipeline.categorize.model import Document
from intel_pipeline.leads.finding import Prospects
from intel_pipeline.leads.fit import LIKELY, POSSIBLE, WEIGHTS, Matcher
from intel_pipeline.leads.offer import read_offer
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database

UNSTATED = "product", "vendor", "action", "amount_usd", "department"
FORMS = {"{}": {}, "Discussion of options for a new {}": {"signal_type": "agenda_item", "action": "discuss"}}


def rows_of(name):
    return csv.DictReader((HERE / name).read_text().splitlines(), delimiter="\t")


def real_pairs(signals):
    for row in rows_of("fit_labels.tsv"):
        if row["signal_id"] in signals:
            yield row["startup"], signals[row["signal_id"]], row["sells"] == "1"


def invented_pairs(classifier, tree, signals):
    bid = next(one for one in signals.values() if one.signal_type == "rfp" and not one.is_purchase)
    blank = replace(bid, id="invented", text="", intent="", **dict.fromkeys(UNSTATED))
    for row in rows_of("invented/fits.tsv"):
        for column in ("sells", "does_not"):
            for thing, (form, facts) in product(row[column].split("; "), FORMS.items()):
                title = form.format(thing)
                (label,) = classifier.classify([Document(title)])
                read = {"categories": label.categories, "needs": tree.finder.find(title, "", label.categories)}
                yield row["startup"], replace(blank, title=title, **read, **facts), column == "sells"


def main(db):
    prospects = Prospects(db, DAYS[-1])
    tree, signals = prospects.tree, prospects.holdings.signals
    matchers = {one.name: Matcher(read_offer(one, tree), tree) for one in invented_startups("fitting")}
    with db.connect() as conn:
        pairs = [*real_pairs(signals), *invented_pairs(load_classifier(conn), tree, signals)]
    examples = [
        Example(name, "sells" if sells else "other", signal.title, matchers[name].features(signal))
        for name, signal, sells in pairs
    ]
    chances = {id(one): its["sells"] for one, its in left_out(examples)}
    for part in ("real", "invented"):
        its = [one for one, pair in zip(examples, pairs, strict=True) if (pair[1].id == "invented") == (part != "real")]
        show_found(f"{part}, by need", [(one.label == "sells", bool(one.features["shares_a_need"])) for one in its])
        show_found(f"{part}, by the judge", [(one.label == "sells", chances[id(one)] >= LIKELY) for one in its])
        show_found(f"{part}, possible", [(one.label == "sells", chances[id(one)] >= POSSIBLE) for one in its])
        for one in its if "misses" in sys.argv else ():
            if (one.label == "sells") != (chances[id(one)] >= LIKELY):
                print(f"  {part} {one.group}, {one.label}, {chances[id(one)]:.2f}: {one.title[:100]}")
    if "write" in sys.argv:
        WEIGHTS.write_text(json.dumps(asdict(fit_model(examples))) + "\n")


if __name__ == "__main__":
    main(open_database(Settings()))

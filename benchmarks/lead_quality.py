"""Each invented startup's top five leads on three days, to be read against their sources.

Usage: lead_quality.py [PART...], with INTEL_HOME set to a home that holds all of ../shared/data/market.

The startups of invented/startups.csv are invented, and are not stored. The judge was fitted, and the rules were
tuned, on those marked `fitting`. One threshold was set after those marked `first` were read once. Those marked
`second` came last, and nothing was changed for them.
lead_labels.tsv says, model-labelled, which leads a founder would follow. The script itself checks that no lead lies
outside its territory, cites a record that is not public, or follows a fresh award for its need.
"""

import csv
import sys
from collections import Counter
from datetime import date
from pathlib import Path

from support import report

from intel_pipeline.leads import checks
from intel_pipeline.leads.finding import Prospects
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline.vendors.startups import Startup

HERE = Path(__file__).parent
DAYS = date(2024, 3, 20), date(2025, 12, 15), date(2026, 7, 25)
TOP = 5


def invented_startups(part):
    for row in csv.DictReader((HERE / "invented" / "startups.csv").read_text().splitlines()):
        if row["part"] == part:
            lists = {name: tuple(filter(None, row[name].split(";"))) for name in ("territory", "rivals")}
            yield Startup(row["name"].lower(), row["name"], row["description"], row["does not sell"], **lists)


def read_labels():
    rows = csv.DictReader((HERE / "lead_labels.tsv").read_text().splitlines(), delimiter="\t")
    return {(row["startup"], row["day"], row["signal_id"], row["buyer_id"]): row["follow"] for row in rows}


def measure(db, part):
    counts, labels = Counter(), read_labels()
    for day in DAYS:
        prospects = Prospects(db, day)
        for startup in invented_startups(part):
            top = [(startup, lead) for lead in prospects.leads_for(startup)[:TOP]]
            print(f"\n## {startup.name}, {day}: {startup.sells}")
            for _, lead in top:
                key = startup.name, str(day), lead.signal_ids[0], lead.buyer_id
                counts[{"1": "followed", "0": "not_followed"}.get(labels.get(key), "unlabelled")] += 1
                print("\t".join(key), f"{lead.score:.0f} {lead.kind}. {lead.why}", sep="\n    ")
                print(f"    Source: {prospects.holdings.signals[lead.signal_ids[0]].title[:400]}")
            counts.update(lists=1, empty_lists=not top, leads=len(top))
            with db.connect() as conn:
                faults = {
                    "outside_territory": list(checks.outside_territory(top)),
                    "not_public": list(checks.not_public(conn, top, day)),
                    "just_awarded": list(checks.just_awarded(conn, top, day)),
                }
            for name, found in faults.items():
                counts[name] += len(found)
                print(*(f"    FAULT: {one}\n" for one in found), end="")
    report(part=part, **counts)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ("first", "second"):
        measure(open_database(Settings()), chosen)

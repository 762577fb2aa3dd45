"""How well the buyers written in real bids and contracts resolve, with the registry and with none.

Usage: real_buyers.py [tuning] [held-out]. It also lists the misses of each half named. Rules may be adjusted on
the tuning half alone. The labels are in real_buyers.tsv, and are model-labelled.

A name is right if it has its body's level and state, and the buyer of its body's other names and of no other body.
It is wrong if it is given to another government. Any other miss is a body split in two, joined with another or of the
wrong level, or an agency that is counted as its whole state.
"""

import csv
import hashlib
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select
from support import SHARED, intel, new_home, report

from intel_pipeline.facts.deriver import Draft
from intel_pipeline.facts.record import Record
from intel_pipeline.records import Source
from intel_pipeline.settings import Settings
from intel_pipeline.signals.buyer_facts import BUYER
from intel_pipeline.sources.importing.options import ImportOptions
from intel_pipeline.sources.importing.reading import format_of, opened, read_records
from intel_pipeline.sources.importing.result import ImportResult
from intel_pipeline.sources.importing.stage import SOURCE_OPTIONS
from intel_pipeline.store.database import open_database
from intel_pipeline.store.tables.governments import governments
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline.text.words import unaccented

NEW_YORK = {"buyer": "City of New York", "state": "NY"}
# For each file: the column that names the buyer, and what a user would tell `intel import`.
FILES = {
    "market/states_bids.csv.gz": ("agency", {"kind": "bid", "level": "state"}),
    "market/states_contracts.csv.gz": ("agency", {"kind": "contract", "level": "state"}),
    "market/atlanta-ga_bids.csv.gz": (None, {"kind": "bid", "buyer": "City of Atlanta", "state": "GA"}),
    "market/philadelphia-pa_contracts.csv.gz": (
        "department_name",
        {"kind": "contract", "buyer": "City of Philadelphia", "state": "PA"},
    ),
    "market/university-of-nebraska-lincoln-ne_contracts.csv.gz": (
        "Entity Name",
        {"kind": "contract", "buyer": "University of Nebraska-Lincoln", "state": "NE"},
    ),
    "sources/la_ramp/open-bid-opportunities_2025-10.csv": (
        "Department",
        {"buyer": "City of Los Angeles", "state": "CA"},
    ),
    "sources/la_county/open-bids_2026-01.csv": ("Department", {"buyer": "County of Los Angeles", "state": "CA"}),
    "sources/ca_eprocure/events_2025-11.json": ("Details.Dept", {"buyer": "State of California", "state": "CA"}),
    "sources/nyc_city_record/open-solicitations_2026-08-15.json": ("agency_name", NEW_YORK),
    "sources/nyc_city_record/procurement_2014-10_to_12.psv": ("AgencyName", NEW_YORK),
    "sources/scottsdale/solicitations_to-2019.csv": (None, {"buyer": "City of Scottsdale", "state": "AZ"}),
}
TUNING_STATES = "AK AL AZ CA DC GA ID IN MO NC OK PR TN UT VT".split()
GENERAL_KINDS = ("state", "county", "city", "town", "village", "borough", "township")


@dataclass
class Name:
    written: str
    record: Record
    state: str
    body: str
    level: str
    part_of: str | None

    @property
    def half(self):
        return "tuning" if self.state in TUNING_STATES else "held-out"

    def may_join(self, other):
        return self.state == other.state and bool({self.body, self.part_of} & {other.body, other.part_of} - {None})


def labelled_names():
    """Each labelled name, with the record that an import makes of its first row."""
    lines = Path(__file__).with_suffix(".tsv").read_text().splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    labels = {row.pop("name"): row for row in rows}
    for file, (column, given) in FILES.items():
        options = ImportOptions(**given)
        source = Source(Path(file).stem, "file", **{name: given[name] for name in SOURCE_OPTIONS if name in given})
        with opened(SHARED / file, options) as path:
            for one in read_records(path, format_of(path, options), source, options, ImportResult()):
                written = one.row.get(column, "").strip()
                key = hashlib.sha256(f"{file}|{one.row.get('state', '')}|{written}".encode()).hexdigest()[:10]
                if (notice := one.notice) and key in labels:
                    said = {name: getattr(notice, name) for name in ("url", "state", "country", "level", "extra")}
                    record = Record(source, notice.title, buyer=notice.buyer or source.buyer, **said)
                    yield Name(written, record, **labels.pop(key))
    if labels:
        sys.exit(f"No row of the files has these labelled names: {', '.join(labels)}")


def resolve(names):
    """The buyer of each name, and the ids that the registry lists. Nothing is stored."""
    with open_database(Settings()).connect() as conn:
        ids = [facts["buyer_id"].value for facts in BUYER.derive(conn, [Draft(name.record) for name in names])]
        stored = {row.id: row for row in conn.execute(select(buyers))}
        return [stored.get(one) for one in ids], set(conn.scalars(select(governments.c.id)))


def is_named(buyer, key):
    """Whether a known government is the one that a label's key stands for."""
    words = re.findall(r"\w+", unaccented(buyer.name).lower().replace("school", "school educ"))
    has_words = all(any(word.startswith(start) for word in words) for start in key.lstrip("=").split("-"))
    return has_words and key.startswith("=") == (buyer.kind in GENERAL_KINDS)


def verdicts(names, found, listed):
    ids_of, names_of = defaultdict(Counter), defaultdict(list)
    for name, buyer in zip(names, found, strict=True):
        if buyer:
            ids_of[name.state, name.body][buyer.id] += 1
            names_of[buyer.id].append(name)
    for name, buyer in zip(names, found, strict=True):
        if not buyer:
            yield "no buyer"
            continue
        is_known = buyer.id in listed or buyer.kind in GENERAL_KINDS
        is_own = any(key and is_named(buyer, key) for key in (name.body, name.part_of))
        is_shared = not all(map(name.may_join, names_of[buyer.id]))
        usual, *others = ids_of[name.state, name.body].most_common()
        if buyer.state != name.state:
            yield "wrong" if buyer.state else "no state"
        elif buyer.kind == "state" and "state" in name.level and not is_own:
            yield "whole state"
        elif not is_own and (is_known or is_shared):
            yield "wrong"
        elif buyer.level not in name.level.split("|"):
            # Los Angeles County is not the city, though their names share the key's words.
            yield "wrong" if buyer.kind in GENERAL_KINDS else "level"
        elif others and (buyer.id != usual[0] or others[0][1] == usual[1]):
            yield "split"
        else:
            yield "joined with another" if is_shared and buyer.kind not in GENERAL_KINDS else "right"


def measure(names, registry, shown):
    found, listed = resolve(names)
    judged = list(zip(names, found, verdicts(names, found, listed), strict=True))
    for half in ("tuning", "held-out"):
        counts = Counter(verdict for name, _, verdict in judged if name.half == half)
        shares = {verdict: round(counts[verdict] / counts.total(), 3) for verdict in ("right", "wrong")}
        in_registry = sum(bool(buyer and buyer.id in listed) for name, buyer, _ in judged if name.half == half)
        report(registry=registry, half=half, names=counts.total(), listed=in_registry, **shares, counts=counts)
    for name, buyer, verdict in judged:
        if name.half in shown and verdict != "right":
            print(f"  {verdict}: {name.state} {name.written!r} ->", buyer and (buyer.id, buyer.name, buyer.level))


if __name__ == "__main__":
    shown = sys.argv[1:]
    with new_home():
        names = list(labelled_names())
        measure(names, "none", shown)
        intel("governments", "import", SHARED / "governments")
        measure(names, "directories", shown)

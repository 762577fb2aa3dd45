"""Names from one directory, resolved against a registry built without it. `--misses` lists those of the tuning half.

The resolver gets a name and its state. The right answer comes from the row's domain or NCES id, which it does not get.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace

from support import SHARED, report

from intel_pipeline.governments.building import build_registry
from intel_pipeline.governments.directories import read_folder
from intel_pipeline.governments.listings import own_domain
from intel_pipeline.governments.lookup import Registry
from intel_pipeline.governments.places import STATES
from intel_pipeline.governments.resolve import Setting, resolve_buyer

TUNING_STATES = set(sorted(STATES)[::2])


def by_domain(listed, directory):
    """A domain that one Census place alone has gives that place. Any other gives its owner in the other directories."""
    governments = build_registry({name: rows for name, rows in listed.items() if name != directory})
    places, by_code = defaultdict(set), {one.census_id: one for one in governments}
    for row in listed["municipal-websites"]:
        places[own_domain(row.website)].add(row.census_id)
    owners = {domain: one for one in governments for domain in one.domains}
    cases = defaultdict(set)
    for row in listed[directory]:
        domain = own_domain(row.website)
        codes = places.get(domain, ())
        right = by_code.get(*codes) if len(codes) == 1 else None if codes else owners.get(domain)
        # Where the two directories disagree on whether the domain is a county's, neither is taken for the truth.
        if domain and right and right.state == row.state and (row.kind == "county") == (right.kind == "county"):
            cases["Census id" if codes else "domain"].add((row.name, row.state, right.id))
    return governments, cases


def by_nces_id(listed, directory):
    """The titles that districts give their own agenda sites, against a registry built without those titles."""
    governments = build_registry(listed | {directory: [replace(row, alias=None) for row in listed[directory]]})
    districts = {one.nces_id: one.id for one in governments}
    titled = [row for row in listed[directory] if row.alias and row.nces_id in districts]
    return governments, {"NCES id": {(row.alias, row.state, districts[row.nces_id]) for row in titled}}


TRIALS = {"dotgov-domains": by_domain, "non-dotgov-domains": by_domain, "boarddocs-districts": by_nces_id}


def measure(directory, governments, cases, show_misses):
    registry, known = Registry.of(governments), {one.id for one in governments}
    for truth, names in sorted(cases.items()):
        halves, answers = defaultdict(Counter), defaultdict(set)
        for name, state, right in names:
            answers[name, state].add(right)  # One site may serve several districts.
        for (name, state), right in sorted(answers.items()):
            buyer = resolve_buyer(name, Setting(directory, state=state), registry)
            found = buyer and buyer.id
            unplaced = "review" if buyer and buyer.candidates else "new"
            outcome = "right" if found in right else "wrong" if found in known else unplaced
            halves["tuning" if state in TUNING_STATES else "kept aside"][outcome] += 1
            if show_misses and outcome != "right" and state in TUNING_STATES:
                print(directory, truth, outcome, name, found, right, sep=" | ", file=sys.stderr)
        for half, counts in sorted(halves.items()):
            shares = {one: round(counts[one] / counts.total(), 4) for one in ("right", "wrong", "review", "new")}
            report(directory=directory, truth=truth, states=half, names=counts.total(), **shares)


if __name__ == "__main__":
    everything, _ = read_folder(SHARED / "governments")
    for left_out, trial in TRIALS.items():
        measure(left_out, *trial(everything, left_out), "--misses" in sys.argv)

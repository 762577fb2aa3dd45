"""F1 of the vendors, amount, end and route read from the labelled agenda items.

The rules were written on Columbus and Phoenix. `--tuning` measures those alone, and `--misses` lists what is wrong.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from datetime import date

from support import SHARED, report

from intel_pipeline.purchases.amounts import agenda_amount
from intel_pipeline.purchases.payees import read_vendors
from intel_pipeline.purchases.routes import read_route
from intel_pipeline.purchases.said import wording
from intel_pipeline.purchases.terms import read_term

TUNED_ON = ("City of Columbus", "City of Phoenix")
FORMS = {"the", "inc", "llc", "ltd", "corp", "corporation", "co", "company", "lp"}


def same_vendors(wanted, got):
    """Each name holds, or is held by, one on the other side."""
    ours, theirs = (
        [" ".join(word for word in re.findall(r"\w+", name.casefold()) if word not in FORMS) for name in names]
        for names in (got, wanted)
    )
    pairs = [(one, other) for one in ours for other in theirs if one and (one in other or other in one)]
    return {one for one, _ in pairs} == set(ours) and {other for _, other in pairs} == set(theirs)


AGREE = {
    "vendors": same_vendors,
    "amount_usd": lambda wanted, got: abs(wanted - float(got.usd)) <= 0.01 * abs(wanted),
    "ends_on": lambda wanted, got: abs((date.fromisoformat(wanted) - got).days) <= 62,
    "route": lambda wanted, got: wanted == got,
}


def read(item):
    words = wording(item["title"], item["text"])
    routed = read_route(words)
    return {
        "vendors": read_vendors(words),
        "amount_usd": agenda_amount(words),
        "ends_on": read_term(words, date.fromisoformat(item["date"])).end,
        "route": routed and routed.route,
    }


def main():
    counts = defaultdict(Counter)
    for item in map(json.loads, (SHARED / "labels" / "agenda_items.jsonl").read_text("utf-8").splitlines()):
        part = "tuning" if item["buyer"].startswith(TUNED_ON) else "others"
        if not item["relevant"] or ("--tuning" in sys.argv and part != "tuning"):
            continue
        for field, got in read(item).items():
            wanted = item[field]
            is_right = bool(wanted and got and AGREE[field](wanted, got.value))
            counts[part, field].update(labelled=bool(wanted), read=bool(got), right=is_right)
            if "--misses" in sys.argv and (wanted or got) and not is_right:
                print(item["id"], field, "wanted", wanted, "got", got)
    for (part, field), count in sorted(counts.items()):
        report(part=part, field=field, **count, f1=round(2 * count["right"] / (count["labelled"] + count["read"]), 3))


if __name__ == "__main__":
    main()

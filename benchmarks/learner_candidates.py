"""On how many real listings is the right reading among the learner's candidates? This bounds what the gate can reach.

python benchmarks/learner_candidates.py ../shared
"""

import hashlib
import json
import runpy
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from intel_pipeline.extraction.learner.fields import draft_readings
from intel_pipeline.extraction.learner.regions import Regions
from intel_pipeline.extraction.learner.rows import propose_rows
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.extraction.rules import decode_page, read_rows


def labelled_pages(shared: Path) -> Iterator[tuple[Path, dict]]:
    for case in sorted(shared.glob("data/*listings/*/")):
        for page, labels in (("page.html", "expected.json"), ("before.html", "before.json")):
            if (case / page).exists() and (expected := json.loads((case / labels).read_text("utf-8")))["records"]:
                yield case / page, expected


def best_reading(path: Path, expected: dict, pair_up: Callable) -> Counter[str]:
    """The counts of the candidate that passes on titles with the most right links and dates."""
    page, wanted = parse_page(decode_page(path.read_bytes()), expected["url"]), expected["records"]
    passed = []
    for selector, layout in propose_rows(page, Regions(page)):
        for rules in draft_readings(selector, layout, page, None):
            got = [record.to_json() for _, record in read_rows(rules, page)]
            pairs = pair_up(wanted, got) if 0.8 < len(got) / len(wanted) < 1.25 else []
            if 2 * len(pairs) >= 0.9 * (len(wanted) + len(got)):
                counts = Counter(passed=1)
                for name in ("url", "date"):
                    counts[f"{name}s"] = sum(bool(row.get(name)) for row, _ in pairs)
                    counts[f"{name}s_right"] = sum(row[name] == found[name] for row, found in pairs if row.get(name))
                passed.append(counts)
    return max(passed, key=lambda counts: counts["urls_right"] + counts["dates_right"], default=Counter())


def site_of(path: Path) -> str:
    return path.parent.name.split("-")[0]


if __name__ == "__main__":
    shared = Path(sys.argv[1])
    pair_up = runpy.run_path(str(shared / "tools" / "score.py"))["pair_up"]
    pages = list(labelled_pages(shared))
    sites = sorted({site_of(path) for path, _ in pages}, key=lambda site: hashlib.md5(site.encode()).hexdigest())
    totals: dict[str, Counter[str]] = {"tuned": Counter(), "aside": Counter()}
    for path, expected in pages:
        part = "aside" if site_of(path) in sites[::3] else "tuned"
        totals[part] += best_reading(path, expected, pair_up) + Counter(pages=1)
    print(json.dumps(totals))

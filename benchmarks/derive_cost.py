"""An import beside the last release's, and deriving all its facts again beside that import.

Usage: derive_cost.py [NOTICES]. The default is 100,000.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from scale import write_notices
from support import REPOSITORY, intel, new_home, report

from intel_pipeline_tests.release.checkout import unpack


def with_every_rule_changed(folder):
    """A copy of this checkout in which each deriver's module differs, so that every fact is stale."""
    package = shutil.copytree(REPOSITORY / "intel_pipeline", folder / "intel_pipeline")
    derivers = [path for path in package.rglob("*.py") if "= Deriver(" in path.read_text()]
    assert derivers
    for path in derivers:
        path.write_text(f"{path.read_text()}\nCHANGED = True\n")
    return folder


def timed_import(file, code):
    """A first, tiny import fits the classifier, which a real home has in its cache."""
    intel("import", file.with_name("warm.csv"), "--source", "warm", code=code)
    return intel("import", file, "--source", "bids", code=code)[0]


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_notices(folder / "warm.csv", 3)
        write_notices(folder / "bids.csv", count)
        with new_home(release := unpack(folder / "release")):
            released = timed_import(folder / "bids.csv", release)
        with new_home():
            imported = timed_import(folder / "bids.csv", REPOSITORY)
            day = ("analyze", "--day", "2000-01-01")  # It derives what is stale, and has nothing to analyse.
            idle, _ = intel(*day)
            derived, _ = intel(*day, code=with_every_rule_changed(folder / "changed"))
    report(
        notices=count,
        import_seconds=round(imported),
        import_against_release=round(imported / released, 2),
        deriving_against_import=round(derived / imported, 2),
        without_the_commands_start=round((derived - idle) / (imported - idle), 2),
    )

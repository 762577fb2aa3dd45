"""How much slower an import is for resolving its buyers against the full registry.

Usage: resolve_cost.py [NOTICES]. The default is 3,000. They name up to 1,500 towns, so the registry of every state is
read. Two imports differ by more than resolving costs, so one import is sampled: time counts as resolving while the
governments package or the buyer's deriver is on the stack, waits for the database included.
"""

import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import contextmanager

from scale import write_notices
from support import SHARED, intel, new_home, report

from intel_pipeline.cli.main import main

RESOLVING = ("intel_pipeline.governments", "intel_pipeline.signals.buyer")
SAMPLE_SECONDS = 0.01


@contextmanager
def sampled():
    """Seconds, by whether they went on resolving."""
    seconds, last = Counter(), time.perf_counter()

    def sample(_signal, frame):
        nonlocal last
        modules = (one.f_globals.get("__name__", "") for one, _ in traceback.walk_stack(frame))
        before, last = last, time.perf_counter()
        seconds[any(module.startswith(RESOLVING) for module in modules)] += last - before

    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, SAMPLE_SECONDS, SAMPLE_SECONDS)
    try:
        yield seconds
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def run_here(*arguments):
    sys.argv = ["intel", *map(str, arguments)]
    try:
        main()
    except SystemExit as end:
        if end.code:
            raise


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 3_000
    with new_home() as home:
        write_notices(home / "warm.csv", 3)
        write_notices(home / "bids.csv", count)
        intel("governments", "import", SHARED / "governments")
        intel("import", home / "warm.csv", "--source", "warm")  # Fits the classifier, which a real home has cached.
        with sampled() as seconds:
            run_here("import", home / "bids.csv", "--source", "bids")
    report(
        notices=count,
        import_seconds=round(seconds.total(), 1),
        resolving_seconds=round(seconds[True], 1),
        against_no_resolving=round(seconds.total() / seconds[False], 3),
    )

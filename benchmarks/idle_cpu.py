"""The CPU that `intel up` uses with nothing to do, beside the last release's in the same minutes.

Usage: idle_cpu.py [SECONDS]. The default, 1800, holds one idle run of the job `monitor`.
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from homes import Home
from support import REPOSITORY, report

from intel_pipeline_tests.loopback import until
from intel_pipeline_tests.release.checkout import unpack

FIRST_RUNS_SECONDS = 15  # A new home's sensors ask for an audit at once.

if __name__ == "__main__":
    seconds = int(sys.argv[1]) if sys.argv[1:] else 1800
    with ExitStack() as stack:
        release = unpack(stack.enter_context(tempfile.TemporaryDirectory()))
        homes = [stack.enter_context(Home(code, COLLECTION_ENABLED="false")) for code in (REPOSITORY, release)]
        list(ThreadPoolExecutor().map(lambda home: home.intel("up"), homes))
        time.sleep(FIRST_RUNS_SECONDS)
        until(lambda: all(home.runs() and not home.is_busy() for home in homes), 300)
        time.sleep(3)  # A run's process outlives its last event.
        before = [(home.cpu_seconds(), len(home.runs())) for home in homes]
        time.sleep(seconds)
        after = [(home.cpu_seconds(), len(home.runs())) for home in homes]
    ours, theirs = (
        {name: round((used - first[0].get(name, 0)) * 60 / seconds, 2) for name, used in last[0].items()}
        for first, last in zip(before, after, strict=True)
    )
    report(
        seconds=seconds,
        cpu_seconds_a_minute=ours,
        release_cpu_seconds_a_minute=theirs,
        runs_meanwhile=[last[1] - first[1] for first, last in zip(before, after, strict=True)],
        ratio=round(sum(ours.values()) / sum(theirs.values()), 3),
    )

"""`intel --help`, and importing ten new rows into a warm home, beside the last release. The two take turns."""

import os
import resource
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from support import REPOSITORY, new_home, report

from intel_pipeline.clock import today
from intel_pipeline_tests.release.checkout import python_in, unpack

ROUNDS = 3
# Invented. Six are technology, so the keyword and entity models must run.
SUBJECTS = (
    "permitting software, road salt, a cybersecurity assessment, a 311 CRM system, janitorial services, "
    "a grants management platform, fleet tires, body-worn cameras, a website redesign, roof repair"
).split(", ")
CITIES = ["Austin", "Dallas", "Waco", "Tyler"]  # One a round, so that no text has been seen before.


def write_rows(file, city):
    rows = (
        f"{city}-{number},RFP for {subject},{city} seeks proposals for {subject} over three years.,"
        f"City of {city},TX,{today()}"
        for number, subject in enumerate(SUBJECTS)
    )
    file.write_text("\n".join(["id,title,description,buyer,state,published", *rows]))


def timed(code, home, *arguments, prints):
    """Seconds on the clock, and of the command's own CPU."""
    os.environ["INTEL_HOME"] = str(home)
    started, used = time.perf_counter(), _cpu()
    done = subprocess.run(**python_in(code, "-m", "intel_pipeline.cli", *arguments), capture_output=True, text=True)
    assert done.returncode == 0 and prints in done.stdout, done.stdout + done.stderr
    return time.perf_counter() - started, _cpu() - used


def _cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(command, rounds):
    """Medians. The first round only warms the home and the caches."""
    (then, then_cpu), (now, now_cpu) = (
        map(statistics.median, zip(*side, strict=True)) for side in zip(*rounds[1:], strict=True)
    )
    figures = {"release_seconds": then, "seconds": now, "ratio": now / then, "cpu_ratio": now_cpu / then_cpu}
    report(command=command, **{name: round(figure, 2) for name, figure in figures.items()})


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled.
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        sides, file = [], Path(folder, "bids.csv")
        for code in (unpack(Path(folder, "release")), REPOSITORY):
            home = stack.enter_context(new_home(code))
            stack.callback(os.environ.update, INTEL_HOME=str(home))  # So that each stops its own database.
            sides.append((code, home))
        compare("--help", [[timed(*side, "--help", prints="Commands:") for side in sides] for _ in range(ROUNDS + 1)])
        imports = []
        for city in CITIES[: ROUNDS + 1]:
            write_rows(file, city)
            imports.append([timed(*side, "import", file, "--source", "bids", prints="10 new") for side in sides])
        compare("import", imports)

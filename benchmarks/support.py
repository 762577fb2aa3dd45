"""What the benchmarks share: a throwaway home, timed commands, and the real files."""

import json
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

REPOSITORY = Path(__file__).parents[1]
sys.path.append(str(REPOSITORY))  # The loopback servers and the last release's checkout are the tests' own.
SHARED = REPOSITORY.parent / "shared" / "data"
SAM_FILE = SHARED / "sources" / "sam_extract" / "ContractOpportunitiesFullCSV.csv"


@contextmanager
def new_home(code=REPOSITORY):
    """Nothing in it can reach a source or a provider."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            INTEL_HOME=folder, INTEL_CATALOGUE="none", INTEL_COLLECTION_ENABLED="false", INTEL_LLM_PROVIDERS="none"
        )
        os.environ.pop("INTEL_DATABASE_URL", None)
        intel("migrate", code=code)
        try:
            yield Path(folder)
        finally:
            intel("down", code=code)


def intel(*arguments, code=REPOSITORY):
    """Runs a command of that checkout. Returns its seconds, and the peak memory in GB of it and its database."""
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "intel_pipeline.cli", *map(str, arguments)]
        process = psutil.Popen(command, cwd=code, stdout=output, stderr=output)
        while process.poll() is None:
            peak = max(peak, _memory(process))
            time.sleep(0.25)
        if process.returncode:
            output.seek(0)
            sys.exit(output.read().decode()[-3000:])
    return time.perf_counter() - started, peak / 1e9


def report(**figures):
    print(json.dumps(figures, default=str), flush=True)


def _memory(process):
    pid_file = Path(os.environ["INTEL_HOME"], "postgres", "postmaster.pid")
    try:
        server = psutil.Process(int(pid_file.read_text().split()[0]))
        return process.memory_info().rss + sum(one.memory_full_info().pss for one in [server, *server.children()])
    except (OSError, IndexError, psutil.Error):
        return 0

"""Throwaway homes whose services run side by side, and what their processes use."""

import os
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from sqlalchemy import NullPool, create_engine, text
from support import REPOSITORY

from intel_pipeline.settings import Settings
from intel_pipeline.store.database import dagster_database_url, database_url


class Home:
    """It has no catalogue and no provider, so it asks only the sources that it is given."""

    def __init__(self, code=REPOSITORY, **settings):
        self.code, self._folder = code, tempfile.TemporaryDirectory()
        self.path = Path(self._folder.name)
        own = {"HOME": self.path, "CATALOGUE": "none", "LLM_PROVIDERS": "none"}
        own |= {"DAGSTER_PORT": _free_port(), "CONSOLE_PORT": _free_port()}
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("INTEL_")}
        self.env |= {f"INTEL_{name}": str(value) for name, value in (own | settings).items()}
        self.env["PYTHONPATH"] = str(code)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.intel("down")
        self._folder.cleanup()

    def intel(self, *arguments):
        return self.python("-m", "intel_pipeline.cli", *arguments)

    def python(self, *arguments):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.code, env=self.env, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit((done.stdout + done.stderr)[-3000:])
        return done.stdout

    def sql(self, statement, address=database_url):
        url = address(Settings.model_construct(home=self.path))
        with create_engine(url, poolclass=NullPool).begin() as conn:
            result = conn.execute(text(statement))
            return result.all() if result.returns_rows else []

    def runs(self):
        return self.sql("SELECT pipeline_name AS job, status FROM runs ORDER BY id", dagster_database_url)

    def is_busy(self):
        return any(run.status not in ("SUCCESS", "FAILURE", "CANCELED") for run in self.runs())

    def processes(self):
        """By service, with all that each has started."""
        found = {}
        for record in [*self.path.glob("*.pid"), self.path / "postgres" / "postmaster.pid"]:
            with suppress(OSError, psutil.Error):
                service = psutil.Process(int(record.read_text().split()[0]))
                found[record.stem] = [service, *service.children(recursive=True)]
        return found

    def cpu_seconds(self):
        """By service. A process that has ended counts with its parent."""
        used = Counter()
        for service, processes in self.processes().items():
            for process in processes:
                with suppress(psutil.Error):
                    used[service] += sum(process.cpu_times()[:4])
        return used

    def memory_gb(self):
        """Pages that processes share count once."""
        used = 0
        for process in (process for processes in self.processes().values() for process in processes):
            with suppress(psutil.Error):
                used += process.memory_full_info().pss
        return used / 1e9


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]

"""Starts and stops the long-running processes of one home: Dagster's webserver and daemon, and the console."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import requests

from intel_pipeline.errors import UserError

_START_SECONDS = 300
_STOP_SECONDS = 20
_MARK = "INTEL_SERVICE_HOME"  # Inherited by every child, so that orphaned runs and code servers are found too.


@dataclass
class Service:
    home: Path
    name: str
    host: str = "127.0.0.1"
    port: int | None = None
    port_setting: str = ""
    health_path: str = ""
    _child: subprocess.Popen[bytes] | None = field(default=None, init=False)

    @property
    def log_file(self) -> Path:
        return self.home / "logs" / f"{self.name}.log"

    @property
    def _record(self) -> Path:
        return self.home / f"{self.name}.pid"

    def is_running(self) -> bool:
        if self._child:  # A process shows no environment while it replaces itself, as a starting service does.
            return self._child.poll() is None
        try:
            process = psutil.Process(int(self._record.read_text()))
            return process.status() != psutil.STATUS_ZOMBIE and _belongs_to(self.home, process)
        except (OSError, ValueError, psutil.Error):
            return False

    def require_free_port(self) -> None:
        if self.port is None:
            return
        try:
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            socket.create_server((self.host, self.port), family=family).close()
        except OSError as error:
            problem = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise UserError(f"Cannot listen on {self.host}:{self.port}: {problem}. Set {self.port_setting}.") from None

    def start(self) -> None:
        self.log_file.parent.mkdir(parents=True, exist_ok=True)
        with self.log_file.open("ab") as output:
            self._child = subprocess.Popen(
                [sys.executable, "-m", "intel_pipeline.cli", "serve", self.name],
                env={
                    "INTEL_LOG_FORMAT": "json",
                    **os.environ,
                    "INTEL_HOME": str(self.home),
                    _MARK: str(self.home),
                },
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._record.write_text(str(self._child.pid))

    def wait_until_ready(self) -> None:
        give_up_at = time.monotonic() + _START_SECONDS
        while self.is_running() and time.monotonic() < give_up_at:
            if self.port is None or self._answers():
                return
            time.sleep(0.5)
        last_lines = " ".join(self.log_file.read_text(errors="replace").splitlines()[-2:])[-400:]
        raise UserError(f"The {self.name} did not start: {last_lines} (more in {self.log_file})")

    def _answers(self) -> bool:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        address = f"[{host}]" if ":" in host else host
        with requests.Session() as session, suppress(requests.RequestException):
            session.trust_env = False
            return session.get(f"http://{address}:{self.port}{self.health_path}", timeout=5).ok
        return False


def stop_services(home: Path) -> bool:
    """Returns whether there was anything to stop."""
    ours = [process for process in psutil.process_iter() if _belongs_to(home, process)]
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        for process in ours:
            with suppress(psutil.NoSuchProcess):
                stop(process)
        give_up_at = time.monotonic() + _STOP_SECONDS
        while any(_belongs_to(home, process) for process in ours) and time.monotonic() < give_up_at:
            time.sleep(0.2)
    return bool(ours)


def _belongs_to(home: Path, process: psutil.Process) -> bool:
    try:
        return process.environ().get(_MARK) == str(home)
    except (psutil.Error, OSError):
        return False

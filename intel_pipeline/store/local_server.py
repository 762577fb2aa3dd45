"""The private PostgreSQL server of one home. It listens only on a socket in a folder that others cannot enter."""

import hashlib
import logging
import os
import pwd
import shutil
import subprocess
from pathlib import Path

import psutil
from filelock import FileLock
from sqlalchemy import URL

from intel_pipeline.errors import UserError
from intel_pipeline.settings.core import CoreSettings, running_as_root
from intel_pipeline.store.binaries import postgres_programs

log = logging.getLogger(__name__)

ROLE = "intel"
_UNPRIVILEGED_USER = "nobody"
_SERVER_OPTIONS = {
    "listen_addresses": "''",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    "jit": "off",
    "timezone": "UTC",
    "log_min_error_statement": "panic",  # A failed statement may hold text that is not yet redacted.
}


class LocalServer:
    def __init__(self, settings: CoreSettings) -> None:
        self.home = home = settings.home
        self._cache = settings.cache
        self.data = home / "postgres"
        self.log_file = home / "logs" / "postgres.log"
        # A socket's path may have about 100 characters, which a home's own path can pass.
        self.socket_folder = Path("/tmp", f"intel-{hashlib.sha256(bytes(home)).hexdigest()[:16]}")

    def url(self, database: str) -> URL:
        query = {"host": str(self.socket_folder)}
        return URL.create("postgresql+psycopg2", ROLE, port=5432, database=database, query=query)

    def exists(self) -> bool:
        return (self.data / "PG_VERSION").exists()

    def is_running(self) -> bool:
        try:
            process_id = int((self.data / "postmaster.pid").read_text().split("\n")[0])
            process = psutil.Process(process_id)
            alive = process.name() == "postgres" and process.status() != psutil.STATUS_ZOMBIE
        except (OSError, ValueError, psutil.Error):
            return False
        return alive and (self.socket_folder / ".s.PGSQL.5432").exists()

    def start(self) -> None:
        """Create and start the server if need be. Safe when several commands begin at once."""
        try:
            self.log_file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"Cannot use {self.home} as the home ({error.strerror}). Set INTEL_HOME.") from None
        with FileLock(self.home / "postgres.lock"):
            if self.is_running():
                return
            if not self.exists():
                self._initialise()
            self._make_private_folder(self.socket_folder)
            # No server of ours is alive, but after a crash its process id may be a zombie's or another program's.
            if not self._process_holds_data():
                (self.data / "postmaster.pid").unlink(missing_ok=True)
                (self.socket_folder / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
            options = {**_SERVER_OPTIONS, "unix_socket_directories": self.socket_folder}
            flags = " ".join(f"-c {name}={value}" for name, value in options.items())
            self._run(self.data, "pg_ctl", "restart", "--wait", "--timeout=300", "--options", flags)

    def stop(self) -> bool:
        """Returns whether there was a server to stop."""
        if not self._process_holds_data():
            return False
        self._run(self.data, "pg_ctl", "stop", "--wait", "--timeout=300", "--mode=fast")
        shutil.rmtree(self.socket_folder, ignore_errors=True)
        return True

    def _process_holds_data(self) -> bool:
        postgres = (process for process in psutil.process_iter(["name"]) if process.info["name"] == "postgres")
        return any(_working_folder(process) == self.data for process in postgres)

    def _initialise(self) -> None:
        log.info("Creating the local database in %s", self.data)
        # Made beside its place and then renamed, so that an interrupted start leaves no half-made database.
        partial = self.data.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        self._make_private_folder(partial)
        self._run(partial, "initdb", f"--username={ROLE}", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8")
        partial.rename(self.data)

    def _make_private_folder(self, folder: Path) -> None:
        owner = _server_user()
        if not os.path.lexists(folder):
            folder.mkdir(mode=0o700)
            os.chown(folder, owner.pw_uid, -1)
        found = folder.lstat()
        if found.st_uid != owner.pw_uid or found.st_mode & 0o077:
            raise UserError(f"{folder} belongs to someone else or is open to others. Remove it and try again.")

    def _run(self, data: Path, program: str, *arguments: str) -> None:
        owner = _server_user()
        as_root = running_as_root()
        # The unprivileged user may be unable to walk to root's home. It starts inside the folder instead.
        data_path = "/proc/self/cwd" if as_root else str(data)
        with self.log_file.open("ab") as output:
            done = subprocess.run(
                [postgres_programs(self._cache) / program, "--pgdata", data_path, *arguments],
                cwd=data,
                env={"PATH": os.defpath, "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                user=owner.pw_uid if as_root else None,
                group=owner.pw_gid if as_root else None,
                extra_groups=[] if as_root else None,
            )
        if done.returncode:
            last_lines = " ".join(self.log_file.read_text(errors="replace").splitlines()[-4:])
            raise UserError(f"The local database's {program} failed: {last_lines} (more in {self.log_file})")


def _server_user() -> pwd.struct_passwd:
    """PostgreSQL refuses to run as root."""
    return pwd.getpwnam(_UNPRIVILEGED_USER) if running_as_root() else pwd.getpwuid(os.geteuid())


def _working_folder(process: psutil.Process) -> Path | None:
    try:
        return Path(process.cwd())
    except psutil.Error:
        return None

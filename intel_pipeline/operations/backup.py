"""One file that holds a whole home: both databases and the company profile."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from sqlalchemy import URL, Engine, NullPool, create_engine, inspect, text

from intel_pipeline.errors import UserError
from intel_pipeline.operations.processes import stop_services
from intel_pipeline.settings import Settings
from intel_pipeline.store.binaries import POSTGRES_MAJOR, postgres_programs
from intel_pipeline.store.database import create_database, dagster_database_url, database_url, open_unchecked
from intel_pipeline.store.schema import require_known, stored_revision

FORMAT = "intel-pipeline backup 1"
_DUMPS = ("dagster.dump", "intel.dump")
_FILES = ("profile.yaml", "learned.json")
_SUSPEND_SENDING = """INSERT INTO public.home_state VALUES ('sending_suspended', 'true')
    ON CONFLICT (key) DO UPDATE SET value = 'true';"""


def back_up(settings: Settings, target: Path) -> None:
    """Safe while runs go on: each database is read in one snapshot."""
    if target.exists():
        raise UserError(f"{target} exists already. Choose another name.")
    with open_unchecked(settings).connect() as conn:
        revision = stored_revision(conn)
    if revision is None:
        raise UserError("This home holds nothing yet, so there is nothing to back up.")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        partial = Path(folder, "backup")
        partial.touch(mode=0o600)
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr("FORMAT", f"{FORMAT}\n{revision}\n")
            for name, url in _databases(settings).items():
                create_database(url)
                _run(settings, "pg_dump", url, "--format=custom", "--no-owner", "--no-acl", f"--file={folder}/{name}")
                archive.write(Path(folder, name), name)
            for name in filter(lambda name: (settings.home / name).exists(), _FILES):
                archive.write(settings.home / name, name)
        partial.rename(target)


def restore(settings: Settings, source: Path, replace: bool) -> None:
    """Each database is replaced in one transaction, which also suspends sending."""
    db = open_unchecked(settings)
    with tempfile.TemporaryDirectory() as folder:
        _unpack(source, Path(folder))
        if not replace and _holds_data(db):
            raise UserError("This home holds data. Restore into a new INTEL_HOME, or give --replace to overwrite it.")
        stop_services(settings.home)
        for name, url in _databases(settings).items():
            create_database(url)
            script = Path(folder, f"{name}.sql")
            _run(settings, "pg_restore", None, "--no-owner", "--no-acl", f"--file={script}", str(Path(folder, name)))
            steps = ["--command=DROP SCHEMA public CASCADE; CREATE SCHEMA public", f"--file={script}"]
            steps += [f"--command={_SUSPEND_SENDING}"] * (name == "intel.dump")
            options = ["--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1"]
            _run(settings, "psql", url, *options, *steps, "--command=ANALYZE")
        settings.home.mkdir(parents=True, exist_ok=True)
        for name in filter(lambda name: Path(folder, name).exists(), _FILES):
            shutil.copy(Path(folder, name), settings.home / name)


def _databases(settings: Settings) -> dict[str, URL]:
    return dict(zip(_DUMPS, (dagster_database_url(settings), database_url(settings)), strict=True))


def _unpack(source: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            written_as, revision = archive.read("FORMAT").decode().splitlines()
            if written_as != FORMAT:
                raise UserError(f"{source} was made by a newer version ({written_as}).")
            require_known(revision)
            archive.extractall(folder, [*_DUMPS, *(name for name in _FILES if name in archive.namelist())])
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise UserError(f"{source} is not a whole backup made by `intel backup`. Nothing was changed.") from None


def _holds_data(db: Engine) -> bool:
    with create_engine(db.url, poolclass=NullPool).connect() as conn:
        used = "SELECT EXISTS (SELECT FROM notices) OR EXISTS (SELECT FROM users WHERE signed_in_at IS NOT NULL)"
        return inspect(conn).has_table("notices") and bool(conn.scalar(text(used)))


def _run(settings: Settings, program: str, url: URL | None, *arguments: str) -> None:
    """The bundled programs refuse a newer server, which needs its own on PATH."""
    with open_unchecked(settings).connect() as conn:
        is_newer = int(conn.scalar(text("SHOW server_version_num"))) // 10_000 > POSTGRES_MAJOR
    path = (is_newer and shutil.which(program)) or postgres_programs(settings.cache) / program
    address = [f"--dbname={url.set(drivername='postgresql')._replace(password=None).render_as_string()}"] if url else []
    password = {"PGPASSWORD": str(url.password)} if url and url.password else {}
    done = subprocess.run([path, *address, *arguments], env=os.environ | password, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"{program} failed: {' '.join(done.stderr.split())[-400:]}")

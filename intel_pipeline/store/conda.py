"""Installs programs from conda-forge, once, into the cache that all homes share."""

import logging
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from intel_pipeline.errors import UserError

log = logging.getLogger(__name__)


def conda_environment(prefix: Path, packages: list[str], no_deps: bool = False) -> Path | None:
    """The folder that holds these packages, or None where they are not installed and no conda tool is on PATH."""
    finished = prefix / ".installed"
    if finished.exists():
        return prefix
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool is None:
        return None
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_suffix(".lock")):
        if not finished.exists():
            log.info("Installing %s from conda-forge into %s (once)", " ".join(packages), prefix)
            shutil.rmtree(prefix, ignore_errors=True)
            command = [tool, "create", "--yes", "--quiet", "--prefix", str(prefix)]
            command += ["--override-channels", "--channel", "conda-forge", *(["--no-deps"] if no_deps else [])]
            done = subprocess.run([*command, *packages], capture_output=True, text=True, umask=0o022)
            if done.returncode:
                raise UserError(f"Could not install {' '.join(packages)}: {done.stderr.strip()[-500:]}")
            finished.touch()
    return prefix

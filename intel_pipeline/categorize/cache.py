"""Keeps fitted arrays in the user's cache, so that a process starts without fitting."""

import io
import logging
import os
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

logger = logging.getLogger(__name__)

FILES_KEPT = 40

Arrays = dict[str, "np.ndarray"]


def cached_arrays(cache: Path, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The arrays saved under `key`. When two processes miss at once, one computes and the other waits."""
    import numpy as np
    from filelock import FileLock

    path = cache / "classifier" / f"{key}.npz"
    if saved := _load(path):
        return saved
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_suffix(".lock"))
        lock.acquire()
    except OSError as error:
        logger.warning("The classifier is fitted at every start, because INTEL_CACHE cannot be written: %s", error)
        return compute()
    try:
        if saved := _load(path):
            return saved
        arrays = compute()
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        write_atomically(path, content.getvalue())
        _drop_oldest(path.parent)
        return arrays
    finally:
        lock.release()


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as part:
        part.write(content)
    Path(part.name).replace(path)


def _load(path: Path) -> Arrays | None:
    import numpy as np

    try:
        with np.load(path) as saved:
            arrays = dict(saved)
        path.touch()
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return None
    return arrays


def _drop_oldest(folder: Path) -> None:
    for path in sorted(folder.glob("*.npz"), key=os.path.getmtime)[:-FILES_KEPT]:
        path.unlink(missing_ok=True)
        path.with_suffix(".lock").unlink(missing_ok=True)

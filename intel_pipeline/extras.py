"""Imports a library without the optional libraries that it would load and we do not use."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Hider(threading.local):
    """Each thread has its own names, so one that needs a hidden library meanwhile still gets it."""

    names: tuple[str, ...] = ()

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> None:
        if fullname in self.names:
            raise ModuleNotFoundError(f"{fullname} is left out of this import", name=fullname)


_hider = _Hider()
sys.meta_path.insert(0, _hider)


@contextmanager
def without_extras(*names: str) -> Iterator[None]:
    """Inside, these libraries seem not to be installed, unless they are loaded already."""
    before, _hider.names = _hider.names, names
    try:
        yield
    finally:
        _hider.names = before

"""Sets Python's garbage collector for a process of ours. A program that only imports the package keeps its own."""

import atexit
import gc

_NEW_OBJECTS = 20_000  # Between two collections. Python's own figure is 700.


def collect_less_often() -> None:
    """Dagster and the models load millions of lasting objects, which each full collection walks, as does the exit."""
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)

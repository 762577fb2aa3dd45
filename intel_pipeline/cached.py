"""Keeps in the cache folder what every process would otherwise work out again from a library's data."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import get_ident
from typing import Any

from intel_pipeline.settings.core import CoreSettings


@cache
def cache_folder() -> Path:
    return CoreSettings().cache


def cached_json(name: str, build: Callable[[], Any]) -> Any:
    """`name` must change with the result. A file that is damaged or cannot be written only costs time."""
    file = cache_folder() / "word-lists" / f"{name}.json"
    with suppress(OSError, ValueError):
        return json.loads(file.read_bytes())
    text = json.dumps(build())
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(f".{os.getpid()}-{get_ident()}")
        partial.write_text(text, "utf-8")
        partial.replace(file)
    return json.loads(text)

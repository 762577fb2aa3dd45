"""Files packed with gzip."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from intel_pipeline.errors import UserError

SIGNATURE = b"\x1f\x8b"
CHUNK_BYTES = 1 << 20


@contextmanager
def unpacked(path: Path, limit_for: Callable[[bytes], int]) -> Iterator[Path]:
    """The file itself, or a temporary plain copy of it. `limit_for` gives the most bytes, from the first of them."""
    with path.open("rb") as file:
        is_packed = file.read(len(SIGNATURE)) == SIGNATURE
    if not is_packed:
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        try:
            _unpack(path, copy, limit_for)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise UserError(f"{path.name} is damaged or cut short ({error}). Download or pack it again.") from error
        yield copy


def _unpack(path: Path, copy: Path, limit_for: Callable[[bytes], int]) -> None:
    with gzip.open(path) as packed, copy.open("wb") as plain:
        chunk = packed.read(CHUNK_BYTES)
        limit = limit_for(chunk)
        while chunk:
            plain.write(chunk)
            if plain.tell() > limit:
                raise UserError(f"{path.name} unpacks to more than {limit // 10**6:,} MB, the limit. Split it.")
            chunk = packed.read(CHUNK_BYTES)

"""Takes erased details out of a raw body."""

import email
import email.policy
import html
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from intel_pipeline.extraction.pdf import UnreadablePdf, is_pdf, read_pdf
from intel_pipeline.store.erasure import Eraser

_CHUNK_BYTES = 1 << 22
_JSON_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}")


def copy_without(source: IO[bytes], target: IO[bytes], eraser: Eraser) -> bool:
    """Whether a detail was found. Where it is in a form that cannot be edited, such as a PDF, `target` stays empty."""
    if any(eraser.text(text) != text for text in _packed_texts(source)):
        return True
    source.seek(0)
    found = False
    while lines := source.readlines(_CHUNK_BYTES):
        text = b"".join(lines).decode(errors="surrogateescape")
        cleaned = eraser.text(text)
        found |= cleaned != text
        if any(eraser.text(reading) != reading for reading in _other_readings(cleaned)):
            target.seek(0)
            return True
        target.write(cleaned.encode(errors="surrogateescape"))
    return found


def _other_readings(text: str) -> Iterator[str]:
    """A name may be escaped, split by tags, or in another encoding."""
    yield re.sub(r"<[^<>]{0,200}>", " ", html.unescape(_JSON_ESCAPE.sub(lambda code: json.loads(f'"{code[0]}"'), text)))
    yield text.encode(errors="surrogateescape").decode("cp1252", errors="replace").replace("\0", "")


def _packed_texts(source: IO[bytes]) -> Iterator[str]:
    source.seek(0)
    head = source.read(4096)
    source.seek(0)
    if is_pdf(head):
        with suppress(UnreadablePdf):
            yield " ".join(line.text for line in read_pdf(source.read()).lines)
    elif head.startswith(b"PK"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(source) as workbook:
            yield from (workbook.read(name).decode(errors="replace") for name in workbook.namelist())
    elif re.search(rb"(?im)^Content-Transfer-Encoding:", head):
        parts = email.message_from_bytes(source.read(), policy=email.policy.default).walk()
        yield from (part.get_content() for part in parts if part.get_content_maintype() == "text")

"""Rows as a spreadsheet to download."""

import tempfile
from collections.abc import Iterator, Sequence
from typing import IO, Literal

from fastapi import Response
from fastapi.responses import StreamingResponse

from intel_pipeline.exports import spreadsheets

_MEDIA_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


def spreadsheet(name: str, kind: Literal["csv", "xlsx"], columns: Sequence[str], rows: spreadsheets.Rows) -> Response:
    """It goes through a file, so that a slow download holds no database connection."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    if kind == "csv":
        file.writelines(spreadsheets.csv_chunks(columns, rows))
    else:
        spreadsheets.write_xlsx(columns, rows, file)
    headers = {"Content-Disposition": f'attachment; filename="{name}.{kind}"'}
    return StreamingResponse(_chunks(file), media_type=_MEDIA_TYPES[kind], headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(1 << 16):
            yield chunk

"""SAM.gov's daily extract of contract opportunities."""

import codecs
import csv
from collections.abc import Iterable, Iterator

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.sam import SAM_TIMEZONE, sam_notice
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

NEEDED_COLUMNS = {"NoticeId", "Title", "Sol#", "PostedDate"}
CONTACT_COLUMNS = [
    f"{rank}Contact{part}" for rank in ("Primary", "Secondary") for part in ("Fullname", "Email", "Phone", "Fax")
]
MAX_CELL_CHARACTERS = 10_000_000


class SamExtract(Connector):
    """Every active federal notice, from SAM.gov's daily CSV file. No key and no quota."""

    name = "sam_extract"
    option_names = ()
    default_timezone = SAM_TIMEZONE
    full_file = True
    tried_on_recorded_replies = True
    lookback_days = 3  # The file is rebuilt overnight, and now and then a night is missed.
    first_lookback_days = 3650

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(self.source.url)]

    def rows(self, reply: Reply) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
        reader = csv.DictReader(map(_decode, reply.stream()), restkey="surplus cells")
        try:
            if not set(reader.fieldnames or ()) >= NEEDED_COLUMNS:
                raise WrongShape(f"expected SAM's CSV extract, with the columns {', '.join(sorted(NEEDED_COLUMNS))}")
            rows = (row for row in reader if any(row.values()))
            first = next(rows, None)
            if first is None:
                raise WrongShape("the extract has a header and no notices, as during an outage at SAM.gov")
            yield first
            yield from rows
        except csv.Error as error:
            raise WrongShape(f"the extract is not well-formed CSV at line {reader.line_num}: {error}") from error

    def in_window(self, row: Row, window: Window) -> bool:
        posted_at = parse_instant(row["PostedDate"], SAM_TIMEZONE)
        return posted_at is None or window.start <= posted_at < window.end

    def to_notice(self, row: Row) -> RawNotice:
        if any(row.get("surplus cells", ())) or None in row.values():
            raise ValueError("it does not have as many cells as the header")
        return sam_notice(row, [row.get(column) for column in CONTACT_COLUMNS])

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        header = _decode(head.partition(b"\n")[0])
        return {column.strip('"\r') for column in header.split(",")} >= NEEDED_COLUMNS


def _decode(line: bytes) -> str:
    """SAM writes cp1252, and tools that save the file again write UTF-8."""
    try:
        return codecs.decode(line, "utf-8-sig")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")

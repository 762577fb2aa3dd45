"""Which format a file has, and its records. Nothing here touches the database."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from intel_pipeline.errors import UserError
from intel_pipeline.extraction.pdf import is_pdf
from intel_pipeline.extraction.procedure import PROCEDURE
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.connectors.budget import Budget
from intel_pipeline.sources.connectors.documents import Documents
from intel_pipeline.sources.importing.agendas import AgendaReader
from intel_pipeline.sources.importing.columns import header_test, type_columns
from intel_pipeline.sources.importing.contracts import ContractReader
from intel_pipeline.sources.importing.grid import Table, TableRow
from intel_pipeline.sources.importing.headers import key
from intel_pipeline.sources.importing.options import BUDGET, RECORD_KINDS, ImportOptions
from intel_pipeline.sources.importing.packed import unpacked
from intel_pipeline.sources.importing.repeats import part_shared_ids, without_copies
from intel_pipeline.sources.importing.result import ImportResult, Record
from intel_pipeline.sources.importing.rows import TableReader
from intel_pipeline.sources.importing.saved_pages import MEETING_DATE, SAVED_PAGES, SavedPage
from intel_pipeline.sources.importing.tables import MAX_TABLE_BYTES, checked_size, read_table
from intel_pipeline.sources.messages import Reply, Request, WrongShape
from intel_pipeline.sources.staging import read_notice, read_rows, reason_for

READERS: dict[str, type[TableReader]] = {"agenda_item": AgendaReader, "contract": ContractReader}
HEAD_BYTES = 65_536
MAX_STREAMED_BYTES = 1_500_000_000  # A year of SAM's archive is about 1 GB.


def opened(path: Path, options: ImportOptions) -> AbstractContextManager[Path]:
    """The file, unpacked if it is a .gz. The limits of size hold for what it unpacks to."""
    checked_size(path, MAX_STREAMED_BYTES)
    return unpacked(path, lambda head: _limit_bytes(_platform(head[:HEAD_BYTES], options)))


def _limit_bytes(platform: type[Connector] | Connector | None) -> int:
    return MAX_STREAMED_BYTES if platform and platform.full_file else MAX_TABLE_BYTES


def format_of(path: Path, options: ImportOptions) -> type[Connector] | None:
    """The connector whose own format the file has. None for a table."""
    checked_size(path, MAX_STREAMED_BYTES)
    with path.open("rb") as file:
        return _platform(file.read(HEAD_BYTES), options)


def _platform(head: bytes, options: ImportOptions) -> type[Connector] | None:
    if options.kind == BUDGET:
        return Budget
    if options.describes_table and not is_pdf(head):
        return None
    is_prose_page = re.search(rb"(?i)<html\b", head[:2000]) and not re.search(rb"(?i)<table\b", head)
    platforms: list[type[Connector]] = [*SAVED_PAGES, *connector_classes().values()]
    recognised = (platform for platform in platforms if platform.recognises(head))
    return next(recognised, Documents if is_prose_page else None)


def read_records(
    path: Path, platform: type[Connector] | None, source: Source, options: ImportOptions, result: ImportResult
) -> Iterator[Record]:
    if options.meeting_date:
        if platform not in SAVED_PAGES:
            raise UserError("--meeting-date is for an agenda saved from BoardDocs, Hyland or PrimeGov.")
        source = replace(source, config=source.config | {MEETING_DATE: options.meeting_date})
    if platform:
        result.format = platform.name
        zone = options.timezone or (platform.default_timezone if source.timezone == "UTC" else source.timezone)
        connector = platform(replace(source, timezone=zone))
        return without_copies(_platform_records(path, connector, options.kind, result), result)
    result.format = "table"
    table = read_table(path, header_test(options.mapping), encoding=options.encoding, sheet=options.sheet)
    result.notes += table.notes
    readers = [reader(part, source, options, result) for reader, part in _parts(table, source, options)]
    records = [record for reader in readers for record in reader.records()]
    if records and not any(record.notice or record.reason == PROCEDURE for record in records):
        raise UserError(f"{path.name} has no row that can be stored. At {records[0].place}: {records[0].reason}.")
    part_shared_ids(records, result)
    return without_copies(records, result)


def _parts(table: Table, source: Source, options: ImportOptions) -> list[tuple[type[TableReader], Table]]:
    """The rows of each kind, with their reader: by `--kind`, else by what a column of types says of each row."""
    if options.kind or source.side != "demand":
        return [(READERS.get(options.kind or "", TableReader), table)]
    types = type_columns(table, options.mapping)
    parts: dict[type[TableReader], list[TableRow]] = defaultdict(list)
    for row in table.rows:
        is_item = any(key(row.cells.get(header, "")) in ("agendaitem", "agendaitems") for header in types)
        parts[AgendaReader if is_item else TableReader].append(row)
    if AgendaReader not in parts:
        return [(TableReader, table)]
    if all(row.problem for row in parts[TableReader]):
        return [(AgendaReader, table)]
    return [(reader, Table(table.headers, rows)) for reader, rows in parts.items()]


def _platform_records(path: Path, connector: Connector, kind: str | None, result: ImportResult) -> Iterator[Record]:
    checked_size(path, _limit_bytes(connector))
    with path.open("rb") as file:
        try:
            for number, row in enumerate(read_rows(connector, Reply(Request(path.name), file)), 1):
                record = Record(f"record {number}", row, reason=PROCEDURE)
                if isinstance(connector, SavedPage) and (note := connector.note_on(row)) and note not in result.notes:
                    result.notes.append(note)
                try:
                    record.notice = read_notice(connector, row)
                except Exception as error:
                    record.reason = reason_for(error)
                # A platform's list of bids may hold awards too.
                if record.notice and kind in RECORD_KINDS and (kind, record.notice.signal_type) != ("bid", "award"):
                    record.notice.signal_type = RECORD_KINDS[kind]
                yield record
        except WrongShape as error:
            raise UserError(f"{path.name} cannot be imported as {connector.name}: {error}.") from error

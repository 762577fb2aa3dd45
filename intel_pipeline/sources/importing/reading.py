"""Which format a file has, and its records. Nothing here touches the database."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from intel_pipeline.errors import UserError
from intel_pipeline.extraction.pdf import is_pdf
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.connectors.documents import Documents
from intel_pipeline.sources.importing.columns import header_test
from intel_pipeline.sources.importing.options import ImportOptions
from intel_pipeline.sources.importing.repeats import part_shared_ids, without_copies
from intel_pipeline.sources.importing.result import ImportResult, Record
from intel_pipeline.sources.importing.rows import TableReader
from intel_pipeline.sources.importing.tables import MAX_TABLE_BYTES, checked_size, read_table
from intel_pipeline.sources.messages import Reply, Request, WrongShape
from intel_pipeline.sources.staging import read_notice, read_rows, reason_for

HEAD_BYTES = 65_536
MAX_STREAMED_BYTES = 1_500_000_000  # A year of SAM's archive is about 1 GB.


def format_of(path: Path, options: ImportOptions) -> type[Connector] | None:
    """The connector whose own format the file has. None for a table."""
    checked_size(path, MAX_STREAMED_BYTES)
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if options.describes_table and not is_pdf(head):
        return None
    is_prose_page = re.search(rb"(?i)<html\b", head[:2000]) and not re.search(rb"(?i)<table\b", head)
    recognised = (platform for platform in connector_classes().values() if platform.recognises(head))
    return next(recognised, Documents if is_prose_page else None)


def read_records(
    path: Path, platform: type[Connector] | None, source: Source, options: ImportOptions, result: ImportResult
) -> Iterator[Record]:
    if platform:
        result.format = platform.name
        zone = options.timezone or (platform.default_timezone if source.timezone == "UTC" else source.timezone)
        return without_copies(_platform_records(path, platform(replace(source, timezone=zone))), result)
    result.format = "table"
    table = read_table(path, header_test(options.mapping), encoding=options.encoding, sheet=options.sheet)
    records = list(TableReader(table, source, options, result).records())
    if records and not any(record.notice for record in records):
        raise UserError(f"{path.name} has no row that can be stored. At {records[0].place}: {records[0].reason}.")
    part_shared_ids(records, result)
    return without_copies(records, result)


def _platform_records(path: Path, connector: Connector) -> Iterator[Record]:
    checked_size(path, MAX_STREAMED_BYTES if connector.full_file else MAX_TABLE_BYTES)
    with path.open("rb") as file:
        try:
            for number, row in enumerate(read_rows(connector, Reply(Request(path.name), file)), 1):
                record = Record(f"record {number}", row, reason="a heading or a matter of procedure")
                try:
                    record.notice = read_notice(connector, row)
                except Exception as error:
                    record.reason = reason_for(error)
                yield record
        except WrongShape as error:
            raise UserError(f"{path.name} cannot be imported as {connector.name}: {error}.") from error

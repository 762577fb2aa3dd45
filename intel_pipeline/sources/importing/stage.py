"""A file into the staging table, all of it or nothing."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Connection, Engine

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.logs import progress
from intel_pipeline.records import RawNotice, Side, Source
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.importing.options import KINDS, ImportOptions
from intel_pipeline.sources.importing.reading import format_of, opened, read_records
from intel_pipeline.sources.importing.result import ImportResult, Record
from intel_pipeline.sources.messages import Reply, Request
from intel_pipeline.sources.raw import store_body
from intel_pipeline.sources.registry import FILE_CONNECTOR, add_if_new, get_source, update_source
from intel_pipeline.sources.staging import set_row_aside, stage_notices
from intel_pipeline.sources.withdrawals import stage_withdrawals

SOURCE_OPTIONS = ("buyer", "state", "country", "level", "timezone")


def stage_file(db: Engine, path: Path, slug: str, options: ImportOptions | None = None) -> ImportResult:
    """Creates the source if it is new. After a UserError nothing is stored, not even the source."""
    options = options or ImportOptions()
    with ExitStack() as stack:
        try:
            path = stack.enter_context(opened(Path(path), options))
            platform = format_of(path, options)
        except OSError as error:
            raise UserError(f"{path} cannot be read: {error.strerror}.") from error
        return _stage(stack.enter_context(db.begin()), path, platform, slug, options)


def _stage(
    conn: Connection, path: Path, platform: type[Connector] | None, slug: str, options: ImportOptions
) -> ImportResult:
    day = clock.today()
    result = ImportResult(day=day)
    source = _source(conn, slug, options, platform.side if platform else "demand")
    records = progress(read_records(path, platform, source, options, result), f"Reading {path.name}")
    with path.open("rb") as file:
        result.raw_hash = store_body(conn, file, keep_forever=True)
    notices = _notices(conn, source, day, records, result)
    if (kind := options.kind or source.config.get("kind")) in KINDS:
        notices = (_as_internal(notice, kind, source) for notice in notices)
    result.staged = stage_notices(conn, slug, day, notices, result.raw_hash)
    if platform:
        with path.open("rb") as file:
            stage_withdrawals(conn, platform(source), Reply(Request(path.name), file), day, result.raw_hash)
    return result


def _source(conn: Connection, slug: str, options: ImportOptions, usual_side: Side) -> Source:
    given: dict[str, Any] = {name: value for name in SOURCE_OPTIONS if (value := getattr(options, name))}
    config = {"kind": options.kind} if options.kind in KINDS else {}
    add_if_new(
        conn, Source(slug, FILE_CONNECTOR, name=slug, side=cast(Side, options.side or usual_side), config=config)
    )
    stored = get_source(conn, slug)
    if stored.status == "removed":
        raise UserError(f"The source {slug!r} was removed. `intel sources resume {slug}` puts it back.")
    side = stored.side
    if options.side not in (None, side):
        raise UserError(f"The source {slug!r} holds {side} signals, not {options.side} ones. Give another --source.")
    return update_source(conn, slug, **given)


def _notices(
    conn: Connection, source: Source, day: date, records: Iterable[Record], result: ImportResult
) -> Iterator[RawNotice]:
    for record in records:
        result.count(record)
        if record.notice:
            result.without_buyer += source.side == "demand" and not (record.notice.buyer or source.buyer)
            yield record.notice
        else:
            set_row_aside(conn, source.slug, day, record.row, record.reason)


def _as_internal(notice: RawNotice, kind: str, source: Source) -> RawNotice:
    # Ticket 1 and session 1 are two things, so a source's later kinds carry their name in the id.
    prefix = "" if kind == source.config.get("kind") else f"{kind}:"
    marks = {"native_id": prefix + notice.native_id, "signal_type": KINDS[kind], "extra": notice.extra | {"kind": kind}}
    return notice.model_copy(update=marks)

"""From a reply to staged notices. A row that cannot be read is set aside with its reason."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection, Engine, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.days import WallClock
from intel_pipeline.errors import UserError
from intel_pipeline.extraction.procedure import PROCEDURE
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.meetings import MeetingConnector
from intel_pipeline.sources.hashing import digest, map_strings, storable
from intel_pipeline.sources.messages import Reply, Window, WrongShape
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.sources.registry import get_source
from intel_pipeline.sources.reshaping import in_known_shape
from intel_pipeline.sources.rule_options import version_of
from intel_pipeline.sources.swaps import IS_HELD_BACK
from intel_pipeline.store.erasure import load_eraser
from intel_pipeline.store.tables.sources import fetches, set_aside, staged_notices

log = logging.getLogger(__name__)

BATCH_ROWS = 500
PREVIEW_ROWS = 10
_WALL_CLOCKS = "wall_clocks"
# What code raises when it meets data of a shape it did not expect.
SHAPE_ERRORS = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


@dataclass
class StagedCounts:
    records: int = 0
    set_aside: int = 0
    skipped: int = 0  # Headings and other rows that are no record.
    procedure: int = 0  # Those of them that are lines of an agenda, which are kept for a person to check.
    first_reason: str = ""  # Why the first malformed row was set aside.
    ids_hash: str = ""
    preview: list[dict[str, Any]] = field(default_factory=list)


def stage_notices(
    conn: Connection,
    slug: str,
    day: date,
    notices: Iterable[RawNotice],
    raw_hash: str | None = None,
    via_keyword: str | None = None,
    read_by: int | None = None,
) -> int:
    shared = {"source": slug, "day": day, "raw_hash": raw_hash, "via_keyword": via_keyword, "read_by": read_by}
    rows = (shared | {"record": _staged_record(notice)} for notice in notices)
    staged = 0
    while batch := list(islice(rows, BATCH_ROWS)):
        conn.execute(insert(staged_notices), batch)
        staged += len(batch)
    return staged


def staged_notice(record: dict[str, Any]) -> RawNotice:
    """The notice that was staged as `record`."""
    notice = RawNotice.model_validate({name: value for name, value in record.items() if name != _WALL_CLOCKS})
    for name, zone in record.get(_WALL_CLOCKS, {}).items():
        setattr(notice, name, getattr(notice, name).replace(tzinfo=WallClock(zone)))
    return notice


def _staged_record(notice: RawNotice) -> dict[str, Any]:
    """JSON keeps an instant's offset alone, so the dates that wait for their buyer's zone are listed beside it."""
    zones = {name: value.tzinfo for name, value in notice if isinstance(value, datetime)}
    waiting = {name: zone.key for name, zone in zones.items() if isinstance(zone, WallClock)}
    return storable(notice.model_dump() | {_WALL_CLOCKS: waiting})


def set_row_aside(conn: Connection, slug: str, day: date, row: Any, reason: str) -> None:
    kept = storable(row)
    row_hash = digest(kept)
    if eraser := load_eraser(conn):
        kept, reason = map_strings(kept, eraser.text), eraser.text(reason)
    values = {"source": slug, "row_hash": row_hash, "day": day, "reason": storable(reason), "row": kept}
    conn.execute(insert(set_aside).values(values).on_conflict_do_nothing())


def stage_reply(
    conn: Connection,
    connector: Connector,
    reply: Reply,
    day: date,
    raw_hash: str | None,
    window: Window | None = None,
) -> StagedCounts:
    """Stage a reply's rows, streaming. Raises WrongShape, after which the caller rolls back."""
    keyword = window.keyword if window else None
    return stage_rows(conn, connector, read_rows(connector, reply, window), day, raw_hash, keyword)


def stage_rows(
    conn: Connection,
    connector: Connector,
    rows: Iterable[Row],
    day: date,
    raw_hash: str | None = None,
    via_keyword: str | None = None,
) -> StagedCounts:
    slug = connector.source.slug
    counts = StagedCounts()
    ids = hashlib.sha256()

    def notices() -> Iterator[RawNotice]:
        for row in rows:
            try:
                notice = read_notice(connector, row)
            except Exception as error:
                set_row_aside(conn, slug, day, row, reason_for(error))
                counts.set_aside += 1
                counts.first_reason = counts.first_reason or reason_for(error)
                continue
            if notice is None:
                counts.skipped += 1
                if isinstance(connector, MeetingConnector):
                    set_row_aside(conn, slug, day, row, PROCEDURE)
                    counts.procedure += 1
                continue
            ids.update(digest(notice.native_id, notice.revision, notice.vendor, notice.solicitation_number).encode())
            if len(counts.preview) < PREVIEW_ROWS:
                counts.preview.append(storable(notice.model_dump(include={"native_id", "title", "published_at"})))
            yield notice

    counts.records = stage_notices(
        conn, slug, day, notices(), raw_hash, via_keyword, version_of(conn, connector.source)
    )
    counts.ids_hash = ids.hexdigest()
    return counts


def read_rows(connector: Connector, reply: Reply, window: Window | None = None) -> Iterator[Row]:
    try:
        for row in connector.rows(in_known_shape(connector.source, reply)):
            if window is None or _in_window(connector, row, window):
                yield row
    except (*SHAPE_ERRORS, UserError) as error:
        raise WrongShape(f"the reply could not be read ({reason_for(error)})") from error


def read_notice(connector: Connector, row: Row) -> RawNotice | None:
    notice = connector.to_notice(row)
    if notice and not notice.native_id.strip():
        raise ValueError("it has no id")
    if notice and not notice.title.strip():
        raise ValueError("it has no title")
    return notice


def reason_for(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return "; ".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
    if isinstance(error, KeyError):
        return f"it has no {error.args[0]}"
    return str(error)[:300] or type(error).__name__


def restage_saved(db: Engine, slug: str, first_day: date, last_day: date, held_back_too: bool = False) -> list[date]:
    """Parse stored pages again with the source's present rules, and return the days that gave rows."""
    with db.connect() as conn:
        connector = connector_for(get_source(conn, slug))
        stored = select(fetches.c.id, fetches.c.day, fetches.c.raw_hash, fetches.c.period, fetches.c.request).where(
            fetches.c.source == slug,
            fetches.c.day.between(first_day, last_day),
            fetches.c.outcome.in_(("parsed", "unchanged", "wrong_shape")),
        )
        stored = stored if held_back_too else stored.where(~IS_HELD_BACK)
        pages = {digest(*page[1:]): page for page in conn.execute(stored.order_by(fetches.c.id))}
    days = set()
    for page in pages.values():
        try:
            with db.begin() as conn:
                if _restage(conn, connector, page):
                    days.add(page.day)
        except WrongShape as error:
            log.info("%s: saved page %s does not fit the present rules: %s", slug, page.id, error)
    return sorted(days)


def _restage(conn: Connection, connector: Connector, page: Any) -> int:
    reply = saved_reply(conn, page.id)
    if reply is None:
        return 0
    with reply.body:
        window = Window.from_json(page.period) if page.period else None
        records = stage_reply(conn, connector, reply, page.day, page.raw_hash, window).records
    conn.execute(update(fetches).where(fetches.c.id == page.id).values(records=records))
    return records


def _in_window(connector: Connector, row: Row, window: Window) -> bool:
    try:
        return connector.in_window(row, window)
    except SHAPE_ERRORS:
        return True  # `to_notice` meets the same fault, and sets the row aside.

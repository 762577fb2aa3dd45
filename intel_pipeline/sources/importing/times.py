"""A column of dates as instants: with the time from a column of its own, and in the zone that the column is in."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from intel_pipeline.days import NO_ZONE, REAL_UTC, WallClock
from intel_pipeline.extraction.dates import END_OF_DAY, UTC_MIDNIGHT, parse_clock, parse_instant
from intel_pipeline.sources.importing.cells import is_blank, plain
from intel_pipeline.sources.importing.grid import Table, TableRow
from intel_pipeline.sources.importing.headers import key
from intel_pipeline.sources.importing.spelling import read_date

MEETING_HOURS = range(7, 21)
NIGHT_HOURS = (21, 22, 23, 0, 1, 2, 3, 4)
US_HOURS_BEHIND_UTC = range(4, 9)

_UTC_STAMP = re.compile(r"(?:Z|\+00:?00)$")
_UTC_HEADER = re.compile(r"(?i:(?<![a-z])(?:utc|gmt)(?![a-z]))|Utc$|UTC$")


@dataclass
class DateColumn:
    header: str
    day_first: bool | None
    is_deadline: bool = False
    clock_header: str | None = None
    is_utc: bool = False
    midnight_is_a_day: bool = False  # Exports write a bare date as 2026-01-05T00:00:00Z.

    def read(self, row: TableRow, zone: str) -> datetime | None:
        cell = row.cells[self.header]
        if day := UTC_MIDNIGHT.fullmatch(cell):
            if self.midnight_is_a_day and not (self.is_deadline and zone == REAL_UTC):
                cell = day[1]
            else:  # It is also 5 pm in California.
                zone = REAL_UTC
        clock = "" if is_blank(clock := row.cells.get(self.clock_header or "", "")) else clock
        zone = REAL_UTC if self.is_utc and (clock or ":" in cell) else zone
        instant = read_date(cell, zone, self.day_first, self.is_deadline)
        if instant and clock and instant.time() in (time.min, END_OF_DAY):
            return _at_clock(instant, clock, zone) or instant
        return instant

    def has_unread_clock(self, row: TableRow) -> bool:
        clock = row.cells.get(self.clock_header or "", "")
        return not is_blank(clock) and _time_of_day(clock) is None


def date_column(table: Table, header: str, field: str, day_first: bool | None) -> DateColumn:
    stamped = {cell for cell in table.column(header) if _UTC_STAMP.search(cell[-6:])}
    all_midnight = all(map(UTC_MIDNIGHT.fullmatch, stamped))
    return DateColumn(
        header,
        day_first,
        is_deadline=field == "deadline",
        clock_header=_clock_header(table, header),
        is_utc=bool(_UTC_HEADER.search(header)),
        midnight_is_a_day=field.startswith("contract_") or all_midnight,
    )


def meets_in_utc(table: Table, column: DateColumn) -> bool:
    """Whether times that name no zone put meetings in the night, and in a US day once they are read as UTC."""
    written = (read_date(cell, NO_ZONE, column.day_first, False) for cell in set(table.column(column.header)))
    hours = [at.hour for at in written if at and at.time() != time.min and isinstance(at.tzinfo, WallClock)]
    at_night = sum(hour in NIGHT_HOURS for hour in hours)
    as_utc = min(sum((hour - behind) % 24 not in MEETING_HOURS for hour in hours) for behind in US_HOURS_BEHIND_UTC)
    return at_night * 10 >= len(hours) and at_night > 1 + 5 * as_utc


def _clock_header(table: Table, header: str) -> str | None:
    """ "Due Time" for "Due Date", or the column of times just after the date's."""
    stem = re.sub("date|day$", "", key(header))
    clocks = [name for name in table.headers if re.search(r"time(local|[ecmp][sd]?t)?$|hour$", key(name))]
    named = (name for name in clocks if name != header and re.sub("time.*|hour$", "", key(name)) == stem)
    following = table.headers[table.headers.index(header) + 1 :][:1]
    beside = (name for name in following if re.fullmatch(r"(start|local)?time\d*|time(due|ofday)", key(name)))
    return next(named, None) or next(beside, None)


def _time_of_day(cell: str) -> time | None:
    text = plain(cell[:80])
    if re.fullmatch(r"0[.,]\d+", text):  # A spreadsheet's fraction of a day.
        return (datetime.min + timedelta(minutes=round(float(text.replace(",", ".")) * 1440))).time()  # noqa: DTZ901
    if military := re.fullmatch(r"([01]?\d|2[0-3])([0-5]\d)(?: ?h(?:ou)?rs)?", text):
        return time(int(military[1]), int(military[2]))
    return parse_clock(text)


def _at_clock(day: datetime, cell: str, zone: str) -> datetime | None:
    if (clock := _time_of_day(cell)) is None:
        return None
    # The cell may name its zone, as in "2:00 PM CT".
    written = f"{day:%m/%d/%Y} {plain(cell[:60])}"
    whole = parse_instant(written, zone, day_first=False)
    return whole if whole and whole.time() == clock else parse_instant(datetime.combine(day.date(), clock), zone)

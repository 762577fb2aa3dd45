"""A table's rows as agenda items."""

import re
from collections.abc import Iterator
from functools import cached_property

from intel_pipeline.days import NO_ZONE
from intel_pipeline.extraction.procedure import PROCEDURE, is_procedural
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.importing import cells
from intel_pipeline.sources.importing.grid import TableRow
from intel_pipeline.sources.importing.kinds import MEETING_DATE, matching
from intel_pipeline.sources.importing.result import Record
from intel_pipeline.sources.importing.rows import TableReader, in_order_of
from intel_pipeline.sources.importing.times import meets_in_utc

HEADING_WORDS = 12
LONG_TITLE = 1000  # The write path cuts a title here.

_ASSEMBLY = re.compile(r"(?i)council|committee|board|commission|meeting|session|authority|trustees|supervisors")
_DEPARTMENT_LINE = re.compile(r"(?im)^department(?:s|\(s\))?: *(\S.{1,100})$")
_FAILED = re.compile(r"(?i)fail")


class AgendaReader(TableReader):
    kind = "agenda_item"

    def records(self) -> Iterator[Record]:
        self._settle_zone()
        records = in_order_of(super().records(), lambda notice: notice.published_at)
        # An export often gives a matter's text only with its first reading.
        texts: dict[tuple[str | None, str], str] = {}
        for notice in (record.notice for record in records if record.notice):
            if matter := notice.extra.get("matter"):
                notice.text = texts[notice.buyer, matter] = notice.text or texts.get((notice.buyer, matter), "")
            if len(notice.title) > LONG_TITLE:
                notice.text = f"{notice.title}\n\n{notice.text}".strip()
        return iter(records)

    def _settle_zone(self) -> None:
        if self.source.timezone != NO_ZONE or not self._meeting_dates:
            return
        column = self.dates[self._meeting_dates[0]]
        if not column.is_utc and meets_in_utc(self.table, column):
            column.is_utc = True
            self.result.notes.append(
                f"The times in {column.header!r} were read as UTC: as local times they put meetings at night. "
                "--timezone names another zone."
            )

    @cached_property
    def _meeting_dates(self) -> list[str]:
        return matching(self.columns.get("published_at", []), [MEETING_DATE, "date"])

    @cached_property
    def _usual_marks(self) -> list[str]:
        """The numbers that most rows have, so that a row without them stands out."""
        rows = self.table.rows
        fields = ("matter", "item_number")
        return [field for field in fields if 2 * sum(bool(self._filled(row, field)) for row in rows) > len(rows)]

    def _is_heading(self, row: TableRow, title: str) -> bool:
        if not self._usual_marks or self._filled(row, "matter") or "$" in title:
            return False
        is_short = len(title.split()) < HEADING_WORDS
        if self._filled(row, "item_number") or self._filled(row, "description"):
            return "matter" in self._usual_marks and title.isupper() and is_short
        return is_short or title.isupper()

    def _why_no_notice(self, row: TableRow, title: str) -> str | None:
        is_typed_so = (self._word(row, "type") or "").casefold() == "procedural"
        return PROCEDURE if is_typed_so or self._is_heading(row, title) or is_procedural(title) else None

    def _title(self, row: TableRow) -> str:
        title = " ".join(super()._title(row).split())
        number = (self._word(row, "item_number") or "").strip("().")
        return re.sub(rf"^{re.escape(number)}[.,)] ?(?=[^\W\d])", "", title) if number else title

    def _notice(self, row: TableRow, title: str) -> RawNotice:
        notice = super()._notice(row, title)
        body = self._word(row, "body")
        stated = _DEPARTMENT_LINE.search(notice.text[:2000])
        is_dated_by_meeting = any(not cells.is_blank(row.cells.get(name, "")) for name in self._meeting_dates)
        # In a list of matters, which names no meetings, the id is the matter's number.
        matter = self._word(row, "matter") or (None if self._meeting_dates else self._word(row, "id"))
        facts = {
            "matter": matter and cells.identifier(matter),
            "outcome": self._outcome(row),
            "meeting_at": is_dated_by_meeting and notice.published_at and notice.published_at.isoformat(),
            "body": body,
            "department": notice.extra.get("department")
            or (stated and stated[1].strip())
            or (body if body and not _ASSEMBLY.search(body) else None),
        }
        notice.extra |= {name: value for name, value in facts.items() if value}
        notice.signal_type = "agenda_item"
        if re.search(r"(?i)cancel|defer|postpone|reschedul", self._word(row, "meeting_status") or ""):
            notice.stage = "cancelled"
        return notice

    def _outcome(self, row: TableRow) -> str | None:
        """The council's action, unless the vote on it failed."""
        said = [cells.plain(value[:200]) for value in self._values(row, "outcome")]
        return next(filter(_FAILED.match, said[:2]), said[0] if said else None)

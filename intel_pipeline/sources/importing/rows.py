"""A table's rows as notices."""

import re
from collections.abc import Iterator
from datetime import datetime

from intel_pipeline.records import RawNotice, Source, Stage
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.importing import cells
from intel_pipeline.sources.importing.columns import choose_columns
from intel_pipeline.sources.importing.grid import Table, TableRow
from intel_pipeline.sources.importing.headers import code_scheme
from intel_pipeline.sources.importing.options import DAY_FIRST, DECIMAL_MARKS, ImportOptions
from intel_pipeline.sources.importing.result import ImportResult, Record
from intel_pipeline.sources.importing.spelling import read_amount, read_date, settle_day_first, settle_decimal_mark

DATE_FIELDS = ("published_at", "updated_at", "deadline", "contract_end")
BORROWED_TITLE_LENGTH = 120
MADE_ID_PREFIX = "row-"
HEADER_CURRENCIES = {"EUR": "EUR", "€": "EUR", "GBP": "GBP", "£": "GBP", "CAD": "CAD", "AUD": "AUD", "USD": "USD"}


class TableReader:
    """Settles the columns and their spelling at once, so that a question is asked before anything is stored."""

    def __init__(self, table: Table, source: Source, options: ImportOptions, result: ImportResult) -> None:
        self.table, self.source, self.result = table, source, result
        self.columns = choose_columns(table, options.mapping, internal=source.side == "internal")
        dated = [self._header(field) for field in DATE_FIELDS if field in self.columns]
        self.day_first: dict[str, bool | None]
        if options.date_order:
            self.day_first = dict.fromkeys(dated, DAY_FIRST[options.date_order])
        else:
            self.day_first = settle_day_first(table, dated, by_custom=False if source.country == "US" else None)
        self.decimal_mark = DECIMAL_MARKS.get(options.decimal or "") or settle_decimal_mark(
            table, self._header("amount")
        )
        used = {header for headers in self.columns.values() for header in headers}
        result.columns = self.columns
        result.unused_columns = [header for header in table.headers if header not in used]
        result.notes += table.notes

    def records(self) -> Iterator[Record]:
        for row in self.table.rows:
            title = self._title(row)
            if row.problem or not title:
                yield Record(row.place, row.cells, reason=row.problem or "no title or description")
            else:
                yield Record(row.place, row.cells, self._notice(row, title))

    def _notice(self, row: TableRow, title: str) -> RawNotice:
        facts = {"status": self._word(row, "status"), "method": self._word(row, "method")}
        notice = RawNotice(
            native_id="/".join(map(cells.identifier, self._values(row, "id"))),
            title=title,
            text="\n\n".join(self._values(row, "description")),
            url=self._link(row),
            buyer=self._word(row, "buyer") or self.source.buyer,
            published_at=self._date(row, "published_at"),
            updated_at=self._date(row, "updated_at"),
            deadline=self._date(row, "deadline"),
            contract_end=self._date(row, "contract_end"),
            amount=self._amount(row),
            currency=self._word(row, "currency") or self._header_currency(),
            notice_type=" - ".join(self._values(row, "type") + self._values(row, "method")) or None,
            stage=self._stage(row),
            solicitation_number=cells.identifier(self._word(row, "solicitation_number") or "") or None,
            codes=self._codes(row),
            vendor=self._word(row, "vendor"),
            state=self._word(row, "state"),
            country=self._word(row, "country"),
            contacts=self._values(row, "contacts"),
            extra={name: value for name, value in facts.items() if value},
        )
        if not notice.native_id:
            # What an amendment leaves alone: a new deadline or text is then a version of the same notice.
            day = notice.published_at and notice.published_at.date().isoformat()
            words = notice.text if self.source.side == "internal" else ""
            identity = (cells.plain(title).casefold(), self._word(row, "buyer"), notice.url, day, cells.plain(words))
            notice.native_id = MADE_ID_PREFIX + digest(*identity)[:16]
        return notice

    def _header(self, field: str) -> str:
        return self.columns.get(field, [""])[0]

    def _values(self, row: TableRow, field: str) -> list[str]:
        values = (row.cells.get(header, "") for header in self.columns.get(field, []))
        return [value for value in values if not cells.is_blank(value)]

    def _word(self, row: TableRow, field: str) -> str | None:
        return next(map(cells.plain, self._values(row, field)), None)

    def _warn(self, row: TableRow, field: str, expected: str) -> None:
        header = self._header(field)
        reason = f"column {header!r} holds no {expected}, so the row is stored without it"
        self.result.warnings[reason].append(f"{row.place} {row.cells[header][:40]!r}")

    def _title(self, row: TableRow) -> str:
        for title in self._values(row, "title"):
            # Some portals put the notice's type on a line above its title.
            label, *rest = re.split(r"(?i)<br ?/?>|\n", title, maxsplit=1)
            is_label = label.strip().casefold() == (self._word(row, "type") or "").casefold()
            return rest[0].strip() if is_label and rest and rest[0].strip() else title
        words = self._word(row, "description") or ""
        if len(words) <= BORROWED_TITLE_LENGTH:
            return words
        return words[:BORROWED_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"

    def _date(self, row: TableRow, field: str) -> datetime | None:
        for cell in self._values(row, field):
            day_first = self.day_first[self._header(field)]
            instant = read_date(cell, self.source.timezone, day_first, end_of_day=field == "deadline")
            if instant is None and cells.stage_of(cell) != "standing":
                self._warn(row, field, "date that can be read")
            return instant
        return None

    def _amount(self, row: TableRow) -> str | None:
        for cell in self._values(row, "amount"):
            if amount := read_amount(cell, self._header("amount"), self.decimal_mark):
                return amount
            self._warn(row, "amount", "amount")
        return None

    def _header_currency(self) -> str | None:
        signs = re.findall(r"[A-Z]+|[€£]", self._header("amount").upper())
        return next((HEADER_CURRENCIES[sign] for sign in signs if sign in HEADER_CURRENCIES), None)

    def _link(self, row: TableRow) -> str | None:
        for cell in self._values(row, "url"):
            if url := cells.link(cell):
                return url
            self._warn(row, "url", "web address")
        return None

    def _stage(self, row: TableRow) -> Stage | None:
        if self.source.side == "internal":
            return None
        stage = cells.stage_of(self._word(row, "status") or "")
        if stage not in (None, "open"):
            return stage
        # Whether an open notice is a bid or an RFI is for the write path to infer.
        return "standing" if cells.stage_of(self._word(row, "deadline") or "") == "standing" else None

    def _codes(self, row: TableRow) -> list[str]:
        found = (
            cells.codes(row.cells.get(name, ""), code_scheme(name) or "") for name in self.columns.get("codes", [])
        )
        return sorted({code for codes in found for code in codes})

"""A table's rows as notices."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from intel_pipeline.records import RawNotice, Source, Stage
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.importing import cells
from intel_pipeline.sources.importing.columns import DATE_FIELDS, choose_columns
from intel_pipeline.sources.importing.grid import Linked, Table, TableRow
from intel_pipeline.sources.importing.headers import code_scheme
from intel_pipeline.sources.importing.kinds import MEETING_DATE, matching
from intel_pipeline.sources.importing.options import DAY_FIRST, DECIMAL_MARKS, ImportOptions
from intel_pipeline.sources.importing.result import ImportResult, Record
from intel_pipeline.sources.importing.spelling import read_amount, settle_day_first, settle_decimal_mark
from intel_pipeline.sources.importing.times import date_column

NO_END_FROM_YEAR = 2099  # Registers write such a year for a contract that has no end.
BORROWED_TITLE_LENGTH = 120
MADE_ID_PREFIX = "row-"
HEADER_CURRENCIES = {"EUR": "EUR", "€": "EUR", "GBP": "GBP", "£": "GBP", "CAD": "CAD", "AUD": "AUD", "USD": "USD"}

_NEGATIVE = re.compile(r"\$?-\$?[\d.]+|\$?\(\$?[\d.]+\)")


def in_order_of(records: Iterable[Record], moment: Callable[[RawNotice], datetime | None]) -> list[Record]:
    """Oldest first, and otherwise as in the file."""
    return sorted(records, key=lambda record: at.timestamp() if record.notice and (at := moment(record.notice)) else 0)


class TableReader:
    """Settles the columns and their spelling at once, so that a question is asked before anything is stored."""

    kind: str | None = None

    def __init__(self, table: Table, source: Source, options: ImportOptions, result: ImportResult) -> None:
        self.table, self.source, self.options, self.result = table, source, options, result
        self.columns = choose_columns(table, options.mapping, source.side == "internal", self.kind)
        dated = {header: field for field in DATE_FIELDS for header in self.columns.get(field, [])}
        day_first: dict[str, bool | None]
        if options.date_order:
            day_first = dict.fromkeys(dated, DAY_FIRST[options.date_order])
        else:
            day_first = settle_day_first(table, list(dated), by_custom=False if source.country == "US" else None)
        self.dates = {header: date_column(table, header, field, day_first[header]) for header, field in dated.items()}
        self.decimal_mark = DECIMAL_MARKS.get(options.decimal or "") or settle_decimal_mark(
            table, self._header("amount")
        )
        self._report_columns()

    def _report_columns(self) -> None:
        for field, headers in self.columns.items():
            clocks = [self.dates[header].clock_header for header in headers if header in self.dates]
            known = self.result.columns.get(field, [])
            self.result.columns[field] = list(dict.fromkeys([*known, *headers, *filter(None, clocks)]))
        used = {header for headers in self.result.columns.values() for header in headers}
        self.result.unused_columns = [header for header in self.table.headers if header not in used]
        is_plain = self.source.side == "demand" and not (self.kind or self.options.kind or "deadline" in self.columns)
        if is_plain and matching(self.table.headers, [MEETING_DATE]):
            self.result.notes.append("If these rows are agenda items, import them with --kind agenda_item.")

    def records(self) -> Iterator[Record]:
        return map(self.record, self.table.rows)

    def record(self, row: TableRow) -> Record:
        title = self._title(row)
        if reason := row.problem or (self._why_no_notice(row, title) if title else "no title or description"):
            return Record(row.place, row.cells, reason=reason)
        return Record(row.place, row.cells, self._notice(row, title))

    def _why_no_notice(self, row: TableRow, title: str) -> str | None:
        return None

    def _notice(self, row: TableRow, title: str) -> RawNotice:
        facts = {field: self._word(row, field) for field in ("status", "method", "department")}
        end = self._date(row, "contract_end")
        notice = RawNotice(
            native_id="/".join(map(cells.identifier, self._values(row, "id"))),
            title=title,
            text="\n\n".join(self._values(row, "description")),
            url=self._link(row),
            buyer=self._buyer(row),
            published_at=self._date(row, "published_at"),
            updated_at=self._date(row, "updated_at"),
            deadline=self._date(row, "deadline"),
            contract_end=end if end and end.year < NO_END_FROM_YEAR else None,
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
        is_award = notice.stage == "awarded" or "award" in (notice.notice_type or "").lower()
        if self.options.kind == "bid" and not is_award:
            notice.signal_type = "rfp"
        if not notice.native_id:
            # What an amendment leaves alone: a new deadline or text is then a version of the same notice.
            day = notice.published_at and notice.published_at.date().isoformat()
            words = notice.text if self.source.side == "internal" else ""
            identity = (cells.plain(title).casefold(), self._word(row, "buyer"), notice.url, day, cells.plain(words))
            notice.native_id = MADE_ID_PREFIX + digest(*identity)[:16]
        return notice

    def _buyer(self, row: TableRow) -> str | None:
        """A city's departments are one buyer. A state's agencies each buy for themselves."""
        owner, state = self.source.buyer, self._word(row, "state")
        is_state = self.source.level == "state" or re.match(r"(?i)(state|commonwealth) of ", owner or "")
        department = self._word(row, "department") if is_state or not owner else None
        whole_state = f"State of {state}" if is_state and state and state.upper() not in ("DC", "PR") else None
        return self._word(row, "buyer") or department or owner or whole_state

    def _header(self, field: str) -> str:
        return self.columns.get(field, [""])[0]

    def _values(self, row: TableRow, field: str) -> list[str]:
        return [row.cells[header] for header in self._filled(row, field)]

    def _word(self, row: TableRow, field: str) -> str | None:
        return next(map(cells.plain, self._values(row, field)), None)

    def _filled(self, row: TableRow, field: str) -> list[str]:
        return [header for header in self.columns.get(field, []) if not cells.is_blank(row.cells.get(header, ""))]

    def _warn(self, row: TableRow, header: str, expected: str) -> None:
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
        for header in self._filled(row, field):
            column, cell = self.dates[header], row.cells[header]
            if instant := column.read(row, self.source.timezone):
                if column.clock_header and column.has_unread_clock(row):
                    self._warn(row, column.clock_header, "time of day")
                return instant
            if cells.stage_of(cell) != "standing" and not (field == "contract_end" and re.search("[2-9]999", cell)):
                self._warn(row, header, "date that can be read")
        return None

    def _amount(self, row: TableRow) -> str | None:
        for header in self._filled(row, "amount"):
            amount = read_amount(row.cells[header], header, self.decimal_mark)
            if amount and not _NEGATIVE.fullmatch(amount):
                return amount if re.search("[1-9]", amount) else None  # Registers write 0 for unknown.
            self._warn(row, header, "amount")
        return None

    def _header_currency(self) -> str | None:
        signs = re.findall(r"[A-Z]+|[€£]", self._header("amount").upper())
        return next((HEADER_CURRENCIES[sign] for sign in signs if sign in HEADER_CURRENCIES), None)

    def _link(self, row: TableRow) -> str | None:
        """From a column of links, else from behind the record's title or number."""
        names = (
            cell for field in ("title", "id", "solicitation_number", "matter") for cell in self._values(row, field)
        )
        linked = [cell for cell in names if isinstance(cell, Linked) and self.options.mapping.get("url") != []]
        url = next(filter(None, map(cells.link, [*self._values(row, "url"), *linked])), None)
        if url is None and (headers := self._filled(row, "url")):
            self._warn(row, headers[0], "web address")
        return url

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

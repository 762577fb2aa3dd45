"""A table's rows as contracts, each with its snapshots and amendments as versions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.junk import is_junk_title
from intel_pipeline.records import RawNotice, Stage
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.importing import cells
from intel_pipeline.sources.importing.grid import TableRow
from intel_pipeline.sources.importing.result import Record
from intel_pipeline.sources.importing.rows import TableReader, in_order_of
from intel_pipeline.sources.importing.spelling import read_date

FISCAL_NOTE = (
    "Fiscal quarters were dated by a year that ends on 30 June. --map snapshot=COLUMN names a column of dates."
)

_CHANGE_WORDS = frozenset(
    """amendment amend amd renewal renew extension modification mod change order option term year time only additional
    funding funds increase contract no number one two three four five first second third fourth st nd rd th""".split()
)


class ContractReader(TableReader):
    kind = "contract"

    def records(self) -> Iterator[Record]:
        if "id" not in self.columns or not {"snapshot", "revision"} & self.columns.keys():
            return super().records()
        records = list(super().records())
        notices = [record.notice for record in records if record.notice]
        _part_vendors(notices)
        _order_versions(notices)
        records = in_order_of(records, lambda notice: notice.updated_at)
        _keep_titles(record.notice for record in records if record.notice)
        return iter(records)

    def _title(self, row: TableRow) -> str:
        """With no words of its own, a contract goes by its number: the write path adds the buyer and vendor."""
        title = super()._title(row)
        if is_junk_title(title) and self._values(row, "vendor") and not self._values(row, "description"):
            return self._word(row, "id") or self._word(row, "solicitation_number") or "Contract"
        return title

    def _stage(self, row: TableRow) -> Stage | None:
        return "cancelled" if super()._stage(row) == "cancelled" else None

    def _notice(self, row: TableRow, title: str) -> RawNotice:
        notice = super()._notice(row, title)
        start = self._date(row, "contract_start")
        facts = {"contract_start": start and start.date().isoformat(), "revision": self._word(row, "revision")}
        notice.extra |= {name: value for name, value in facts.items() if value}
        notice.signal_type = "award"
        notice.published_at = notice.published_at or start
        notice.updated_at = self._snapshot(row) or notice.updated_at
        return notice

    def _snapshot(self, row: TableRow) -> datetime | None:
        label = (self._word(row, "snapshot") or "")[:80]
        is_fiscal = bool(re.search(r"(?i)fy|fiscal", f"{label} {self._header('snapshot')}"))
        if last_day := quarter_end(label, is_fiscal):
            if is_fiscal and FISCAL_NOTE not in self.result.notes:
                self.result.notes.append(FISCAL_NOTE)
            return parse_instant(last_day, self.source.timezone)
        return read_date(label, self.source.timezone, None, end_of_day=False)


def quarter_end(label: str, is_fiscal: bool) -> date | None:
    """The last day of "2020 Q4" or "Q1 FY21". Most states and cities end their fiscal year on 30 June."""
    quarter = re.search(r"(?i)q(?:tr|uarter)?[ -]?([1-4])(?!\d)", label)
    year = re.search(r"(?i)(?<!\d)((?:19|20)\d\d)(?!\d)|fy[ -]?(\d\d)(?!\d)", label)
    if not (quarter and year):
        return None
    new_year = date(int(year[1] or f"20{year[2]}"), 1, 1)
    return new_year + relativedelta(months=3 * int(quarter[1]) - 6 * is_fiscal, days=-1)


def _part_vendors(notices: list[RawNotice]) -> None:
    """A number that several vendors hold at once is a contract with each. A vendor's new name is not."""
    holders = defaultdict(set)
    for notice in notices:
        holders[notice.native_id, notice.updated_at, notice.extra.get("revision")].add(_vendor_key(notice))
    shared = {native_id for (native_id, *_), vendors in holders.items() if len(vendors) > 1}
    for notice in notices:
        if notice.native_id in shared:
            notice.native_id += f"~{digest(_vendor_key(notice))[:8]}"


def _keep_titles(oldest_first: Iterable[RawNotice]) -> None:
    """An amendment that is called only "Renewal one" is still a contract for what it was."""
    titles: dict[str, str] = {}
    for notice in oldest_first:
        if not _CHANGE_WORDS.issuperset(re.findall(r"[^\W\d]+", notice.title.casefold())):
            titles[notice.native_id] = notice.title
        elif earlier := titles.get(notice.native_id):
            notice.title, notice.extra["change"] = earlier, notice.title


def _vendor_key(notice: RawNotice) -> str:
    return re.sub(r"\W", "", cells.plain(notice.vendor or "").casefold())


def _order_versions(notices: list[RawNotice]) -> None:
    """Stamp each row of a contract later than the one before, by snapshot and then by revision."""

    def place(notice: RawNotice) -> tuple[float, int, str]:
        revision = notice.extra.get("revision", "")
        return notice.updated_at.timestamp() if notice.updated_at else 0, len(revision), revision

    latest: dict[str, datetime] = {}
    for notice in sorted(notices, key=place):
        stamp = notice.updated_at or notice.published_at
        if before := latest.get(notice.native_id):
            stamp = max(stamp or before, before + timedelta(seconds=1))
        if stamp:
            notice.updated_at = latest[notice.native_id] = stamp

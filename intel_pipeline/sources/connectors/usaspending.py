"""USAspending's award search."""

from collections.abc import Iterable
from datetime import timedelta

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import NumberPaged
from intel_pipeline.sources.connectors.reading import (
    coded,
    dig,
    is_json_with,
    last_instant,
    present,
    required,
    rows_at,
    text,
)
from intel_pipeline.sources.messages import Reply, Request, Window

_FIELDS = [
    *("Award ID", "generated_internal_id", "Recipient Name", "Description", "Start Date", "End Date", "Award Amount"),
    *("Awarding Agency", "Awarding Sub Agency", "NAICS", "PSC", "Base Obligation Date"),
]
_TECHNOLOGY_NAICS = ["513210", "518210", "541511", "541512", "541513", "541519"]
_CURSOR = ("last_record_unique_id", "last_record_sort_value")  # Where it is sent, it outranks the page number.
_EARLIEST_DAY = "2007-10-01"
_CATCHING_UP = timedelta(days=365)  # A longer window is a first collection.


class UsaSpending(NumberPaged):
    """Federal contracts with their end dates. Option: `naics`, by default the software and IT service codes.

    The first collection reads every contract that is still running.
    """

    name = "usaspending"
    option_names = ("naics",)
    tried_on_recorded_replies = True
    lookback_days = 120  # Defense awards appear 90 days late, under the date on which they were made.
    first_lookback_days = 3650

    def first_requests(self, window: Window) -> Iterable[Request]:
        period = {
            "start_date": max(f"{window.start:%Y-%m-%d}", _EARLIEST_DAY),
            "end_date": f"{last_instant(window):%Y-%m-%d}",
        }
        filters = {
            "award_type_codes": ["A", "B", "C", "D"],
            "time_period": [period | {"date_type": "last_modified_date"}],
            "naics_codes": {"require": [str(code) for code in self.source.config.get("naics", _TECHNOLOGY_NAICS)]},
        }
        body = {"filters": filters, "fields": _FIELDS, "sort": "End Date", "order": "desc", "page": 1}
        return [Request(self.source.url, "POST", json=body | {"limit": self.source.config.get("page_size", 100)})]

    def has_more(self, window: Window, reply: Reply) -> bool:
        # There is no filter on the end date: the latest ends come first, so a page of past ones ends the search.
        ends = [parse_instant(dig(row, "End Date"), end_of_day=True) for row in self.rows(reply)]
        all_ended = all(end and end < window.end - timedelta(days=1) for end in ends)
        return reply.json()["page_metadata"]["hasNext"] and not (all_ended and window.end - window.start > _CATCHING_UP)

    def next_page(self, window: Window, reply: Reply) -> Row | None:
        page, cursor = (
            super().next_page(window, reply),
            {name: dig(reply.json(), "page_metadata", name) for name in _CURSOR},
        )
        return page | cursor if page and cursor == present(**cursor) else page

    def page_after(self, unread: Request, before: Request | None) -> Request | None:
        return None if _CURSOR[0] in unread.json else super().page_after(unread, before)

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply, "results")

    def to_notice(self, row: Row) -> RawNotice:
        native_id, description = required(row, "generated_internal_id"), text(row.get("Description")) or ""
        naics, psc = (
            dig(row, name, "code") if isinstance(row.get(name), dict) else row.get(name) for name in ("NAICS", "PSC")
        )
        return RawNotice(
            native_id=native_id,
            title=description[:200] or f"Contract {row['Award ID']} with {row['Recipient Name']}",
            text=description,
            url=f"https://www.usaspending.gov/award/{native_id}",
            buyer=text(row.get("Awarding Sub Agency")) or text(row.get("Awarding Agency")),
            published_at=parse_instant(row.get("Base Obligation Date") or row.get("Start Date")),
            contract_end=parse_instant(row.get("End Date") or row.get("Last Date to Order")),
            amount=text(row.get("Award Amount")),
            notice_type="Contract",
            signal_type="award",
            solicitation_number=text(row.get("Award ID")),
            codes=coded("naics", naics) + coded("psc", psc),
            vendor=text(row.get("Recipient Name")),
            country="US",
            level="federal",
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "results", "generated_internal_id")

"""Singapore's awards, which its finance ministry publishes as open data."""

from collections.abc import Iterable

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import OffsetPaged
from intel_pipeline.sources.connectors.reading import is_json_with, required, rows_at, text
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Request, Window

_DATA_SET = "d_acde1106003906a75c3fa052592f2fcb"


class Gebiz(OffsetPaged):
    """Tenders awarded through Singapore's GeBIZ, from data.gov.sg. They appear months late, so all are read."""

    name = "gebiz"
    option_names = ()
    default_timezone = "Asia/Singapore"
    only_shows_now = True
    delay_seconds = 12  # Five requests a minute, without a key.

    def first_requests(self, window: Window) -> Iterable[Request]:
        size = self.source.config.get("page_size", 1000)
        return [Request(self.source.url, params={"resource_id": _DATA_SET, "limit": size, "offset": 0})]

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply, "result", "records")

    def has_more(self, window: Window, reply: Reply) -> bool:
        return bool(self.rows(reply)) and self.next_place(reply) < int(reply.json()["result"]["total"])

    def to_notice(self, row: Row) -> RawNotice | None:
        if row.get("tender_detail_status") == "Awarded to No Suppliers":
            return None
        number, vendor, amount = (
            required(row, "tender_no"),
            text(row.get("supplier_name")),
            text(row.get("awarded_amt")),
        )
        return RawNotice(
            # `_id` is only a row's place in the file, and one supplier may win several items of a tender.
            native_id=f"{number}-{digest(vendor, amount)[:10]}",
            title=required(row, "tender_description"),
            url=f"https://data.gov.sg/datasets/{_DATA_SET}/view",
            buyer=text(row.get("agency")),
            published_at=parse_instant(row.get("award_date"), self.source.timezone, day_first=True),
            amount=amount,
            currency="SGD",
            signal_type="award",
            solicitation_number=number,
            vendor=vendor,
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "records", "tender_no", "awarded_amt")

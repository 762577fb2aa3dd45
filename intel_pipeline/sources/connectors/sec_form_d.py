import re
from collections.abc import Iterable, Iterator
from datetime import timedelta

from defusedxml import ElementTree

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import OffsetPaged
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window, WrongShape

_MOST_HITS = 10_000
_NAME_SUFFIX = re.compile(r"\s+\((?:CIK \d+|[A-Z, -]+)\)")


class SecFormD(OffsetPaged):
    """Private funding rounds filed with the SEC on Form D. Investment funds are left out."""

    name = "sec_form_d"
    option_names = ("archive_url",)
    page_field = "from"
    row_traits = ("funding",)
    side = "supply"
    default_timezone = "America/New_York"
    first_lookback_days = 3
    needs_contact = True
    details_change = False

    def first_requests(self, window: Window) -> Iterable[Request]:
        last_day = (window.end - timedelta(seconds=1)).date()
        dates = {"dateRange": "custom", "startdt": window.start.date().isoformat(), "enddt": last_day.isoformat()}
        return [Request(self.source.url, params={"forms": "D", **dates, "from": 0})]

    def listed(self, reply: Reply) -> list[Row]:
        return [hit["_source"] for hit in reply.json()["hits"]["hits"]]

    def further_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        for filing in self._filings(reply):
            yield Request(f"{self._folder(filing)}/primary_doc.xml", detail=True, context={"filing": filing})

    def has_more(self, window: Window, reply: Reply) -> bool:
        if self.next_place(reply) >= _MOST_HITS:
            raise CutShort(f"the search shows at most {_MOST_HITS:,} filings")
        return bool(self.listed(reply) and self.next_place(reply) < reply.json()["hits"]["total"]["value"])

    def rows(self, reply: Reply) -> Iterable[Row]:
        if not reply.request.detail:
            filings = self._filings(reply)
            # A collected filing waits for its own document, which holds the amount.
            return [] if reply.url else filings
        try:
            sold = ElementTree.fromstring(reply.content()).findtext(".//{*}totalAmountSold")
        except ElementTree.ParseError as error:
            raise WrongShape("expected a Form D as XML") from error
        return [reply.request.context["filing"] | {"totalAmountSold": sold}]

    def rows_without_detail(self, request: Request) -> Iterable[Row]:
        return [request.context["filing"]]

    def to_notice(self, row: Row) -> RawNotice:
        name = _NAME_SUFFIX.sub("", row["display_names"][0])
        amends = row.get("file_type") == "D/A"
        return RawNotice(
            native_id=row["adsh"],
            title=f"{name} {'amends an earlier Form D' if amends else 'raises funding'} (SEC filing)",
            url=f"{self._folder(row)}/",
            published_at=parse_instant(row["file_date"], self.default_timezone),
            amount=row.get("totalAmountSold"),
            currency="USD",
            notice_type=row.get("file_type"),
            signal_type="announcement",
            vendor=name,
        )

    def has_keys(self) -> bool:
        return "@" in self.settings.contact

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b'"adsh"' in head and b'"display_names"' in head

    def _filings(self, reply: Reply) -> list[Row]:
        # Items that start with 3C claim an investment fund's exemption.
        return [row for row in self.listed(reply) if not any(item.startswith("3C") for item in row.get("items") or ())]

    def _folder(self, filing: Row) -> str:
        archive = self.source.config.get("archive_url", "https://www.sec.gov/Archives/edgar/data")
        return f"{archive}/{int(filing['ciks'][0])}/{filing['adsh'].replace('-', '')}"

"""The New York State Contract Reporter."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.markup import select_elements, text_of
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.fallback import FixedBids
from intel_pipeline.sources.connectors.listing import read_page
from intel_pipeline.sources.connectors.paging import OffsetPaged
from intel_pipeline.sources.connectors.reading import required, text
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

_LABEL = re.compile(
    r"\b(Title|CR#|Agency|Company|Division|Issue date|Due date|Ad end date|Category|Location|Ad type|Note):"
)


class Nyscr(FixedBids, OffsetPaged):
    """Open advertisements of New York's agencies and towns, as titles alone: the details need an account."""

    name = "nyscr"
    option_names = ()
    page_field, size_field = "Skip", "Top"
    default_timezone = "America/New_York"
    only_shows_now = True
    id_in_link = re.compile(r"(?i)/Ads/Details/(\d+)")

    def first_requests(self, window: Window) -> Iterable[Request]:
        query = {"Status": "Open", "Sort": "-DateIssued", "Top": self.source.config.get("page_size", 50), "Skip": 0}
        return [Request(self.source.url, params=query)]

    def rows(self, reply: Reply) -> list[Row]:
        try:
            return self.read_list(reply)
        except WrongShape:
            if reply.request.params.get("Skip"):  # Past the last page.
                return []
            raise

    def own_list(self, reply: Reply) -> list[Row]:
        cards = select_elements("div.opp-list-item[data-ad-id]", read_page(reply).root)
        if not cards:
            raise WrongShape("the first page lists no advertisement, so its markup has changed")
        labelled = [(card.get("data-ad-id"), _LABEL.split(text_of(card))) for card in cards]
        return [{"id": id} | dict(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True)) for id, parts in labelled]

    def own_notice(self, row: Row) -> RawNotice:
        due = row.get("Due date") or row.get("Ad end date")
        return RawNotice(
            native_id=required(row, "id"),
            title=required(row, "Title"),
            text=row.get("Note", ""),
            url=urljoin(self.source.url or "https://www.nyscr.ny.gov", f"/Ads/Details/{row['id']}"),
            buyer=text(row.get("Agency") or row.get("Company")),
            published_at=parse_instant(row.get("Issue date"), self.default_timezone),
            deadline=parse_instant(due, self.default_timezone, end_of_day=True),
            notice_type=text(row.get("Ad type")),
            state="NY",
            level="state",
            extra={"category": row.get("Category"), "location": row.get("Location")},
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b"opp-list-item" in head and b"data-ad-id" in head

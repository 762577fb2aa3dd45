"""India's list of the newest tenders. Its search and its tenders' own pages ask for a CAPTCHA, and are left alone."""

from base64 import b64encode
from collections.abc import Iterable
from datetime import datetime

from bs4 import BeautifulSoup

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.fallback import FixedBids, is_learned
from intel_pipeline.sources.connectors.reading import required
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

_TITLE = "Title/Ref.No./Tender Id"


class Cppp(FixedBids):
    """The newest tenders on India's Central Public Procurement Portal, up to the option `max_pages`."""

    name = "cppp"
    option_names = ("max_pages",)
    default_timezone = "Asia/Kolkata"
    only_shows_now = True
    lookback_days = 1
    first_lookback_days = 1

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(self.source.url, context={"page": 1})]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        days = [self._instant(row, "published" if is_learned(row) else "e-Published Date") for row in self.rows(reply)]
        following = self.page_after(reply.request, None)
        return [following] if following and any(day is None or day >= window.start for day in days) else []

    def page_after(self, unread: Request, before: Request | None) -> Request | None:
        """The site takes a page's number only inside its own address, encoded."""
        page = unread.context["page"] + 1
        if page > self.source.config.get("max_pages", 100):
            return None
        address = b64encode(f"{self.source.url}?page={page}".encode()).decode()
        return Request(self.source.url, params={"url": address}, context={"page": page})

    def rows(self, reply: Reply) -> list[Row]:
        return self.read_list(reply)

    def own_list(self, reply: Reply) -> list[Row]:
        for table in reversed(BeautifulSoup(reply.content(), "lxml").find_all("table")):
            names = [cell.get_text(strip=True) for cell in table.find_all("th")]
            if _TITLE not in names:
                continue
            rows = []
            for cells in (line.find_all("td") for line in table.find_all("tr")):
                if len(cells) == len(names):
                    row = {name: " ".join(cell.get_text().split()) for name, cell in zip(names, cells, strict=True)}
                    link = cells[names.index(_TITLE)].find("a")
                    row.pop("Sl.No", None)  # It changes as newer tenders come.
                    rows.append(row | {"linked": " ".join(link.get_text().split()) if link else ""})
            return rows
        raise WrongShape("expected the table of tenders")

    def own_notice(self, row: Row) -> RawNotice:
        whole = required(row, _TITLE)
        has_own_title = row["linked"] not in ("", whole)
        title = row["linked"] if has_own_title else whole.partition("/")[0]
        numbers = whole.removeprefix(title).strip("/ ")
        return RawNotice(
            native_id=digest(row.get("Organisation Name"), numbers or title)[:16],
            title=title,
            url=self.source.url,  # A tender's own link does not last.
            buyer=row.get("Organisation Name"),
            published_at=self._instant(row, "e-Published Date"),
            deadline=self._instant(row, "Bid Submission Closing Date"),
            signal_type="rfp",
            solicitation_number=numbers.rpartition("/")[2] or None,
        )

    def _instant(self, row: Row, column: str) -> datetime | None:
        return parse_instant(row.get(column), self.source.timezone)

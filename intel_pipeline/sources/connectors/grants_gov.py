"""Grants.gov's search."""

from collections.abc import Iterable, Iterator
from urllib.parse import urljoin

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import OffsetPaged
from intel_pipeline.sources.connectors.reading import dig, is_json_with, required, rows_at, text, texts
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

_GOVERNMENTS = "00|01|02|04"


class GrantsGov(OffsetPaged):
    """Federal grants that state and local governments may apply for.

    Option: `query`, the words of the search that runs besides the keywords'. Without it, all such grants are read.
    """

    name = "grants_gov"
    option_names = ("query",)
    page_field, size_field = "startRecordNum", "rows"
    searches_by_keyword = True
    details_change = False
    lookback_days = 3

    def first_requests(self, window: Window) -> Iterable[Request]:
        words = window.keyword or self.source.config.get("query", "")
        body = {"keyword": words, "oppStatuses": "forecasted|posted", "eligibilities": _GOVERNMENTS}
        paging = {"sortBy": "openDate|desc", "rows": self.source.config.get("page_size", 100), "startRecordNum": 0}
        return [Request(self.source.url, "POST", json=body | paging)]

    def listed(self, reply: Reply) -> list[Row]:
        if dig(reply.json(), "errorcode"):
            raise WrongShape(f"Grants.gov reports an error: {dig(reply.json(), 'msg')}")
        return rows_at(reply, "data", "oppHits")

    def further_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        address = urljoin(self.source.url, "fetchOpportunity")
        for hit in self.listed(reply):
            if dig(hit, "id") and self.in_window(hit, window):
                yield Request(address, "POST", json={"opportunityId": hit["id"]}, detail=True, context={"row": hit})

    def has_more(self, window: Window, reply: Reply) -> bool:
        if not (hits := self.listed(reply)) or self.next_place(reply) >= reply.json()["data"]["hitCount"]:
            return False
        # There is no date filter: the newest come first, so an older one ends the search.
        return (parse_instant(dig(hits[-1], "openDate")) or window.start) >= window.start

    def rows(self, reply: Reply) -> list[Row]:
        if not reply.request.detail:
            return [hit for hit in self.listed(reply) if not (reply.url and dig(hit, "id"))]
        details = dig(reply.json(), "data", "synopsis") or dig(reply.json(), "data", "forecast")
        if not details:
            raise WrongShape("the opportunity has neither a synopsis nor a forecast")
        return [reply.request.context["row"] | {"details": details}]

    def rows_without_detail(self, request: Request) -> Iterable[Row]:
        return [request.context["row"]]

    def in_window(self, row: Row, window: Window) -> bool:
        opened = parse_instant(row.get("openDate"))
        return opened is None or window.start <= opened < window.end

    def to_notice(self, row: Row) -> RawNotice:
        details = row.get("details", {})
        ceiling = text(details.get("awardCeiling"))
        return RawNotice(
            native_id=required(row, "id"),
            title=required(row, "title"),
            text=details.get("synopsisDesc") or details.get("forecastDesc") or "",
            url=f"https://www.grants.gov/search-results-detail/{row['id']}",
            buyer=text(row.get("agency")),
            published_at=parse_instant(row.get("openDate")),
            deadline=parse_instant(row.get("closeDate"), "America/New_York", end_of_day=True),
            amount=f"up to ${ceiling}" if ceiling and ceiling[0].isdigit() else None,
            notice_type=f"Grant, {row.get('oppStatus', 'posted')}",
            signal_type="announcement",
            stage="closed" if row.get("oppStatus") in ("closed", "archived") else None,
            solicitation_number=text(row.get("number")),
            country="US",
            level="federal",
            contacts=texts(details.get(f"agencyContact{part}") for part in ("Name", "Email", "Phone")),
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "oppHits")

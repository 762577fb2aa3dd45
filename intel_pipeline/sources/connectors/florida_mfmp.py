"""Florida's MyFloridaMarketPlace."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.reading import dig, is_json_with, required, rows_at, text, texts
from intel_pipeline.sources.messages import CutShort, Reply, Request, SlowDown, Window, WrongShape

_TYPES = {
    4: "Invitation to Bid",
    5: "Invitation to Negotiate",
    6: "Request for Proposals",
    8: "Request for Information",
    9: "Request for Statement of Qualifications",
    10: "Single Source",
    1: "Agency Decision (award)",
}
_MOST_ROWS = 100  # The page number is ignored, so a longer list needs a narrower query.
_THROTTLE_SECONDS = 45
_EVERY_KEY = {
    **{"pageSize": _MOST_ROWS, "pageNumber": 1, "status": ["OPEN"], "agency": [], "commodityCodes": []},
    **dict.fromkeys(("adNumber", "agencyAdvertisementNumber", "title", "publishedDate", "openDate", "endDate"), ""),
}


class FloridaMfmp(Connector):
    """Open solicitations of Florida's agencies."""

    name = "florida_mfmp"
    default_timezone = "America/New_York"
    only_shows_now = True
    details_change = False

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(self.source.url, "POST", json=_EVERY_KEY | {"type": [kind]}) for kind in _TYPES]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        request = reply.request
        if "listed" in request.context:
            yield from self._narrower(reply)
        elif not request.detail:
            rows = rows_at(reply)
            for row in filter(lambda row: dig(row, "advertisementId"), rows):
                query = {"id": row["advertisementId"]}
                yield Request(f"{self.source.url}/detail", params=query, detail=True, context={"row": row})
            if len(rows) >= _MOST_ROWS:
                context = {"listed": len(rows), "agencies": sorted(texts(dig(row, "agency", "id") for row in rows))}
                yield replace(request, url=f"{self.source.url}/count", context=context, new_query=True)

    def rows(self, reply: Reply) -> list[Row]:
        if reply.request.detail:
            return [reply.request.context["row"] | {"description": reply.json().get("description")}]
        if "listed" in reply.request.context:
            return []
        return [row for row in rows_at(reply) if not (reply.url and dig(row, "advertisementId"))]

    def rows_without_detail(self, request: Request) -> Iterable[Row]:
        return [request.context["row"]]

    def to_notice(self, row: Row) -> RawNotice:
        native_id, agency = required(row, "advertisementId"), row.get("agency")
        return RawNotice(
            native_id=native_id,
            title=required(row, "title"),
            text=row.get("description") or "",
            url=f"https://vendor.myfloridamarketplace.com/search/bids/detail/{native_id}",
            buyer=text(dig(agency, "name") if isinstance(agency, dict) else agency),
            published_at=parse_instant(row.get("publishDate"), self.default_timezone),
            deadline=parse_instant(row.get("closeDate"), self.default_timezone, end_of_day=True),
            notice_type=_TYPES.get(int(row.get("typeId") or 0)),
            solicitation_number=text(row.get("agencyAdNumber")),
            state="FL",
            level="state",
        )

    def check_reply(self, reply: Reply) -> None:
        if reply.status == 200 and "html" in reply.content_type:
            raise SlowDown(_THROTTLE_SECONDS)

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "advertisementId", "agencyAdNumber")

    def _narrower(self, reply: Reply) -> Iterator[Request]:
        """After a full list's count: ask again for each agency. One that the list did not show cannot be named."""
        request, total = reply.request, reply.json()
        if not isinstance(total, int):
            raise WrongShape("expected a count")
        if total <= request.context["listed"]:
            return
        if not request.json["agency"]:
            for agency in request.context["agencies"]:
                yield Request(self.source.url, "POST", json=request.json | {"agency": [agency]}, new_query=True)
        raise CutShort(f"{total} notices of type {request.json['type'][0]} are open, and a reply holds {_MOST_ROWS}")

"""Florida's MyFloridaMarketPlace."""

from collections.abc import Iterable, Iterator

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice, Stage
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import NumberPaged
from intel_pipeline.sources.connectors.reading import dig, is_json_with, required, rows_at, text
from intel_pipeline.sources.messages import Reply, Request, SlowDown, Window

_TYPES = {
    4: "Invitation to Bid",
    5: "Invitation to Negotiate",
    6: "Request for Proposals",
    8: "Request for Information",
    9: "Request for Statement of Qualifications",
    10: "Single Source",
    1: "Agency Decision (award)",
}
_STAGES: dict[str, Stage] = {"WITHDRAWN": "cancelled", "CLOSED": "closed"}
_THROTTLE_SECONDS = 45
_JSON = {"Accept": "application/json"}  # Without it, every address answers 200 with the site's HTML.
_EVERY_KEY = {
    **{"page": 1, "type": [str(kind) for kind in _TYPES], "agency": [], "commodityCodes": []},
    **dict.fromkeys(("adNumber", "agencyAdvertisementNumber", "title", "publishedDate", "openDate", "endDate"), ""),
    **dict.fromkeys(("intendsToParticipate", "assignee"), ""),
}


class FloridaMfmp(NumberPaged):
    """Open solicitations of Florida's agencies, and those that were withdrawn before their deadline."""

    name = "florida_mfmp"
    option_names = ()
    size_field = "pageSize"
    default_timezone = "America/New_York"
    only_shows_now = True
    details_change = False
    delay_seconds = 2

    def first_requests(self, window: Window) -> Iterable[Request]:
        body = _EVERY_KEY | {"pageSize": min(self.source.config.get("page_size", 100), 100)}
        return [
            Request(self.source.url, "POST", json=body | {"status": [status]}, headers=_JSON)
            for status in ("OPEN", "WITHDRAWN")
        ]

    def listed(self, reply: Reply) -> list[Row]:
        return rows_at(reply)

    def further_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        for row in self.listed(reply):
            if dig(row, "advertisementId") and self.in_window(row, window):
                address, query = f"{self.source.url}/detail", {"id": row["advertisementId"]}
                yield Request(address, params=query, headers=_JSON, detail=True, context={"row": row})

    def in_window(self, row: Row, window: Window) -> bool:
        """Withdrawn notices stay listed for years. Only one that could still pass for open matters."""
        closes = parse_instant(row.get("closeDate"), self.default_timezone, end_of_day=True)
        return row.get("status") != "WITHDRAWN" or closes is None or closes >= window.start

    def rows(self, reply: Reply) -> list[Row]:
        if reply.request.detail:
            return [reply.request.context["row"] | {"description": reply.json().get("description")}]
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
            notice_type=_TYPES.get(int(row.get("typeId") or 0)) or text(row.get("type")),
            stage=_STAGES.get(row.get("status", "")),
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

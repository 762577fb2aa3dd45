"""SAM.gov's search API."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from intel_pipeline import clock
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import NumberPaged
from intel_pipeline.sources.connectors.reading import dig, is_json_with, last_instant, rows_at
from intel_pipeline.sources.connectors.sam import SAM_TIMEZONE, sam_notice
from intel_pipeline.sources.messages import CutShort, Reply, Request, SlowDown, Window

_NEXT_ACCESS = re.compile(rb'"nextAccessTime"\s*:\s*"(\d{4}-\w{3}-\d\d \d\d:\d\d:\d\d)')


class SamApi(NumberPaged):
    """Federal notices from SAM.gov's API, as titles alone: each description would cost a call of a small quota."""

    name = "sam_api"
    option_names = ("params",)
    page_field = "offset"  # It counts pages, not rows.
    default_timezone = SAM_TIMEZONE
    tried_on_recorded_replies = True
    first_lookback_days = 1
    empty_statuses = (404,)
    key_settings = ("sam_api_key",)

    def first_requests(self, window: Window) -> Iterable[Request]:
        query = {"postedFrom": f"{window.start:%m/%d/%Y}", "postedTo": f"{last_instant(window):%m/%d/%Y}", "offset": 0}
        query |= {"limit": self.source.config.get("page_size", 1000), **self.source.config.get("params", {})}
        return [Request(self.source.url, params=query)]

    def has_more(self, window: Window, reply: Reply) -> bool:
        if reply.status == 404:
            return False
        page, size, total = reply.request.params["offset"], reply.request.params["limit"], reply.json()["totalRecords"]
        if not self.rows(reply) and page * size < total:
            raise CutShort(f"the API promised {total} notices and stopped after {page * size}")
        return bool((page + 1) * size < total)

    def rows(self, reply: Reply) -> list[Row]:
        return [] if reply.status == 404 else rows_at(reply, "opportunitiesData")

    def to_notice(self, row: Row) -> RawNotice:
        department, agency, office, *_ = f"{row.get('fullParentPathName') or ''}..".split(".")
        place = row.get("placeOfPerformance")
        columns = {
            "NoticeId": row["noticeId"],
            "Title": row["title"],
            "Sol#": row.get("solicitationNumber"),
            "Department/Ind.Agency": department,
            "Sub-Tier": agency,
            "Office": office,
            "PostedDate": row.get("postedDate"),
            "Type": row.get("type"),
            "Active": row.get("active"),
            "BaseType": row.get("baseType"),
            "ResponseDeadLine": row.get("responseDeadLine"),
            "NaicsCode": row.get("naicsCode"),
            "ClassificationCode": row.get("classificationCode"),
            "PopState": dig(place, "state", "code"),
            "PopCountry": dig(place, "country", "code"),
            "Award$": dig(row, "award", "amount"),
            "Awardee": dig(row, "award", "awardee", "name"),
            "Link": row.get("uiLink"),
        }
        contacts = row.get("pointOfContact") or []
        return sam_notice(columns, [dig(one, part) for one in contacts for part in ("fullName", "email", "phone")])

    def check_reply(self, reply: Reply) -> None:
        if reply.status == 429 and (stated := _NEXT_ACCESS.search(reply.content())):
            again_at = datetime.strptime(stated[1].decode(), "%Y-%b-%d %H:%M:%S").replace(tzinfo=UTC)
            raise SlowDown(max((again_at - clock.now()).total_seconds(), 0))

    def authorize(self, request: Request) -> Request:
        key = self.settings.sam_api_key
        return replace(request, params=request.params | {"api_key": key.get_secret_value()}) if key else request

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "opportunitiesData")

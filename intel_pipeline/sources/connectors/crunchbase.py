from collections.abc import Iterable
from dataclasses import replace

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import CursorPaged
from intel_pipeline.sources.messages import Reply, Request, Window

_FIELDS = ["identifier", "short_description", "website_url", "funding_total", "operating_status", "created_at"]


class Crunchbase(CursorPaged):
    """Companies whose Crunchbase description holds a keyword. Needs a paid licence."""

    name = "crunchbase"
    option_names = ()
    row_traits = ("company", "not_news")
    side = "supply"
    searches_by_keyword = True

    def first_requests(self, window: Window) -> Iterable[Request]:
        conditions = [
            ("updated_at", "between", [window.start.isoformat(), window.end.isoformat()]),
            ("short_description", "contains", [window.keyword or "government"]),
        ]
        query = [
            {"type": "predicate", "field_id": field, "operator_id": operator, "values": values}
            for field, operator, values in conditions
        ]
        body = {"field_ids": _FIELDS, "query": query, "limit": self.source.config.get("page_size", 1000)}
        return [Request(f"{self.source.url.rstrip('/')}/searches/organizations", "POST", json=body)]

    def next_page(self, window: Window, reply: Reply) -> Row | None:
        entities = reply.json()["entities"]
        return {"after_id": entities[-1]["uuid"]} if len(entities) >= reply.request.json["limit"] else None

    def rows(self, reply: Reply) -> Iterable[Row]:
        return list(reply.json()["entities"])

    def to_notice(self, row: Row) -> RawNotice:
        company = row["properties"]
        name = company["identifier"]["value"]
        return RawNotice(
            native_id=row["uuid"],
            title=": ".join(filter(None, (name, company.get("short_description")))),
            url=f"https://www.crunchbase.com/organization/{company['identifier']['permalink']}",
            published_at=parse_instant(company.get("created_at")),
            signal_type="announcement",
            vendor=name,
            extra={
                "website": company.get("website_url"),
                "funding_usd": (company.get("funding_total") or {}).get("value_usd"),
                "status": "dead" if company.get("operating_status") == "closed" else "active",
            },
        )

    def has_keys(self) -> bool:
        return self.settings.crunchbase_key is not None

    def authorize(self, request: Request) -> Request:
        key = self.settings.crunchbase_key
        return replace(request, headers={"X-cb-user-key": key.get_secret_value()}) if key else request

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b'"entities"' in head and b'"permalink"' in head and b'"uuid"' in head

from collections.abc import Iterable
from dataclasses import replace

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import CursorPaged
from intel_pipeline.sources.messages import Reply, Request, SlowDown, Window, WrongShape

_QUERY = """query ($after: String, $from: DateTime, $to: DateTime) {
  posts(first: 20, after: $after, postedAfter: $from, postedBefore: $to, order: NEWEST) {
    pageInfo { hasNextPage endCursor }
    edges { node { id name tagline description url createdAt } }
  }
}"""


class ProductHunt(CursorPaged):
    """Launches from Product Hunt's API. Commercial use needs Product Hunt's permission."""

    name = "product_hunt"
    option_names = ()
    row_traits = ("company", "launch")
    side = "supply"
    tried_on_recorded_replies = True

    def first_requests(self, window: Window) -> Iterable[Request]:
        variables = {"after": None, "from": window.start.isoformat(), "to": window.end.isoformat()}
        return [Request(self.source.url, "POST", json={"query": _QUERY, "variables": variables})]

    def next_page(self, window: Window, reply: Reply) -> Row | None:
        page, variables = reply.json()["data"]["posts"]["pageInfo"], reply.request.json["variables"]
        return {"variables": variables | {"after": page["endCursor"]}} if page["hasNextPage"] else None

    def check_reply(self, reply: Reply) -> None:
        if reply.status == 429 and reply.headers.get("x-rate-limit-reset", "").isdigit():
            raise SlowDown(int(reply.headers["x-rate-limit-reset"]))

    def rows(self, reply: Reply) -> Iterable[Row]:
        body = reply.json()
        if body.get("errors"):
            raise WrongShape(f"the API refused the query: {str(body['errors'][0])[:200]}")
        # People's own exports hold the posts unwrapped.
        return body["posts"] if "posts" in body else [edge["node"] for edge in body["data"]["posts"]["edges"]]

    def to_notice(self, row: Row) -> RawNotice:
        return RawNotice(
            native_id=str(row["id"]),
            title=f"{row['name']}: {row['tagline']}",
            text=row.get("description") or "",
            url=row["url"].partition("?")[0],  # The rest is tracking.
            published_at=parse_instant(row["createdAt"]),
            signal_type="announcement",
            vendor=row["name"],
        )

    def has_keys(self) -> bool:
        return self.settings.product_hunt_token is not None

    def authorize(self, request: Request) -> Request:
        token = self.settings.product_hunt_token
        return replace(request, headers={"Authorization": f"Bearer {token.get_secret_value()}"}) if token else request

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b'"posts"' in head and b'"tagline"' in head

"""Reddit's official API."""

import base64
from collections.abc import Iterable
from dataclasses import replace

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import CursorPaged
from intel_pipeline.sources.connectors.reading import dig, is_json_with, required, rows_at
from intel_pipeline.sources.messages import Reply, Request, SlowDown, Window, WrongShape


class Reddit(CursorPaged):
    """A subreddit's new posts, or those that hold a keyword. Commercial use needs Reddit's written agreement."""

    name = "reddit"
    option_names = ()
    side = "news"
    searches_by_keyword = True
    only_shows_now = True
    tried_on_recorded_replies = True
    key_settings = ("reddit_client_id", "reddit_client_secret")
    _token = ""

    def first_requests(self, window: Window) -> Iterable[Request]:
        query = {"limit": self.source.config.get("page_size", 100), "raw_json": 1}
        if window.keyword is None:
            return [Request(f"{self.source.url.rstrip('/')}/new", params=query)]
        search = {"q": '"{}"'.format(window.keyword.replace('"', " ")), "restrict_sr": 1, "sort": "new"}
        return [Request(f"{self.source.url.rstrip('/')}/search", params=query | search)]

    def next_page(self, window: Window, reply: Reply) -> Row | None:
        posts, after = self.rows(reply), reply.json()["data"].get("after")
        return {"after": after} if after and posts and self.in_window(posts[-1], window) else None

    def rows(self, reply: Reply) -> list[Row]:
        return [dig(child, "data") or {} for child in rows_at(reply, "data", "children")]

    def in_window(self, row: Row, window: Window) -> bool:
        posted = parse_instant(row.get("created_utc"))
        return posted is None or posted >= window.start

    def to_notice(self, row: Row) -> RawNotice:
        return RawNotice(
            native_id=required(row, "name"),
            title=required(row, "title"),
            text=row.get("selftext") or "",
            url=f"https://www.reddit.com{row['permalink']}",
            published_at=parse_instant(row.get("created_utc")),
        )

    def check_reply(self, reply: Reply) -> None:
        if reply.status == 429 and (wait := reply.headers.get("x-ratelimit-reset", "")).isdigit():
            raise SlowDown(int(wait))

    def login_request(self) -> Request | None:
        settings = self.settings
        if not (settings.reddit_client_id and settings.reddit_client_secret):
            return None
        pair = f"{settings.reddit_client_id.get_secret_value()}:{settings.reddit_client_secret.get_secret_value()}"
        headers = {
            "Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        # Tokens come from the same service as posts, so a source that points elsewhere never contacts Reddit.
        site = self.source.url.partition("/r/")[0].replace("//oauth.reddit.com", "//www.reddit.com")
        return Request(f"{site}/api/v1/access_token", "POST", headers=headers, data="grant_type=client_credentials")

    def accept_login(self, reply: Reply) -> None:
        self._token = dig(reply.json(), "access_token")
        if not self._token:
            raise WrongShape("Reddit gave no token")

    def authorize(self, request: Request) -> Request:
        return (
            replace(request, headers=request.headers | {"Authorization": f"Bearer {self._token}"})
            if self._token
            else request
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "Listing", "children")

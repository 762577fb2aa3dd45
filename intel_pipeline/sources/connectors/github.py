"""GitHub's repository search."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

from intel_pipeline import clock
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import NumberPaged
from intel_pipeline.sources.connectors.reading import is_json_with, last_instant, required, rows_at
from intel_pipeline.sources.messages import CutShort, Reply, Request, SlowDown, Window

_MOST_RESULTS = 1000


class Github(NumberPaged):
    """New civic-tech repositories. Option: `query`, by default `topic:civic-tech`."""

    name = "github"
    option_names = ("query",)
    row_traits = ("not_news",)
    side = "supply"
    searches_by_keyword = True
    tried_on_recorded_replies = True
    delay_seconds = 6.5  # Ten searches a minute without a token.

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [self._search(window)]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        span = Window.from_json(reply.request.context["span"])
        is_too_many = reply.json()["total_count"] > _MOST_RESULTS and span.end - span.start > timedelta(minutes=1)
        return map(self._search, span.halves()) if is_too_many else super().next_requests(window, reply)

    def has_more(self, window: Window, reply: Reply) -> bool:
        body, query = reply.json(), reply.request.params
        if body["items"] and query["page"] * query["per_page"] < min(body["total_count"], _MOST_RESULTS):
            return True
        if body.get("incomplete_results") or body["total_count"] > _MOST_RESULTS:
            raise CutShort("GitHub gave only part of the results")
        return False

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply, "items")

    def to_notice(self, row: Row) -> RawNotice:
        # The owner's name is left out: it is often a person's.
        name, description = required(row, "full_name").rpartition("/")[2], row.get("description") or ""
        return RawNotice(
            native_id=required(row, "id"),
            title=f"{name}: {description[:150]}" if description else f"Repository {name}",
            text=description,
            url=row.get("html_url"),
            published_at=parse_instant(row.get("created_at")),
            signal_type="announcement",
            extra={"topics": row.get("topics") or []},
        )

    def check_reply(self, reply: Reply) -> None:
        if reply.status not in (403, 429):
            return
        if (wait := reply.headers.get("retry-after", "")).isdigit():
            raise SlowDown(int(wait))
        if reply.headers.get("x-ratelimit-remaining") == "0" and (
            reset := parse_instant(reply.headers.get("x-ratelimit-reset"))
        ):
            raise SlowDown(max((reset - clock.now()).total_seconds(), 0))

    def authorize(self, request: Request) -> Request:
        if token := self.settings.github_token:
            return replace(request, headers=request.headers | {"Authorization": f"Bearer {token.get_secret_value()}"})
        return request

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "total_count", "incomplete_results")

    def _search(self, span: Window) -> Request:
        # In quotes, a keyword cannot act as a qualifier or an operator.
        keyword = '"{}" '.format(span.keyword.replace('"', " ")) if span.keyword else ""
        created = f"created:{span.start:%Y-%m-%dT%H:%M:%SZ}..{last_instant(span):%Y-%m-%dT%H:%M:%SZ}"
        words = f"{keyword}{self.source.config.get('query', 'topic:civic-tech')} {created}"
        query = {"q": words, "per_page": self.source.config.get("page_size", 100), "page": 1}
        return Request(self.source.url, params=query, context={"span": span.to_json()}, new_query=True)

import re
from collections.abc import Iterable

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window

_MOST_HITS = 1000  # For one query. Asked for more, the service answers 200 with no hits.
_LAUNCH = re.compile(r"(?:Launch|Show) HN: ?(?P<name>[^–—(,:]{1,40}?)(?: \(YC \w+\))? ?(?:[–—,:]| - )", re.IGNORECASE)


class HackerNews(Connector):
    """Launch HN and Show HN posts, from Algolia's search API."""

    name = "hacker_news"
    option_names = ()
    row_traits = ("launch",)
    side = "supply"
    searches_by_keyword = True

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [self._span(window, int(window.start.timestamp()), int(window.end.timestamp()))]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        body = reply.json()
        if body["nbHits"] <= len(body["hits"]) and not body.get("message"):
            return []
        start, end = reply.request.context["span"]
        if end - start <= 1:
            raise CutShort(f"more than {_MOST_HITS} posts in one second")
        middle = (start + end) // 2
        return [self._span(window, start, middle), self._span(window, middle, end)]

    def rows(self, reply: Reply) -> Iterable[Row]:
        return list(reply.json()["hits"])

    def to_notice(self, row: Row) -> RawNotice:
        launch = _LAUNCH.match(row["title"])
        return RawNotice(
            native_id=str(row["objectID"]),
            title=row["title"],
            text=row.get("story_text") or "",
            url=f"https://news.ycombinator.com/item?id={row['objectID']}",
            published_at=parse_instant(row["created_at_i"]),
            signal_type="announcement",
            vendor=launch["name"].strip() if launch else None,
            extra={"website": row.get("url")},
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b'"hits"' in head and b'"created_at_i"' in head

    def _span(self, window: Window, start: int, end: int) -> Request:
        query = {
            "query": window.keyword or "Launch HN",
            "tags": "story",
            "numericFilters": f"created_at_i>={start},created_at_i<{end}",
            "hitsPerPage": _MOST_HITS,
        }
        return Request(self.source.url, params=query, context={"span": [start, end]}, new_query=True)

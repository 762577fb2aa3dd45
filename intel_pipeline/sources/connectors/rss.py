"""RSS and Atom feeds."""

import io
import re
from collections.abc import Iterable
from datetime import datetime

import feedparser

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.rules import decode_page
from intel_pipeline.extraction.text import main_text, to_plain_text, web_url
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.reading import required, text, texts
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

_WHOLE_ARTICLE = 1000


class Rss(Connector):
    """An RSS or Atom feed. An entry that is only a teaser gets its article's main text, unless `articles` is false.

    For a feed of bids: `author_is_buyer`, and `deadline_label`, the words before the deadline in an entry's text.
    """

    name = "rss"
    option_names = ("author_is_buyer", "deadline_label", "articles")
    side = "news"
    only_shows_now = True
    details_change = False
    tried_on_recorded_replies = True

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(self.source.url)]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        entries = [] if reply.request.detail else _entries(reply)
        return [Request(row["url"], detail=True, context={"row": row}) for row in entries if self._is_teaser(row)]

    def rows(self, reply: Reply) -> Iterable[Row]:
        if not reply.request.detail:
            return [row for row in _entries(reply) if not (reply.url and self._is_teaser(row))]
        row = reply.request.context["row"]
        article = main_text(decode_page(reply.content(), reply.content_type)) if "html" in reply.content_type else ""
        return [row | {"text": max(article, row["text"], key=len)}]

    def rows_without_detail(self, request: Request) -> Iterable[Row]:
        return [request.context["row"]]

    def to_notice(self, row: Row) -> RawNotice:
        buyer = text(row["author"]) if self.source.config.get("author_is_buyer") else None
        return RawNotice(
            native_id=required(row, "id"),
            id_traits=["repeats", "changes"],
            title=required(row, "title"),
            text=row["text"],
            url=row["url"],
            published_at=parse_instant(row["published"], self.source.timezone),
            buyer=buyer,
            deadline=self._deadline(row["text"]),
            contacts=[] if buyer else texts([row["author"]]),
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)\b", head))

    def _deadline(self, words: str) -> datetime | None:
        label = self.source.config.get("deadline_label")
        stated = re.findall(rf"{re.escape(str(label))}:?\s*([^;\n]+)", to_plain_text(words)) if label else []
        return parse_instant(stated[-1].strip(" ."), self.source.timezone, end_of_day=True) if stated else None

    def _is_teaser(self, row: Row) -> bool:
        return bool(self.source.config.get("articles", True) and row["url"] and len(row["text"]) < _WHOLE_ARTICLE)


def _entries(reply: Reply) -> list[Row]:
    feed = feedparser.parse(io.BytesIO(reply.content()))
    if not feed.get("version") or (feed.bozo and not feed.entries):
        raise WrongShape(f"expected an RSS or Atom feed, got {reply.content_type or 'something else'}")
    return [
        {
            "id": entry.get("id") or entry.get("link") or entry.get("title"),
            "title": entry.get("title"),
            "text": max([entry.get("summary", ""), *(part.value for part in entry.get("content", ()))], key=len),
            "url": web_url(entry.get("link")),
            "published": entry.get("published") or dict(entry).get("updated"),
            "author": entry.get("author"),
        }
        for entry in (_without_superseded(feed.entries) if feed.version.startswith("atom") else feed.entries)
    ]


def _without_superseded(entries: list[Row]) -> list[Row]:
    """An Atom feed may list an entry once for each time that it was updated."""
    stamped = [((entry.get("id"), entry.get("link")), dict(entry).get("updated_parsed") or ()) for entry in entries]
    newest = dict(sorted(stamped, key=lambda pair: pair[1]))
    return [entry for entry, (key, stamp) in zip(entries, stamped, strict=True) if not key[0] or stamp == newest[key]]

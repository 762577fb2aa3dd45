import re
from collections.abc import Iterable
from urllib.parse import urldefrag, urlsplit

from bs4 import UnicodeDammit

from intel_pipeline.extraction.markup import HtmlPage, lines_of, parse_page, text_of
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

# How sites name each kind of page, in a link's words or its path.
_PAGE_NAMES = {
    "pricing": r"pricing|prices|plans",
    "product": r"products?|solutions?|platform|features",
    "customers": r"customers|clients|case.studies|(?:customer|success).stories",
    "team": r"leadership|team|management|about(?:.us)?|company",
    "blog": r"news(?:room)?|press(?:.releases)?|blog|announcements",
}
_PAGES_BY_DEPTH = {"light": (), "medium": ("product", "pricing"), "deep": tuple(_PAGE_NAMES)}
_PAGES_OF_A_KIND = 2
_FEWEST_WORDS = 3


class VendorSite(Connector):
    """A vendor's home page and, by depth, its product, pricing, customers, team and blog pages."""

    name = "vendor_site"
    option_names = ("vendor", "depth")
    row_traits = ("own_site", "not_news")
    side = "supply"
    only_shows_now = True

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(self.source.url, render=self._renders(), context={"page": "home"})]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        if reply.request.detail:
            return []
        kinds = _PAGES_BY_DEPTH[self.source.config.get("depth", "light")]
        page = read_page(reply)
        pages = {url: kind for kind in reversed(kinds) for url in _links_to(kind, page)}
        return [
            Request(url, render=self._renders(), detail=True, context={"page": pages[url]}) for url in sorted(pages)
        ]

    def rows(self, reply: Reply) -> Iterable[Row]:
        page = read_page(reply)
        text = "\n".join(lines_of(next(page.root.iter("main"), page.root)))
        if len(text_of(page.root).split()) < _FEWEST_WORDS:
            raise WrongShape("the page has no text; if a script draws it, set the option `render`")
        summary = page.root.xpath("string(//meta[@name='description' or @property='og:description']/@content)")
        kind = reply.request.context.get("page", "home")
        return [{"url": reply.request.url, "page": kind, "summary": str(summary), "text": text}]

    def to_notice(self, row: Row) -> RawNotice:
        return RawNotice(
            native_id=row["url"],
            title=f"{self.source.name or urlsplit(row['url']).hostname}: {row['page']} page",
            text=f"{row['summary']}\n{row['text']}",
            url=row["url"],
            signal_type="announcement",
            vendor=self.source.name or None,
            extra={"page": row["page"], "summary": row["summary"]},
        )

    def _renders(self) -> bool:
        return bool(self.source.config.get("render"))


def read_page(reply: Reply) -> HtmlPage:
    markup = UnicodeDammit(reply.content(), user_encodings=["utf-8"], is_html=True).unicode_markup
    return parse_page(markup or "", reply.url or reply.request.url)


def _links_to(kind: str, page: HtmlPage) -> list[str]:
    """The site's own pages of a kind. The choice does not depend on the order of its menus."""
    name = re.compile(rf"(?:(?:our|the|all|see|view|meet).)*(?:{_PAGE_NAMES[kind]})(?:\.\w+)?", re.IGNORECASE)
    home = urlsplit(page.base_url)
    found = set()
    for anchor in page.root.iter("a"):
        address = urlsplit(urldefrag(page.link_of(anchor) or "").url)
        is_own = address.netloc.removeprefix("www.") == home.netloc.removeprefix("www.")
        last_step = address.path.strip("/").rpartition("/")[2]
        is_named = name.fullmatch(last_step) or name.fullmatch(text_of(anchor))
        if is_own and is_named and address.path.strip("/") != home.path.strip("/"):
            found.add(address._replace(query="").geturl())
    return sorted(found, key=lambda url: (len(url), url))[:_PAGES_OF_A_KIND]

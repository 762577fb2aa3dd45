"""Tell a page's content from its frame: menus, footers and sidebars."""

import re

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.learner.vocabulary import NOTHING_LISTED
from intel_pipeline.extraction.markup import HtmlPage, lines_of, text_of

_FRAME_TAGS = frozenset({"nav", "footer", "aside", "header"})
_FRAME_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "menu", "menubar"})
_FRAME_NAME = re.compile(
    r"(?:^|[-_])(?:nav|navbar|navigation|(?:sub|mega|main|top|side)?menu|footer|sidebar|sidenav|breadcrumbs?"
    r"|cookies?|marquee|ticker)(?:$|[-_])",
    re.IGNORECASE,
)
_LAYOUT_NAME = re.compile(r"(?:^|[-_])(?:has|no|with|without|layout|tab)(?:$|[-_])", re.IGNORECASE)
_STATED_DEADLINE = re.compile(
    r"\b(?:(?:closing|close|due|response|submission) date|deadline|closes|bids due)\b.{0,45}", re.IGNORECASE
)


class Regions:
    """Which elements of one page belong to its frame, and how much text the rest holds."""

    def __init__(self, page: HtmlPage) -> None:
        self._frame: set[HtmlElement] = set()
        page_prose = _prose_length(page.root)
        frame_length = 0
        for element in page.root.iter():
            if element not in self._frame and _is_frame(element, page_prose):
                self._frame.update(element.iter())
                frame_length += len(text_of(element))
        self.content_length = max(1, len(text_of(page.root)) - frame_length)
        self.deadlines = [match[0] for match in _STATED_DEADLINE.finditer(text_of(page.root)) if find_dates(match[0])]

    def in_frame(self, element: HtmlElement) -> bool:
        return element in self._frame


def _is_frame(element: HtmlElement, page_prose: int) -> bool:
    if element.tag in ("html", "body", "main") or element.get("role") == "tabpanel":
        return False
    is_declared = element.tag in _FRAME_TAGS or element.get("role") in _FRAME_ROLES
    names = f"{element.get('class', '')} {element.get('id', '')}".split()
    if not is_declared and not any(_FRAME_NAME.search(n) and not _LAYOUT_NAME.search(n) for n in names):
        return False
    if element.xpath(".//main | .//*[@role='main']"):
        return False
    if is_declared:
        # An unclosed tag can swallow the whole page.
        return _prose_length(element) <= 0.9 * page_prose or not element.xpath(".//h1 | .//table")
    # Themes name a wrapper after the sidebar beside it.
    return not element.xpath(".//h1") and _prose_length(element) <= 0.7 * page_prose


def _prose_length(element: HtmlElement) -> int:
    return len(text_of(element)) - sum(len(text_of(anchor)) for anchor in element.iter("a"))


def says_it_is_empty(page: HtmlPage) -> bool:
    return any(NOTHING_LISTED.search(line) for line in lines_of(page.root) if len(line) < 300)


def names_of(element: HtmlElement) -> str:
    """An element's classes and id as separate words."""
    names = f"{element.get('class', '')} {element.get('id', '')}"
    return re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z])", " ", names)

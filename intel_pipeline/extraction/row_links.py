"""Choose, among a row's links, the one that leads to its record."""

import re
from collections.abc import Collection, Iterator

from lxml import html
from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.markup import HtmlPage, text_of

_SIDE_LINK = re.compile(
    r"\bi?cal\b|\.ics\b|icalendar|add to calendar|/maps\b|maps\.|sharer|intent/tweet|zoom\.us", re.IGNORECASE
)
_DOCUMENT = re.compile(r"\.(pdf|docx?|xlsx?|zip|rtf|pptx?)\b", re.IGNORECASE)
_RECORD_PAGE = re.compile(r"\bdetails?\b|\b(read|learn|view|see) more\b|\bmore info", re.IGNORECASE)
_ANNEX = re.compile(
    r"\b(video|audio|watch|listen|webcast|recording|addend\w+|register|log ?in|sign in)\b", re.IGNORECASE
)
_INDEX_PAGE = re.compile(r"/(tags?|categor(y|ies)|authors?|venues?)/", re.IGNORECASE)
_WORD = re.compile(r"\b(?!\w+day\b)[^\W\d_]{4}")
_SCRIPTED = re.compile(r"""(?:\blocation(?:\.href)? ?=|\bwindow\.open\() ?['"]([^'"]+)['"] ?(?:[,;)]|$)""")

Links = Collection[str | None]


def anchors_by_text(row: HtmlElement, title: HtmlElement | None, shared: Links, page: HtmlPage) -> list[HtmlElement]:
    """The first edition's order: the title's link, the row's agenda, its other links."""

    def rank(anchor: HtmlElement) -> tuple[bool, bool]:
        text = text_of(anchor).lower()
        return "agenda" not in text, not text and not _DOCUMENT.search(anchor.get("href") or "")

    anchors = sorted(_own_anchors(row, shared, page), key=rank)
    if title is not None and (title is not row or row.tag == "a"):
        return [*title.iterancestors("a"), *title.iter("a"), *anchors]
    return anchors


def anchors_by_purpose(
    row: HtmlElement, title: HtmlElement | None, title_text: str, shared: Links, page: HtmlPage
) -> Iterator[HtmlElement]:
    """The title's link, the row's other links by what they lead to, and last what a click on it opens."""
    box = row if title is None else title
    yield from box.iterancestors("a")
    for anchor in box.iter("a"):
        text = text_of(anchor)
        is_part = text in title_text and (2 * len(text) >= len(title_text) or title_text.startswith(text))
        if text and (is_part or title_text in text):
            yield anchor
    own = [anchor for anchor in _own_anchors(row, shared, page) if page.link_of(anchor)]
    yield from sorted(own, key=lambda anchor: _purpose(anchor, anchor is own[0], page)) if len(own) > 1 else own
    for element in row.iter():
        if match := _SCRIPTED.search(element.get("onclick") or element.get("href") or ""):
            yield html.Element("a", href=match[1])


def _purpose(anchor: HtmlElement, is_first: bool, page: HtmlPage) -> int:
    """From 0, the record itself, to 5, something beside it. An icon goes by its description."""
    text, href = text_of(anchor), anchor.get("href", "")
    name = text or " ".join(anchor.xpath(".//@alt | .//@title | @aria-label"))
    if is_first and _is_only_a_date(text, page):
        return 0
    if "agenda" in name.lower():
        return 1
    if _ANNEX.search(name) or _INDEX_PAGE.search(href):
        return 5
    if _RECORD_PAGE.search(name):
        return 2
    return 3 if text or _DOCUMENT.search(href) else 4


def _is_only_a_date(text: str, page: HtmlPage) -> bool:
    """A weekday and a time may stand beside it."""
    dates = find_dates(text, False, page.language)
    return bool(dates) and not _WORD.search(f"{text[: dates[0].start]} {text[dates[0].end :]}")


def _own_anchors(row: HtmlElement, shared: Links, page: HtmlPage) -> list[HtmlElement]:
    return [anchor for anchor in row.iter("a") if page.link_of(anchor) not in shared and not _is_side_link(anchor)]


def _is_side_link(anchor: HtmlElement) -> bool:
    pictures = " ".join(anchor.xpath(".//img/@alt"))
    return bool(_SIDE_LINK.search(f"{anchor.get('href')} {text_of(anchor)} {pictures}"))

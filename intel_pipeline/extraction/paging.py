"""Finds the way to a listing's next page."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode, urljoin

from lxml.html import HtmlElement

from intel_pipeline.extraction.markup import HtmlPage, select_elements, text_of

_NEXT = re.compile(
    r"\W*(?:(?:go to )?(?:the )?next(?: page| \d+| results)?|older(?: \w+)?|suivante?|siguiente|weiter|järgmine"
    r"|sljedeća|seterusnya|次へ|次のページ)\W*",
    re.IGNORECASE,
)
_ARROWS = ("›", ">", "»", "→", ">>")
_PAGER_NAME = re.compile(r"pag(?:er|ina|ing)|page-?(?:num|nav|link)", re.IGNORECASE)
_NOT_A_PAGER = re.compile(r"carousel|slide|slick|swiper|datepicker|month|disabled", re.IGNORECASE)
_POSTBACK = re.compile(r"""__doPostBack\(\\?['"]([^'"\\]*)\\?['"], ?\\?['"]([^'"\\]*)""")


@dataclass(frozen=True)
class NextPage:
    """`url` is None where only a script can go on. `form` is the body to post, for an ASP.NET pager."""

    url: str | None
    form: str | None = None


def find_next_page(page: HtmlPage, selector: str | None = None) -> NextPage | None:
    controls = select_elements(selector, page.root) if selector else _next_controls(page)
    for control in controls:
        if (url := page.link_of(control)) and url.partition("#")[0] != page.base_url:
            return NextPage(url)
        if postback := _POSTBACK.search(f"{control.get('href')} {control.get('onclick')}"):
            return _postback(page, control, *postback.groups())
    is_scripted = any(c.get("onclick") or c.get("href", "").startswith("javascript:") for c in controls)
    return NextPage(None) if any(map(_is_in_pager, controls)) and is_scripted else None


def _next_controls(page: HtmlPage) -> list[HtmlElement]:
    """The likeliest first: marked as next, worded so, the number after the present one, an arrow."""
    anchors = [a for a in page.root.iter("a", "link") if a.get("disabled") is None and not _is_ruled_out(a)]
    marked = [a for a in anchors if "next" in a.get("rel", "").lower().split()]
    worded = [
        a for a in anchors if any(map(_NEXT.fullmatch, (text_of(a), a.get("aria-label", ""), a.get("title", ""))))
    ]
    numbered = [a for a in anchors if _follows_present_page(a)]
    arrows = [a for arrow in _ARROWS for a in anchors if text_of(a) == arrow and _is_in_pager(a)]
    return [*marked, *worded, *numbered, *arrows]


def _names(anchor: HtmlElement, levels: int) -> str:
    boxes = [anchor, *anchor.iterancestors()][:levels]
    return " ".join(f"{box.get('class', '')} {box.get('id', '')} {box.get('aria-label', '')}" for box in boxes)


def _is_ruled_out(anchor: HtmlElement) -> bool:
    return anchor.get("aria-disabled") == "true" or bool(_NOT_A_PAGER.search(_names(anchor, 2)))


def _is_in_pager(anchor: HtmlElement) -> bool:
    return bool(_PAGER_NAME.search(_names(anchor, 5)))


def _follows_present_page(anchor: HtmlElement) -> bool:
    """A numbered link straight after the number that is no link, or that is marked as the present one."""
    label = text_of(anchor)
    if not re.fullmatch(r"\d{1,3}|\.\.\.|…", label):
        return False
    if not (_is_in_pager(anchor) or re.search("page", anchor.get("href", ""), re.IGNORECASE)):
        return False
    item = anchor if anchor.getparent().tag not in ("li", "td") or len(anchor.getparent()) > 1 else anchor.getparent()
    before = item.getprevious()
    if before is None or not re.fullmatch(r"\d{1,3}", number := text_of(before)):
        return False
    marks = " ".join(f"{part.get('class', '')} {'current' * bool(part.get('aria-current'))}" for part in before.iter())
    is_present = not before.xpath("descendant-or-self::a[@href]") or re.search("current|active|selected", marks, re.I)
    return bool(is_present) and (not label.isdecimal() or int(label) == int(number) + 1)


def _postback(page: HtmlPage, control: HtmlElement, target: str, argument: str) -> NextPage:
    form = next(control.iterancestors("form"), page.root)
    fields = {field.get("name"): field.get("value", "") for field in form.xpath(".//input[@type='hidden'][@name]")}
    body = urlencode(fields | {"__EVENTTARGET": target, "__EVENTARGUMENT": argument})
    return NextPage(urljoin(page.base_url, form.get("action", "")), body)

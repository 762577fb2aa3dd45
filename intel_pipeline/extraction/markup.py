"""An HTML page as its reader sees it: a tree whose text has a line break wherever the screen has one."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from cssselect import HTMLTranslator, SelectorError
from lxml import etree, html
from lxml.html import HtmlElement

from intel_pipeline.errors import UserError

MAX_PAGE_CHARACTERS = 10_000_000
MAX_PAGE_ELEMENTS = 200_000

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote br caption dd details div dl dt fieldset figcaption figure footer "
    "form header hr li main nav ol p pre section summary table tbody td th thead tr ul".split()
)
_UNSEEN_TAGS = ("script", "style", "svg", "select", "template", "noscript", "textarea", "iframe", "title")
_UNSEEN_CLASS = re.compile(
    r"sr-only|visually-?hidden|screen-?reader|element-invisible|material-(icons|symbols)", re.IGNORECASE
)
_SPACING = re.compile(r"[\s\x00-\x1f\u200b\ufeff\ufffe\uffff\ud800-\udfff]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


@dataclass(frozen=True)
class HtmlPage:
    """A parsed page. `base_url` is what its relative links start from."""

    root: HtmlElement
    base_url: str
    language: str
    title: str = ""

    def link_of(self, anchor: HtmlElement) -> str | None:
        """The web address an anchor leads to; None for scripts, e-mail and jumps within the page."""
        href = (anchor.get("href") or "").strip()
        if not href or href.startswith("#") or "{{" in href:
            return None
        return _web_address(self.base_url, href)


def parse_page(markup: str, url: str) -> HtmlPage:
    if len(markup) > MAX_PAGE_CHARACTERS:
        raise UserError(f"The page is longer than the limit of {MAX_PAGE_CHARACTERS:,} characters.")
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser drops whatever follows these end tags; browsers show it.
    markup = re.sub(r"</(?:body|html)\s*>", "", _CONTROL.sub(" ", markup), flags=re.IGNORECASE)
    root = etree.fromstring(markup.encode() + b"<p></p>", parser)
    if root is None:
        root = html.Element("html")
    if root.xpath("count(//*)") > MAX_PAGE_ELEMENTS:
        raise UserError(f"The page has more than the limit of {MAX_PAGE_ELEMENTS:,} elements.")
    title = " ".join(root.xpath("string((//title[not(ancestor::svg)])[1])").split())
    etree.strip_elements(root, *_UNSEEN_TAGS, with_tail=False)
    for element in root.iter():
        _mark_line_breaks(element)
    for element in root.xpath("//*/*[@class and not(descendant-or-self::a)]"):
        if _UNSEEN_CLASS.search(element.get("class")):
            element.drop_tree()
    base = root.xpath("string(//base/@href)").strip()
    return HtmlPage(root, _web_address(url, base) or url, (root.get("lang") or "").lower(), title)


@lru_cache(maxsize=8192)
def _web_address(base_url: str, href: str) -> str | None:
    try:
        address = urljoin(base_url, href)
        return address if urlsplit(address).scheme in ("http", "https") else None
    except ValueError:
        return None


def _mark_line_breaks(element: HtmlElement) -> None:
    edge = ""
    if element.tag in BLOCKS:
        edge = "\n"
    elif element.tag in ("span", "time", "label") and element.get("class"):
        edge = " "  # A styled span is usually a box of its own: "Mar" "5" "2026".
    element.text = edge + _SPACING.sub(" ", element.text or "") or None
    element.tail = edge + _SPACING.sub(" ", element.tail or "") or None


def lines_of(node: HtmlElement | str) -> list[str]:
    return [" ".join(words) for line in _raw_text(node).split("\n") if (words := line.split())]


def text_of(node: HtmlElement | str) -> str:
    return " ".join(_raw_text(node).split())


def _raw_text(node: HtmlElement | str) -> str:
    return node if isinstance(node, str) else etree.tostring(node, method="text", encoding=str, with_tail=False)


def select(selector: str, context: HtmlElement) -> list[HtmlElement | str]:
    """Elements, attribute values or text. XPath starts with `/`, `./` or `(`, or is `.`; all else is CSS."""
    try:
        found = compile_selector(selector)(context)
    except etree.XPathError as error:
        raise UserError(f"The selector {selector!r} cannot be applied: {error}") from error
    return found if isinstance(found, list) else [str(found)]


def select_elements(selector: str, context: HtmlElement) -> list[HtmlElement]:
    return [node for node in select(selector, context) if isinstance(node, HtmlElement)]


@lru_cache(maxsize=4096)
def compile_selector(selector: str) -> etree.XPath:
    is_xpath = selector == "." or selector.startswith(("/", "./", "("))
    try:
        return etree.XPath(selector if is_xpath else HTMLTranslator().css_to_xpath(selector), regexp=False)
    except (SelectorError, etree.XPathError) as error:
        raise ValueError(f"{selector!r} is neither CSS nor XPath: {error}") from error

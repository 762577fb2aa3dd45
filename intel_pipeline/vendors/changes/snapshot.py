"""A page as the statements it makes, each with the headings above it. Order and page furniture are gone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.parse import urlsplit

from lxml import etree
from lxml.html import HtmlElement

from intel_pipeline.extraction.markup import BLOCKS, HEADINGS, HtmlPage, lines_of, text_of
from intel_pipeline.vendors.changes.rates import rates_in

_CONSENT = re.compile(r"cookie|consent|gdpr|onetrust", re.IGNORECASE)
_SIGN_UP = re.compile(r"newsletter|subscribe", re.IGNORECASE)
_STRUCK = re.compile(r"line-through|strike|(?:old|was|original)[-_]*price|price[-_]*(?:old|was|original)", re.I)
_ASIDE = re.compile(r"banner|promo|announce|notice|alert|ticker|top-?bar|popup|modal|toast", re.IGNORECASE)
_TITLE_CLASS = re.compile(r"title|name|heading", re.IGNORECASE)
_PRODUCT_PATH = re.compile(r"/(?:products?|solutions?)/[^/]+", re.IGNORECASE)
_LOGO_WORDS = re.compile(r"\b(?:logo|seal|crest)(?: of| for)?\b", re.IGNORECASE)
_LONGEST_STATEMENT = 600
_LONGEST_ASIDE = 400
_LONGEST_CONSENT = 1500
_LONGEST_CARD = 300
_LOWEST_RANK = 7


@dataclass(frozen=True)
class Statement:
    text: str
    headings: tuple[str, ...] = ()  # Outermost first. In a table, the last ones are its row's and column's names.
    is_name: bool = False  # A heading, list item, cell, logo or product link: it names a thing and is no prose.
    is_aside: bool = False  # In a banner, menu or footer.
    is_product_link: bool = False
    card: str = ""  # With its neighbours in the smallest box around it: a person's name and role.
    is_title: bool = False  # A heading, or styled as one.
    cell_labels: tuple[str, ...] = ()  # In a table, the first cells of its row and column.
    boxes: tuple[int, ...] = field(default=(), compare=False)  # A number for each box around it, outermost first.


def statements(page: HtmlPage) -> list[Statement]:
    root = page.root
    for element in root.xpath("//*[@class or @id or @aria-label]"):
        if _is_furniture(element) and element.getparent() is not None:
            element.drop_tree()
    _tidy_prices(root)
    return list(_Reader(page).read())


def _is_furniture(element: HtmlElement) -> bool:
    """A consent or sign-up box. A card on which one subscribes to a plan is neither."""
    if _is_marked(element, _SIGN_UP, _LONGEST_CONSENT):
        return not any(map(rates_in, [text_of(element), *lines_of(element)]))
    return _is_marked(element, _CONSENT, _LONGEST_CONSENT)


def _tidy_prices(root: HtmlElement) -> None:
    """Drops what is struck out and footnote marks, and gives raised cents their point."""
    for element in root.xpath("//*/*[self::del or self::s or self::strike or self::sup or @class or @style]"):
        style = f"{element.get('class', '')} {element.get('style', '')}"
        is_raised = element.tag == "sup" or bool(re.search(r"\b(?:cents|decimals?)\b", style))
        if element.tag in ("del", "s", "strike") or (_STRUCK.search(style) and len(text_of(element)) <= _LONGEST_CARD):
            element.drop_tree()
        elif is_raised and re.fullmatch(r"\.?\d\d", text_of(element)):
            element.text = f".{text_of(element)[-2:]}"
        elif is_raised and re.fullmatch(r"[\d*†]", text_of(element)):
            element.drop_tree()


def _is_marked(element: HtmlElement, mark: re.Pattern[str], longest: int) -> bool:
    """Sites also put such classes on wrappers of the whole page."""
    names = " ".join(element.get(name, "") for name in ("class", "id", "aria-label"))
    return bool(mark.search(names)) and not element.xpath(".//h1|.//main") and len(text_of(element)) <= longest


class _Reader:
    def __init__(self, page: HtmlPage) -> None:
        self.page = page
        self.outline: list[tuple[int, str, HtmlElement | None]] = []  # Rank, words, and the box it is the title of.
        self.boxes: list[HtmlElement] = [page.root]
        self.numbers: dict[HtmlElement, int] = {}
        self.asides: list[HtmlElement] = []
        self.words: list[str] = []
        self.cards: dict[HtmlElement, str] = {}

    def read(self) -> Iterator[Statement]:
        for event, element in etree.iterwalk(self.page.root, events=("start", "end")):
            yield from self._enter(element) if event == "start" else self._leave(element)
        yield from self._flush()

    def _enter(self, element: HtmlElement) -> Iterator[Statement]:
        is_aside = element.tag in ("nav", "footer") or _is_marked(element, _ASIDE, _LONGEST_ASIDE)
        if element.tag in BLOCKS or is_aside:
            yield from self._flush()
            self.boxes.append(element)
        if is_aside:
            self.asides.append(element)
        if element.tag == "img" and (name := " ".join(_LOGO_WORDS.sub("", element.get("alt", "")).split())):
            yield Statement(name, self._headings(), is_name=True, is_aside=True)
        is_product = element.tag == "a" and _PRODUCT_PATH.search(urlsplit(self.page.link_of(element) or "").path)
        if is_product and text_of(element):
            yield Statement(text_of(element)[:_LONGEST_STATEMENT], is_name=True, is_product_link=True)
        self.words.append(element.text or "")

    def _leave(self, element: HtmlElement) -> Iterator[Statement]:
        if element is self.boxes[-1] and len(self.boxes) > 1:
            yield from self._flush()
            self.boxes.pop()
            self.outline = [entry for entry in self.outline if entry[2] is not element]
        if self.asides and element is self.asides[-1]:
            self.asides.pop()
        self.words.append(element.tail or "")

    def _flush(self) -> Iterator[Statement]:
        text, self.words = " ".join("".join(self.words).split())[:_LONGEST_STATEMENT], []
        text = re.sub(r"(?<=\d) (?=\.\d\d\b)", "", text)
        if not text:
            return
        box = self.boxes[-2] if self.boxes[-1].tag == "br" else self.boxes[-1]
        rank = None if self.asides else _rank(box, text)
        if rank:
            self.outline = [entry for entry in self.outline if entry[0] < rank]
        is_name = bool(rank) or box.tag in ("li", "td", "th", "figcaption")
        yield Statement(
            text,
            self._headings() + _cell_names(box),
            is_name,
            bool(self.asides),
            card=self._card(box),
            is_title=bool(_rank(box, text)),
            cell_labels=_cell_labels(next((one for one in reversed(self.boxes) if one.tag in ("td", "th")), None)),
            boxes=tuple(self.numbers.setdefault(one, len(self.numbers)) for one in self.boxes if one.tag != "br"),
        )
        if rank:
            self.outline.append((rank, text, _titled_box(box)))

    def _headings(self) -> tuple[str, ...]:
        return tuple(text for _, text, _ in self.outline)

    def _card(self, box: HtmlElement) -> str:
        parent = box.getparent()
        if parent is None or len(parent) > 6 or parent.tag in ("ul", "ol"):
            return ""
        if parent not in self.cards:
            self.cards[parent] = text if len(text := text_of(parent)) <= _LONGEST_CARD else ""
        return self.cards[parent]


def _rank(box: HtmlElement, text: str) -> int | None:
    if box.tag in HEADINGS:
        return int(box.tag[1])
    styled_as_title = box.tag == "dt" or _TITLE_CLASS.search(box.get("class", ""))
    return _LOWEST_RANK if styled_as_title and len(text.split()) <= 8 else None


def _titled_box(heading: HtmlElement) -> HtmlElement | None:
    """A card's title ends with its card. A page's title, often in a box of its own, does not."""
    if heading.tag == "h1":
        return None
    for child, box in pairwise([heading, *heading.iterancestors()]):
        if child.getnext() is not None and box.tag != "header":
            return box if box.tag in ("section", "article", "li", "aside") or int(heading.tag != "h2") else None
    return None


def _cell_labels(cell: HtmlElement | None) -> tuple[str, ...]:
    row = None if cell is None else cell.getparent()
    if row is None:
        return ()
    top = row.xpath("(ancestor::table[1]//tr)[1]/*")
    ends = [row[0], top[row.index(cell)]] if len(top) == len(row) else [row[0]]
    return tuple(line[:_LONGEST_STATEMENT] for end in ends if end is not cell for line in lines_of(end)[:1])


def _cell_names(box: HtmlElement) -> tuple[str, ...]:
    row = box.getparent()
    if box.tag != "td" or row is None or box is row[0]:
        return ()
    header = row.xpath("(ancestor::table[1]//tr)[1]/th")
    column = header[row.index(box)] if len(header) == len(row) else ""
    return tuple(filter(None, (text_of(row[0])[:_LONGEST_STATEMENT], text_of(column))))

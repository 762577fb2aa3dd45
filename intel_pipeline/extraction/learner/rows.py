"""Propose the sets of repeated elements that might be a page's records."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.learner.paths import class_steps, named_steps, position_path, tag_of
from intel_pipeline.extraction.learner.regions import Regions
from intel_pipeline.extraction.learner.vocabulary import plain_words
from intel_pipeline.extraction.markup import BLOCKS, HEADINGS, HtmlPage, select_elements, text_of
from intel_pipeline.extraction.rules import Layout, mentions_day
from intel_pipeline.extraction.table_headers import cells_of

MAX_ROW_SETS = 60
MAX_LONE_ROWS = 4
_MAX_SELECTORS_TRIED = 400
_MAX_UNNAMED_LISTS = 60
_LONE_ROWS = frozenset({"tr", "li", "div", "article", "section", "p", "dl", "details", "a"})
_NEVER_ROWS = frozenset("""html head body main th thead br hr img input label option i em u font sup""".split())
# What editors use for a heading.
_BOLD_PARAGRAPH = "p[(strong | b) and normalize-space() = normalize-space(strong | b)]"
_RUN_HEADS = HEADINGS | {"dt", "tr", "p", "div", "a", "b", "strong", "table"}


def propose_rows(page: HtmlPage, regions: Regions) -> Iterator[tuple[str, Layout]]:
    """Selectors and layouts, the likeliest first, with no two that match the same elements."""
    groups: dict[str, list[HtmlElement]] = defaultdict(list)
    promise: dict[HtmlElement, float] = {}
    for element in page.root.iter():
        if element.tag in _NEVER_ROWS or regions.in_frame(element) or not (text := text_of(element)):
            continue
        promise[element] = _promise(element, text)
        for selector in _selectors(element):
            groups[selector].append(element)
    for parent, step, children in _unnamed_lists(promise):
        groups[f"{_anchored_path(parent, page)}/{step}"] = children

    def rank(selector: str) -> float:
        return -_joint_promise(groups[selector], promise)

    seen: set[tuple[HtmlElement, ...]] = set()
    tried: Counter[tuple[HtmlElement, ...]] = Counter()
    for selector in sorted((s for s in groups if len(groups[s]) > 1), key=rank):
        if tried[members := tuple(groups[selector])] == 8:
            continue
        tried[members] += 1
        matches = tuple(select_elements(selector, page.root))
        if len(matches) > 1 and matches not in seen:
            seen.add(matches)
            yield selector, "element"
            if _could_head_runs(matches):
                yield selector, "run"
        if len(seen) >= MAX_ROW_SETS or tried.total() >= _MAX_SELECTORS_TRIED:
            break
    yield from _line_blocks(list(promise), page)
    yield from ((selector, "element") for selector in _lone_rows(promise, groups, page))


def _joint_promise(elements: list[HtmlElement], promise: dict[HtmlElement, float]) -> float:
    return sum(promise[element] for element in elements) / math.sqrt(len(elements))


def _lone_rows(
    promise: dict[HtmlElement, float], groups: dict[str, list[HtmlElement]], page: HtmlPage
) -> Iterator[str]:
    """Lists of one. The row is the smallest box with a name and a date, so that its selector finds later peers."""
    boxes = [element for element in promise if _could_stand_alone(element, page)]
    outer = {ancestor for box in boxes for ancestor in box.iterancestors()}
    whole = {box for box in boxes if box.tag in ("tr", "details") and box.find(".//tr") is None}
    rows = [box for box in boxes if box in whole or (box not in outer and whole.isdisjoint(box.iterancestors()))]
    peers = Counter((row.getparent(), row.tag) for row in rows)
    lone = [row for row in rows if peers[row.getparent(), row.tag] == 1]
    if len(lone) > 2 * MAX_LONE_ROWS:
        return  # These are the rows of a longer list, each in a wrapper.
    for row in sorted(lone, key=lambda row: -promise[row])[:MAX_LONE_ROWS]:
        by_position = f"{_anchored_path(row.getparent(), page)}/{_own_step(row)}"
        named = (s for s in _selectors(row) if len(groups[s]) == 1 and _is_named_row(s, row))
        yield next(named, by_position)


def _is_named_row(selector: str, row: HtmlElement) -> bool:
    """A selector that goes by what this row holds today would miss the next one."""
    return selector.endswith((_own_step(row), *class_steps(row)))


def _could_stand_alone(element: HtmlElement, page: HtmlPage) -> bool:
    if element.tag not in _LONE_ROWS or not 15 < len(text := text_of(element)) < 1500:
        return False
    is_named = len(cells_of(element)) > 1 or next(element.iter("a", *HEADINGS), None) is not None
    is_dated = bool(find_dates(text, False, page.language)) or element.find(".//time[@datetime]") is not None
    return is_named and is_dated and len(plain_words(text)) > 1


def _promise(element: HtmlElement, text: str) -> float:
    """A cheap guess at how much an element looks like a record, to decide which sets get a close look."""
    has_link = next(element.iter("a"), None) is not None
    is_box = element.tag in BLOCKS and element.tag != "td"
    return (0.3 + mentions_day(text) + 0.7 * has_link) * min(len(text), 60) * (1 if is_box else 0.6)


def _own_step(element: HtmlElement) -> str:
    return {"tr": "tr[td]", "a": "a[@href]"}.get(element.tag, tag_of(element))


def _selectors(element: HtmlElement) -> Iterator[str]:
    """Ways to name an element together with its peers: by its class, or by its path from a named box."""
    own_classes = class_steps(element)
    yield from (f"//{step}" for step in own_classes)
    path = ""
    named_boxes = 0
    for depth, ancestor in enumerate(element.iterancestors()):
        steps = named_steps(ancestor)
        for step in steps:
            yield f"//{step}/{path}{_own_step(element)}"
            if named_boxes == 0:
                yield from (f"//{step}/{path}{own}" for own in own_classes[:1])
            if path and element.tag in ("a", "tr", "li"):
                yield f"//{step}//{_own_step(element)}"
            if element.tag == "a" and re.search(r"\.pdf", element.get("href", "")):
                yield f"//{step}//a[contains(@href, '.pdf')]"
            if element.tag == "p" and element.xpath(f"self::{_BOLD_PARAGRAPH}"):
                yield f"//{step}/{path}{_BOLD_PARAGRAPH}"
            if element.tag in ("tr", "p") and named_boxes == 0 and element.find(".//a[@href]") is not None:
                yield f"//{step}/{path}{element.tag}[.//a[@href]]"
            if element.tag == "tr":
                yield f"//{step}/{path}tr[count(td)={len(element.findall('td'))}]"
        named_boxes += bool(steps)
        if named_boxes == 3 or depth == 12:
            return
        path = f"{tag_of(ancestor)}/{path}"


def _anchored_path(element: HtmlElement, page: HtmlPage) -> str:
    """A path to one element, from the nearest box that has an id."""
    for box in [element, *element.iterancestors()]:
        for step in named_steps(box):
            if "@id=" in step:
                return f"//{step}{position_path(element, box)[1:]}"
    return position_path(element, page.root)


def _unnamed_lists(promise: dict[HtmlElement, float]) -> list[tuple[HtmlElement, str, list[HtmlElement]]]:
    """The likeliest sets of siblings, with their parent and step. For a list such as one of several plain tables."""
    siblings = defaultdict(list)
    for element in promise:
        if element.tag in BLOCKS and element.tag != "td":
            siblings[element.getparent(), _own_step(element)].append(element)
    lists = [
        (parent, step, children)
        for (parent, step), children in siblings.items()
        if len(children) > 2 or (len(children) == 2 and all(mentions_day(text_of(child)) for child in children))
    ]
    return sorted(lists, key=lambda one: -_joint_promise(one[2], promise))[:_MAX_UNNAMED_LISTS]


def _could_head_runs(heads: tuple[HtmlElement, ...]) -> bool:
    """True where most of these are followed by other content before the next one, and it is theirs."""
    if heads[0].tag not in _RUN_HEADS:
        return False
    starts = set(heads)
    followed = sum(_is_followed(head, starts) for head in heads)
    if followed < 0.6 * len(heads):
        return False
    # Where the last has nothing after it but the first has something before, each one ends its record.
    return _is_followed(heads[-1], starts) or heads[0].getprevious() is None


def _is_followed(head: HtmlElement, starts: set[HtmlElement]) -> bool:
    if (head.tail or "").strip():
        return True
    for sibling in head.itersiblings():
        if sibling in starts:
            return False
        if text_of(sibling) or (sibling.tail or "").strip():
            return True
    return False


def _line_blocks(content: list[HtmlElement], page: HtmlPage) -> Iterator[tuple[str, Layout]]:
    """Blocks that put a record on each line, alone and together with the blocks like them."""
    blocks = [element for element in content if len(element.findall("br")) >= 2]
    blocks.sort(key=lambda block: -len(block.findall("br")))
    selectors = [s for block in blocks[:3] for s in [*[*_selectors(block)][:3], _anchored_path(block, page)]]
    for selector in dict.fromkeys(selectors):
        yield selector, "line"

"""Propose the sets of repeated elements that might be a page's records."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from lxml.html import HtmlElement

from intel_pipeline.extraction.learner.paths import class_steps, named_steps, position_path, tag_of
from intel_pipeline.extraction.learner.regions import Regions
from intel_pipeline.extraction.markup import BLOCKS, HEADINGS, HtmlPage, select_elements, text_of
from intel_pipeline.extraction.rules import Layout, mentions_day

MAX_ROW_SETS = 60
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
    for parent in {element.getparent(): None for element in promise}:
        for selector, children in _children_by_position(parent, page):
            groups[selector] = [child for child in children if child in promise]

    def rank(selector: str) -> float:
        return -sum(promise[element] for element in groups[selector]) / math.sqrt(len(groups[selector]))

    seen: set[tuple[HtmlElement, ...]] = set()
    tried: Counter[tuple[HtmlElement, ...]] = Counter()
    for selector in sorted((s for s in groups if len(groups[s]) > 1), key=rank):
        tried[tuple(groups[selector])] += 1
        if tried[tuple(groups[selector])] > 8:
            continue
        matches = tuple(select_elements(selector, page.root))
        if len(matches) > 1 and matches not in seen:
            seen.add(matches)
            yield selector, "element"
            if _could_head_runs(matches):
                yield selector, "run"
        if len(seen) >= MAX_ROW_SETS:
            break
    yield from _line_blocks(list(promise), page)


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


def _children_by_position(parent: HtmlElement | None, page: HtmlPage) -> Iterator[tuple[str, list[HtmlElement]]]:
    """For a list that nothing names, such as one of several plain tables."""
    by_step = defaultdict(list)
    for child in [] if parent is None else parent:
        if child.tag in BLOCKS and child.tag != "td":
            by_step[_own_step(child)].append(child)
    for step, children in by_step.items():
        if len(children) > 2:
            yield f"{_anchored_path(parent, page)}/{step}", children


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

"""Every way to read a page as a list, as plain data that the gate can weigh."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml.html import HtmlElement

from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.learner.fields import draft_readings
from intel_pipeline.extraction.learner.introductions import Introduction, introduce, title_of
from intel_pipeline.extraction.learner.lookalikes import lookalike
from intel_pipeline.extraction.learner.regions import Regions
from intel_pipeline.extraction.learner.rows import propose_rows
from intel_pipeline.extraction.learner.shape import Features, PageShape, ReadList, is_dated
from intel_pipeline.extraction.markup import HtmlPage, select_elements
from intel_pipeline.extraction.rules import Record, Rules, read_rows

_MOST_JOINED = 3


@dataclass(frozen=True)
class Candidate:
    """One reading of a page. `introductions` stand over its first and its last row; an `objection` rules it out."""

    rules: Rules
    records: list[Record]
    shape: Features
    introductions: tuple[Introduction, Introduction]
    objection: str | None


@dataclass(frozen=True)
class Survey:
    """A page's title and its candidates."""

    title: str
    candidates: list[Candidate]


def survey(page: HtmlPage, earlier: Earlier | None = None, proposals: Iterable[Rules] = ()) -> Survey:
    regions = Regions(page)
    drafts = [(rules, 0) for rules in proposals]
    for selector, layout in propose_rows(page, regions):
        drafts += [(rules, place) for place, rules in enumerate(draft_readings(selector, layout, page, earlier))]
    lists = list(_read(drafts, page))
    lists += _read(_joined(lists), page)
    distinct: dict[tuple[Record, ...], ReadList] = {}
    for one in lists:
        distinct.setdefault(tuple(one.records), one)
    shapes = PageShape(page, regions, list(distinct.values()))
    ends = {element for one in distinct.values() for element in (one.elements[0], one.elements[-1])}
    introductions = {element: introduce(element) for element in ends}
    candidates = [
        Candidate(
            one.rules,
            one.records,
            shapes.of(one),
            (introductions[one.elements[0]], introductions[one.elements[-1]]),
            lookalike(one, regions),
        )
        for one in distinct.values()
    ]
    return Survey(title_of(page), candidates)


def _read(drafts: Iterable[tuple[Rules, int]], page: HtmlPage) -> Iterator[ReadList]:
    for rules, place in drafts:
        if found := read_rows(rules, page):
            rows, records = map(list, zip(*found, strict=True))
            yield ReadList(rules, place, select_elements(rules.rows, page.root), rows, records)


def _joined(lists: list[ReadList]) -> list[tuple[Rules, int]]:
    """Dated lists that are read alike, such as coming and past meetings, as one."""
    families = defaultdict(list)
    for one in sorted(lists, key=lambda one: -len(one.records)):
        is_xpath = one.rules.rows.startswith(("/", "./"))
        if is_xpath and not one.place and sum(map(is_dated, one.records)) >= 0.8 * len(one.records):
            families[one.rules.layout, one.rules.title, one.elements[0].tag].append(one)
    joined = []
    for first, *others in families.values():
        parts = [first]
        for other in others:
            if len(parts) < _MOST_JOINED and all(_is_apart(part, other) for part in parts):
                parts.append(other)
                joined.append((first.rules.model_copy(update={"rows": " | ".join(p.rules.rows for p in parts)}), 0))
    return joined


def _is_apart(one: ReadList, other: ReadList) -> bool:
    """Whether these are different lists, and not two readings or two copies of the same one."""
    if one.rules.layout == "run" and _parents(one) & _parents(other):
        return False
    for inner, outer in ((one, other), (other, one)):
        boxes = set(outer.elements)
        if any(box in boxes for element in inner.elements for box in (element, *element.iterancestors())):
            return False
    known = {(record.title, record.main_date) for record in one.records}
    return sum((record.title, record.main_date) in known for record in other.records) < len(other.records) / 2


def _parents(one: ReadList) -> set[HtmlElement | None]:
    return {element.getparent() for element in one.elements}

"""What a list's build shows, as numbers. The fitted model decides what each is worth."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import fmean
from typing import TypeVar
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.regions import Regions, says_it_is_empty
from intel_pipeline.extraction.learner.titles import title_quality
from intel_pipeline.extraction.markup import HEADINGS, HtmlPage, lines_of, text_of
from intel_pipeline.extraction.rules import Record, Rules, mentions_day

Features = dict[str, float]
T = TypeVar("T")

_SAMPLE_ROWS = 24
_PARTS_OF_ROWS = frozenset({"td", "dd", "span", "strong", "b"})

_mentions_day = lru_cache(maxsize=20_000)(mentions_day)
_is_on_topic = lru_cache(maxsize=20_000)(words.is_on_topic)


@dataclass(frozen=True)
class ReadList:
    """Rules applied to a page. `place` is their rank among the readings of the same rows, from 0."""

    rules: Rules
    place: int
    elements: list[HtmlElement]
    rows: list[HtmlElement]
    records: list[Record]


def is_dated(record: Record) -> bool:
    return bool(record.main_date) or _mentions_day(record.text[:300])


def spread(items: Sequence[T], count: int) -> Sequence[T]:
    """At most `count` of the items, evenly spaced."""
    return items[:: -(-len(items) // count)]


class PageShape:
    """Measures each of a page's lists by itself, against the page and against the others."""

    def __init__(self, page: HtmlPage, regions: Regions, lists: list[ReadList]) -> None:
        self._page, self._regions = page, regions
        headings = [text_of(heading) for heading in page.root.iter("h1")]
        self._page_features = {
            "page_says_empty": float(says_it_is_empty(page)),
            "page_named_by_date": float(any(map(mentions_day, [page.title, *headings]))),
            "page_title_length": min(1, max(map(len, headings), default=0) / 80),
        }
        self._dated_titles = [{record.title for record in one.records if is_dated(record)} for one in lists]
        self._dated_counts = [sum(map(is_dated, one.records)) for one in lists]
        self._days = {record.main_date for one in lists for record in one.records} - {None}

    def of(self, one: ReadList) -> Features:
        return self._page_features | _build(one) | _titles(one) | _values(one, self._page) | self._standing(one)

    def _standing(self, one: ReadList) -> Features:
        records, regions = one.records, self._regions
        share = min(1, sum(len(record.text) for record in records) / regions.content_length)
        titles = {record.title for record in records}
        wholes = [
            count
            for others, count in zip(self._dated_titles, self._dated_counts, strict=True)
            if len(titles & others) >= 0.9 * len(titles)
        ]
        # One closing date, stated once, belongs to the page as a whole.
        states_deadline = 1 <= len(regions.deadlines) <= 2 and not any(record.deadline for record in records)
        return {
            "page_share": share,
            "log_page_share": math.log(share + 0.005),
            "share_of_days": len({record.main_date for record in records} & self._days) / max(1, len(self._days)),
            "part_of_longer_list": 1 - len(records) / max([len(records), *wholes]),
            "in_frame": fmean(map(regions.in_frame, one.elements)),
            "page_has_own_deadline": float(states_deadline),
        }


def _share(records: Sequence[Record], test: Callable[[Record], object]) -> float:
    return fmean(bool(test(record)) for record in records)


def _build(one: ReadList) -> Features:
    count, rows, tag = len(one.records), spread(one.rows, _SAMPLE_ROWS), one.elements[0].tag
    shapes = [
        {row.tag, f"cells:{len(row.findall('td'))}", *(part.tag for part in row.iterdescendants())} for row in rows
    ]
    counts = Counter(part for shape in shapes for part in shape)
    usual = {part for part, times in counts.items() if times >= len(rows) / 2}
    likeness = [len(shape & usual) / len(shape | usual) for shape in shapes]
    depths = Counter(sum(1 for _ in element.iterancestors()) for element in spread(one.elements, _SAMPLE_ROWS))
    return {
        "log_count": math.log(min(count, 60)),
        "one_row": float(count == 1),
        "few_rows": 1 / count,
        "alike": fmean(likeness),
        "odd_rows": fmean(value < 0.6 for value in likeness),
        "same_depth": max(depths.values()) / depths.total(),
        "rows_dropped": max(0, 1 - count / len(one.elements)),
        "runs": float(one.rules.layout == "run"),
        "lines": float(one.rules.layout == "line"),
        "table_rows": float(tag == "tr"),
        "parts_of_rows": float(tag in _PARTS_OF_ROWS),
        "links_as_rows": float(tag == "a"),
        "joined": float(" | /" in one.rules.rows),
        "across_tables": float(bool(one.rules.title.headers)),
        "spare_titles": float(bool(one.rules.spare_title)),
        "dated_by_headings": float(bool(one.rules.date_heading)),
        "skips_undated": float(one.rules.skip_undated_rows),
        "row_lines": fmean(math.log(min(12, len(lines_of(row)) or 1)) for row in rows),
    }


def _titles(one: ReadList) -> Features:
    records = spread(one.records, _SAMPLE_ROWS)
    qualities = [title_quality(record.title) for record in records]
    cells = [one.rules.title.read(row) for row in spread(one.rows, _SAMPLE_ROWS)]

    def marked(*tags: str) -> float:
        boxes = (cell for cell, _ in cells if cell is not None)
        return sum(bool([*box.iter(*tags), *box.iterancestors(*tags)]) for box in boxes) / len(cells)

    return {
        "other_title": float(one.place > 0),
        "third_title": float(one.place > 1),
        "title_quality": fmean(qualities),
        "poor_titles": fmean(quality < 0.35 for quality in qualities),
        "title_variety": len({record.title for record in records}) / len(records),
        "title_is_heading": marked(*HEADINGS),
        "title_is_link": marked("a"),
        "title_has_lines": fmean(len(lines) > 1 for _, lines in cells),
        "title_is_row": _share(records, lambda record: record.title == record.text),
        "title_is_long": _share(records, lambda record: len(record.title) > 150),
        "title_is_date": _share(records, lambda r: _mentions_day(r.title) and not words.plain_words(r.title)),
        "title_is_button": _share(records, lambda record: words.is_button(record.title)),
        "title_is_label": _share(records, lambda record: words.is_field_name(record.title)),
        "title_is_value": _share(records, lambda record: re.match(r"[^\d:]{3,30}: ", record.title)),
    }


def _values(one: ReadList, page: HtmlPage) -> Features:
    records = spread(one.records, _SAMPLE_ROWS)
    dated = _share(records, is_dated)
    days = [record.main_date for record in records if record.main_date]
    steps = [later > sooner for sooner, later in pairwise(days) if later != sooner]
    links = [record.url for record in records if record.url]
    folders = Counter(re.sub(r"\d+", "", urlsplit(link).path).strip("/").partition("/")[0] for link in links)
    days_in_row = [len({found.day for found in find_dates(r.text[:4000], False, page.language)}) for r in records]
    return {
        "dated": dated,
        "all_dated": float(dated >= 0.9),
        "fully_dated": len(days) / len(records),
        "deadlines": _share(records, lambda record: record.deadline),
        "only_published": _share(records, lambda record: record.published and not (record.deadline or record.day)),
        "one_day": float(len(days) > 1 and len(set(days)) == 1),
        "day_variety": len(set(days)) / len(records),
        "in_date_order": abs(2 * fmean(steps) - 1) if len(steps) > 1 else 0,
        "many_days_in_row": fmean(1 - min(1, 3 / max(1, count)) for count in days_in_row),
        "long_rows": fmean(math.log(max(1, len(record.text) / 400)) for record in records),
        "linked": len(links) / len(records),
        "own_links": len(set(links)) / len(records),
        "links_alike": max(folders.values(), default=0) / len(records),
        "numbered": _share(records, lambda record: record.id),
        "trade_words": _share(records, lambda record: _is_on_topic(record.text[:400])),
        "distinct": len({(record.text, record.url) for record in records}) / len(records),
    }

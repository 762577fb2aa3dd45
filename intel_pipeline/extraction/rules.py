"""Stored selectors, and how they turn a listing page into records."""

import re
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal

from bs4.dammit import UnicodeDammit
from lxml import html
from lxml.html import HtmlElement
from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from intel_pipeline.extraction.date_headings import headings_over
from intel_pipeline.extraction.dates_in_text import find_dates, shows_day_first
from intel_pipeline.extraction.markup import HtmlPage, compile_selector, lines_of, select, select_elements, text_of
from intel_pipeline.extraction.row_links import anchors_by_purpose, anchors_by_text
from intel_pipeline.extraction.table_headers import cell_under

Layout = Literal["element", "run", "line"]

_PAGER = re.compile(r"\W*(\d{1,3}|next|prev(ious)?|first|last|page \d+.*)?( page)?\W*", re.IGNORECASE)
_MONTH = r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|nov|dec)(ember)?|oct(ober)?)"
# A day with no year still marks a row as an entry.
_PART_OF_DATE = re.compile(
    rf"\b{_MONTH}[.,]? ?\d|\d(st|nd|rd|th)?[ -]{_MONTH}\b|\d ?月|(?<![\d/-])\d\d?[-/](\d\d?|20\d\d)\b"
    r"|\b\d\d?\.\d\d?\.\d\d|\b20\d\d[-/.]\d\d?[-/.]\d",
    re.IGNORECASE,
)


def _checked(selector: str) -> str:
    compile_selector(selector)
    return selector


Selector = Annotated[str, AfterValidator(_checked)]


class Field(BaseModel):
    """Where one value sits in a row: a selector, narrowed to one line or to what follows a label.

    `header` is what the table called the column. Another name in that place means that the columns have moved.
    With `headers`, the selector starts from the cell under the first of those names, wherever each table has it.
    `range_end` takes the second date of a range.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    selector: Selector
    line: int | None = None
    after: str | None = None
    header: str | None = None
    headers: tuple[str, ...] | None = None
    range_end: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_selector(cls, value: Any) -> Any:
        return {"selector": value} if isinstance(value, str) else value

    def read(self, row: HtmlElement) -> tuple[HtmlElement | None, list[str]]:
        """The first match that has text: its element, if it is one, and its lines."""
        start = cell_under(self.headers, row) if self.headers else row
        for node in [] if start is None else select(self.selector, start):
            if lines := self._narrow(lines_of(node)):
                return (None if isinstance(node, str) else node), lines
        return None, []

    def _narrow(self, lines: list[str]) -> list[str]:
        if self.line is not None:
            return lines[self.line : self.line + 1]
        if self.after:
            return lines_of("\n".join(lines).partition(self.after)[2].lstrip(": "))[:1]
        return lines


class Rules(BaseModel):
    """How to read one listing.

    `layout` says what a match of `rows` is: a whole record (`element`), the first of the siblings that make one
    (`run`), or a block with a record on each line (`line`). `spare_title` names a row that has no title.
    `date_heading` finds dates that stand above their rows. `edition` keeps stored rules reading as they did: 2
    chooses a row's link by its purpose, and passes over rows that repeat the header.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    rows: Selector
    layout: Layout = "element"
    title: Field
    spare_title: Field | None = None
    link: Selector | None = None
    id: Field | None = None
    buyer: Field | None = None
    date: Field | None = None
    deadline: Field | None = None
    published: Field | None = None
    date_heading: Selector | None = None
    day_first: bool = False
    skip_bare_rows: bool = False
    skip_undated_rows: bool = False
    titles_have_words: bool = False
    next_page: Selector | None = None
    edition: Literal[1, 2] = 1

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


@dataclass(frozen=True)
class Record:
    """One row of a listing. `day` is a date that is neither closing nor posting, such as a meeting's."""

    title: str
    url: str | None = None
    id: str | None = None
    buyer: str | None = None
    day: date | None = None
    deadline: date | None = None
    published: date | None = None
    text: str = ""

    @property
    def main_date(self) -> date | None:
        return self.deadline or self.day or self.published

    def to_json(self) -> dict[str, str | None]:
        day = str(self.main_date) if self.main_date else None
        return {"title": self.title, "url": self.url, "date": day, "id": self.id}


def decode_page(content: bytes, content_type: str = "") -> str:
    declared = re.findall(r"charset=\W?([\w-]+)", content_type)
    return UnicodeDammit(content, declared, is_html=True, user_encodings=["utf-8"]).unicode_markup or ""


def read_rows(rules: Rules, page: HtmlPage) -> list[tuple[HtmlElement, Record]]:
    """Each record with the row it came from. Headers, spacers and pagers give none."""
    rows = find_rows(rules.rows, rules.layout, page)
    headings: list[HtmlElement | None] = [None] * len(rows)
    if rules.date_heading:
        headings = headings_over(rows, rules.date_heading, page)
    heading_days = _parse_days(["" if heading is None else text_of(heading) for heading in headings], rules, page)
    link_counts = Counter(link for row in rows for link in {page.link_of(a) for a in row.iter("a")})
    shared_links = {link for link, count in link_counts.items() if count > max(2, len(rows) / 2)}
    days = [_read_days(field, rows, rules, page) for field in (rules.date, rules.deadline, rules.published)]
    found: dict[object, tuple[HtmlElement, Record]] = {}
    for row, heading, heading_day, day, deadline, published in zip(rows, headings, heading_days, *days, strict=True):
        title_element, title_lines = rules.title.read(row)
        if not title_lines and rules.spare_title:
            title_element, title_lines = rules.spare_title.read(row)
        title = " ".join(title_lines)
        record = Record(
            title=title,
            url=_read_link(rules, row, title_element, title, shared_links, page),
            id=_read_text(rules.id, row) or None,
            buyer=_read_text(rules.buyer, row) or None,
            day=day or heading_day,
            deadline=deadline,
            published=published,
            text=text_of(row),
        )
        if row is not heading and _is_record(record, rules):
            # Pages repeat a list for small screens or in tabs.
            found.setdefault((record.title, record.main_date, record.url, record.text), (row, record))
    return list(found.values())


def _is_record(record: Record, rules: Rules) -> bool:
    if _PAGER.fullmatch(record.title):
        return False
    if rules.edition > 1 and not record.main_date and record.title in (rules.title.headers or [rules.title.header]):
        return False
    if record.main_date or mentions_day(record.text):
        return True
    return not rules.skip_undated_rows and bool(record.url or record.id or not rules.skip_bare_rows)


def mentions_day(text: str) -> bool:
    return bool(_PART_OF_DATE.search(text))


def find_rows(selector: str, layout: Layout, page: HtmlPage) -> list[HtmlElement]:
    """One element a record. Where the page has no wrapper, it is a new one that holds copies."""
    matches = select_elements(selector, page.root)
    outer = {ancestor for match in matches for ancestor in match.iterancestors()}
    matches = [match for match in matches if match not in outer]
    if layout == "run":
        return _runs(matches)
    if layout == "line":
        return [line for block in matches for line in _lines(block)]
    return matches


def _runs(heads: list[HtmlElement]) -> list[HtmlElement]:
    starts = set(heads)
    runs, closed_lengths = [], []
    for head in heads:
        run = [head]
        for sibling in head.itersiblings():
            if sibling in starts:
                closed_lengths.append(len(run))
                break
            run.append(sibling)
        runs.append(run)
    # Nothing marks the end of a list's last record, so it may be as long as the longest other.
    longest = max(closed_lengths, default=None)
    return [_wrap(None, run[:longest]) for run in runs]


def _lines(block: HtmlElement) -> list[HtmlElement]:
    lines: list[tuple[str | None, list[HtmlElement]]] = [(block.text, [])]
    for child in block:
        if child.tag == "br":
            lines.append((child.tail, []))
        else:
            lines[-1][1].append(child)
    return [_wrap(text, children) for text, children in lines]


def _wrap(text: str | None, children: list[HtmlElement]) -> HtmlElement:
    wrapper = html.Element("record")
    wrapper.text = text
    wrapper.extend(deepcopy(child) for child in children)
    return wrapper


def _read_text(field: Field | None, row: HtmlElement) -> str:
    return " ".join(field.read(row)[1]) if field else ""


def _read_days(field: Field | None, rows: list[HtmlElement], rules: Rules, page: HtmlPage) -> list[date | None]:
    if field is None:
        return [None] * len(rows)
    return _parse_days([_read_text(field, row) for row in rows], rules, page, field.range_end)


def _parse_days(texts: list[str], rules: Rules, page: HtmlPage, range_end: bool = False) -> list[date | None]:
    shown = shows_day_first(texts)
    day_first = rules.day_first if shown is None else shown
    found = (find_dates(text, day_first, page.language)[: 2 if range_end else 1] for text in texts)
    return [dates[-1].day if dates else None for dates in found]


def _read_link(
    rules: Rules, row: HtmlElement, title: HtmlElement | None, title_text: str, shared: set[str | None], page: HtmlPage
) -> str | None:
    anchors: Iterable[HtmlElement]
    if rules.link:
        anchors = select_elements(rules.link, row)
    elif rules.edition == 1:
        anchors = anchors_by_text(row, title, shared, page)
    else:
        anchors = anchors_by_purpose(row, title, title_text, shared, page)
    return next(filter(None, map(page.link_of, anchors)), None)

"""The confidence gate: judge any rules, whoever proposed them, by the records they give."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.columns import header_of, table_headers
from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.learner.fields import title_quality
from intel_pipeline.extraction.learner.lookalikes import lookalike
from intel_pipeline.extraction.learner.regions import Regions, introduction_of
from intel_pipeline.extraction.markup import HtmlPage, select_elements, text_of
from intel_pipeline.extraction.rules import Record, Rules, mentions_day, read_rows

MIN_CONFIDENCE = 0.5


@dataclass(frozen=True)
class ListQuality:
    """What one set of records shows. All but `count` run from 0 to 1."""

    count: int
    dated: float
    linked: float
    titled: float
    on_topic: float
    distinct: float
    single: float
    alike: float
    page_share: float
    in_frame: float
    field_names: float
    is_side_list: bool
    is_on_detail_page: bool


@dataclass(frozen=True)
class Candidate:
    """`confidence` says whether these are records at all; `strength` ranks the lists of one page."""

    rules: Rules
    records: list[Record]
    elements: list[HtmlElement]
    quality: ListQuality
    confidence: float
    strength: float
    objection: str | None


def judge(rules: Rules, page: HtmlPage, regions: Regions, earlier: Earlier | None) -> Candidate | None:
    """None where the rules give fewer than two records."""
    found = read_rows(rules, page)
    if len(found) < 2:
        return None
    records = [record for _, record in found]
    elements = select_elements(rules.rows, page.root)
    quality = _weigh([row for row, _ in found], records, elements, page, regions)
    confidence = _confidence(quality)
    strength = confidence * _prominence(quality) * _layout_prior(rules, elements[0])
    if earlier:
        strength *= _kinship(quality, records, earlier)
    objection = _objection(quality, confidence) or _running_text(rules, quality, records)
    objection = objection or _mixed_tables(rules, [row for row, _ in found])
    objection = objection or lookalike(found, elements[0], page, regions)
    objection = objection or (earlier and _unlike(quality, records, earlier)) or None
    return Candidate(rules, records, elements, quality, confidence, strength, objection)


def _weigh(
    rows: list[HtmlElement], records: list[Record], elements: list[HtmlElement], page: HtmlPage, regions: Regions
) -> ListQuality:
    count = len(records)
    introduction = introduction_of(elements[0])
    heading_on_topic = words.is_on_topic(f"{introduction} {regions.page_heading}")
    return ListQuality(
        count=count,
        dated=fmean(1 if r.main_date else 0.8 * mentions_day(r.text[:300]) for r in records),
        linked=fmean(bool(r.url) for r in records) * min(1, 3 * len({r.url for r in records}) / count),
        titled=fmean(title_quality(record.title) for record in records),
        on_topic=max(fmean(words.is_on_topic(record.text) for record in records), 0.5 * heading_on_topic),
        distinct=len({(record.text, record.url) for record in records}) / count,
        single=fmean(_singleness(record, page) for record in records),
        alike=_alikeness(rows),
        page_share=min(1, sum(len(record.text) for record in records) / regions.content_length),
        in_frame=fmean(regions.in_frame(element) for element in elements),
        field_names=fmean(
            words.is_field_name(record.title) or record.title in map(text_of, row.iter("label"))
            for row, record in zip(rows, records, strict=True)
        ),
        is_side_list=bool(words.ASIDE.search(introduction)) and not words.ASIDE.search(regions.page_heading),
        # One closing date, stated once, belongs to the page as a whole.
        is_on_detail_page=1 <= len(regions.deadlines) <= min(2, count / 2)
        and not any(record.deadline for record in records),
    )


def _prominence(quality: ListQuality) -> float:
    """Ranks a page's lists. Every floor is above 0, since real lists may lack links, good titles or dates."""
    completeness = (1 + 0.5 * quality.linked) * (0.4 + quality.titled) * (0.5 + quality.dated)
    size = math.log(quality.count) * quality.page_share**0.2  # Damped, or a long archive would always win.
    return completeness * size * quality.alike * (0.6 if quality.is_side_list else 1)


def _layout_prior(rules: Rules, first: HtmlElement) -> float:
    if rules.layout != "element":
        return 0.9  # A tie goes to rows that are elements of their own.
    # These are parts of a record far more often than whole ones.
    return 0.5 if first.tag in ("td", "dd", "span", "strong", "b") else 1


def _singleness(record: Record, page: HtmlPage) -> float:
    """Below 1 for a row so long, or with so many dates, that it is likelier a group of records."""
    days = {found.day for found in find_dates(record.text[:4000], language=page.language)}
    return min(1, 3.5 / max(1, len(days))) * min(1, 1500 / max(1, len(record.text))) ** 0.5


def _alikeness(rows: list[HtmlElement]) -> float:
    """How far the rows are built from the same parts."""
    shapes = [
        {row.tag, f"cells:{len(row.findall('td'))}", *(part.tag for part in row.iterdescendants())} for row in rows
    ]
    counts = Counter(part for shape in shapes for part in shape)
    usual = {part for part, count in counts.items() if count >= len(rows) / 2}
    return fmean(len(shape & usual) / len(shape | usual) for shape in shapes)


def _confidence(quality: ListQuality) -> float:
    """Menus have links and titles too. What marks records is dates, or else the trade's own words."""
    by_wording = 0.8 * quality.on_topic**1.5 * quality.titled * quality.linked  # Never as sure as dates.
    substance = max(quality.dated, by_wording) ** 0.7  # The root forgives a few undated rows.
    titles = min(1, quality.titled / 0.4)  # A bare date, as a meeting's title, is just enough.
    return substance * titles * quality.distinct * quality.single * (1 - quality.in_frame)


def _objection(quality: ListQuality, confidence: float) -> str | None:
    if quality.in_frame > 0.3:
        return "the list is part of a menu, sidebar or footer"
    if quality.field_names > 0.3:
        return "the rows are the fields of one record"
    if quality.is_on_detail_page and quality.count < 15:
        return "the page describes one notice"
    if quality.count < 5 and (quality.alike < 0.8 or (0 < quality.dated < 0.6 and quality.alike < 0.9)):
        return "the few rows are not built alike"
    if confidence < MIN_CONFIDENCE:
        return f"confidence is {confidence:.2f}, below {MIN_CONFIDENCE}: too few rows have a title and a date"
    if quality.page_share < _least_page_share(quality):
        return f"its {quality.count} rows are only {quality.page_share:.0%} of the page's content"
    return None


def _mixed_tables(rules: Rules, rows: list[HtmlElement]) -> str | None:
    one_of_each_table = {row.getparent(): row for row in rows if row.tag == "tr"}.values()
    headers = [
        header_of(rules.title.read(row)[0], rules.title.selector, table_headers(row)) for row in one_of_each_table
    ]
    are_ids = {bool(words.ID_LABEL.search(header)) for header in headers if header}
    return "the title's column holds titles in one table and numbers in another" if len(are_ids) > 1 else None


def _running_text(rules: Rules, quality: ListQuality, records: list[Record]) -> str | None:
    """With no title element and no link, only the text marks a record, and "Label: value" is a record's part."""
    labelled = fmean(bool(re.match(r"[^\d:]{3,30}: ", record.title)) for record in records)
    is_prose = labelled > 0.15 or fmean(len(record.text) > 400 for record in records) > 0.5
    if quality.linked < 0.5 and rules.title.line is not None and is_prose:
        return "the rows are stretches of running text"
    return None


def _least_page_share(quality: ListQuality) -> float:
    """A short list beside much other text is an aside: attachments, a history, the latest news."""
    least = 0.4 if quality.count < 3 else 0.1 if quality.count < 5 else 0.03
    if quality.dated < 0.5 or quality.is_side_list:
        return max(least, 0.4)
    return least if quality.on_topic >= 0.5 else max(least, 0.15)


def _kinship(quality: ListQuality, records: list[Record], earlier: Earlier) -> float:
    likeness = earlier.title_likeness([record.title for record in records])
    lost_links = max(0, earlier.linked - quality.linked)
    return (1 + likeness) * (1 - 0.6 * lost_links) * (1 - 0.6 * earlier.were_not_records(records))


def _unlike(quality: ListQuality, records: list[Record], earlier: Earlier) -> str | None:
    """A repair must find the same kind of thing as before, not merely some list."""
    if earlier.title_likeness([record.title for record in records]) >= 0.5:
        return None
    if earlier.dated > 0.8 and quality.dated < 0.3:
        return "earlier records had dates and these have none"
    if earlier.were_not_records(records) > 0.7:
        return "this list was on the old page too, beside the real records"
    if (quality.on_topic < 0.5 or quality.is_side_list) and earlier.shares_words(records) < 0.3:
        return "the rows have nothing in common with earlier records"
    return None

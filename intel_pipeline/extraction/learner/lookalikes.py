"""Lists that have dates and links as records do, and are something else: news, a form, a schedule, a calendar."""

import re
from collections.abc import Callable, Sequence
from statistics import fmean

from lxml.html import HtmlElement

from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.regions import Regions, heading_above, introduction_of, says_it_is_empty
from intel_pipeline.extraction.markup import HtmlPage, text_of
from intel_pipeline.extraction.rules import Record

_DEAD_END = re.compile(
    r"not found|\b(404|403|500|503)\b|unavailable|under maintenance|access denied|forbidden|\b(log|sign) ?(in|on)\b"
    r"|session (has )?(expired|timed out)|\berror\b",
    re.IGNORECASE,
)
_PERSON_LABEL = re.compile(r"(\w+ )?(member|commissioner|trustee|staff|employee|official)s?( name)?", re.IGNORECASE)
_MILESTONES = (words.PUBLISHED_LABEL, words.DEADLINE_LABEL, words.SIDE_DATE_LABEL, words.BID_OPENING_LABEL)
_TYPED_INTO = ".//input[not(@type) or @type='text' or @type='date' or @type='search']"


def lookalike(
    found: Sequence[tuple[HtmlElement, Record]], first: HtmlElement, page: HtmlPage, regions: Regions
) -> str | None:
    """What these rows are, if they are no records. `first` is where they start in the page."""
    records = [record for _, record in found]

    def share(test: Callable[[Record], object]) -> float:
        return fmean(bool(test(record)) for record in records)

    is_unlinked, is_undated = share(lambda one: one.url) < 0.3, share(lambda one: one.main_date) < 0.3
    if share(lambda one: words.is_on_topic(one.text)) < 0.3 and (reason := _beside_the_point(first, page, regions)):
        return reason
    if is_unlinked and fmean(bool(row.xpath(_TYPED_INTO)) for row, _ in found) > 0.5:
        return "the rows are the fields of a form"
    if is_unlinked and share(_is_milestone) >= 0.6:
        return "the rows are the schedule of one notice"
    if is_unlinked and share(_is_narrative) > 0.7:
        return "the rows are paragraphs of running text"
    if any(_PERSON_LABEL.fullmatch(text_of(header)) for header in first.xpath("(ancestor::table[1]//th)[1]")):
        return "the rows are people"
    if share(lambda one: one.title.endswith("?")) > 0.5:
        return "the rows are questions and answers"
    if is_undated and len(records) < 6 and not share(lambda one: re.search(r"\d", one.text)):
        return "the rows are a few links to other sections"
    bare = [record for record in records if not words.plain_words(record.text)]
    if len(bare) > len(records) / 2 and (_are_months(bare) or _are_successive_days(bare)):
        return "the rows are a calendar with no entries"
    return None


def _beside_the_point(first: HtmlElement, page: HtmlPage, regions: Regions) -> str | None:
    """For rows with none of the trade's words, the page around them decides."""
    if len(regions.page_heading) < 60 and _DEAD_END.search(regions.page_heading):
        return "the page is an error or a sign-in"
    if words.ASIDE.search(introduction_of(first)) and not words.ASIDE.search(regions.page_heading):
        if says_it_is_empty(page):
            return "the page says that it lists nothing, and these rows are news"
        if (heading := heading_above(first)) and heading != regions.page_heading and not words.is_on_topic(heading):
            return "the rows are news beside the page's content"
    return None


def _is_milestone(record: Record) -> bool:
    return len(record.title.split()) <= 5 and any(label.search(record.title) for label in _MILESTONES)


def _is_narrative(record: Record) -> bool:
    is_sentence = record.title == record.text and len(record.text) > 150 and record.text.endswith(".")
    return is_sentence and not words.PROCUREMENT.search(record.text)


def _are_months(records: Sequence[Record]) -> bool:
    return all(re.fullmatch(r"(\w+ )?\d{4}( \(\d+\))?", record.text) for record in records)


def _are_successive_days(records: Sequence[Record]) -> bool:
    days = {record.main_date for record in records if record.main_date}
    return len(days) >= 7 and (max(days) - min(days)).days < len(days)

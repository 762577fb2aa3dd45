"""A list that gave way to past records in the same markup, so that its rules still fit. It needs no model."""

from lxml.html import HtmlElement

from intel_pipeline.extraction.fit import ENOUGH_TO_JUDGE
from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.learner.introductions import introduce, title_of
from intel_pipeline.extraction.learner.vocabulary import STILL_OPEN, says_bids_are_over
from intel_pipeline.extraction.markup import HtmlPage, select_elements
from intel_pipeline.extraction.rules import Record, Rules, read_rows


def sign_of_a_swap(rules: Rules, page: HtmlPage, earlier_page: HtmlPage) -> str | None:
    """Only unknown records count: a known bid that moves under "Closed bids" has just closed."""
    before, now = read_rows(rules, earlier_page), read_rows(rules, page)
    if not before:
        return None
    earlier = Earlier([record for _, record in before])
    unknown = [(row, record) for row, record in now if record.title not in earlier.titles]
    if not unknown:
        return None
    heading = _heading_of_the_past(rules, page, unknown, now)
    if heading and not _heading_of_the_past(rules, earlier_page, before, before):
        return f"its new rows stand under “{heading}”"
    records = [record for _, record in now]
    if len(unknown) >= ENOUGH_TO_JUDGE and not earlier.overlap(records) and earlier.goes_back(records):
        return "its rows are all unknown, past, and older than the earlier ones"
    return None


def _heading_of_the_past(
    rules: Rules, page: HtmlPage, some: list[tuple[HtmlElement, Record]], every: list[tuple[HtmlElement, Record]]
) -> str | None:
    """Over either end of `some` rows. A heading that is part of a record names that record alone."""
    rows = [row for row, _ in some] if rules.layout == "element" else select_elements(rules.rows, page.root)
    last_list = [row for row in rows if row.getparent() is rows[-1].getparent()]
    for row in dict.fromkeys([rows[0], last_list[0], rows[-1]]):
        heading = introduce(row).heading
        if any(record.title in heading for _, record in every):
            heading = ""
        for words in (heading, title_of(page)):
            if says_bids_are_over(words) and not STILL_OPEN.search(heading):
                return words
    return None

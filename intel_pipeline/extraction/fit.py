"""Whether stored rules still fit a page. A redesign can leave selectors that match, but match the wrong thing."""

import re

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.learner.columns import header_of, table_headers
from intel_pipeline.extraction.learner.regions import says_it_is_empty
from intel_pipeline.extraction.learner.vocabulary import NOTHING_LISTED, is_wording
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.extraction.rules import Field, Record, Rules, read_rows

ENOUGH_TO_JUDGE = 3


class Misfit(Exception):
    """The rules do not read this page. The message says how that shows."""


def fitting_records(rules: Rules, page: HtmlPage) -> list[Record]:
    """Empty only where the page itself says that it lists nothing."""
    found = [(row, record) for row, record in read_rows(rules, page) if not _is_empty_note(record)]
    records = [record for _, record in found]
    if not records:
        if says_it_is_empty(page):
            return []
        raise Misfit("the selectors match no record")
    for field in (rules.title, rules.id, rules.date, rules.deadline, rules.published):
        if field and _has_moved(field, [row for row, _ in found]):
            raise Misfit(f"the column {field.header!r} has moved")
    if len(records) >= ENOUGH_TO_JUDGE:
        if rules.titles_have_words and sum(is_wording(record.title) for record in records) < len(records) / 3:
            raise Misfit("the title selector finds dates, numbers or buttons")
        if (rules.date or rules.deadline or rules.published) and _lost_dates(records):
            raise Misfit("the rows have dates, but not where the selectors look")
    return records


def _is_empty_note(record: Record) -> bool:
    return not (record.url or record.main_date) and bool(NOTHING_LISTED.search(record.text[:300]))


def _has_moved(field: Field, rows: list[HtmlElement]) -> bool:
    """Rules may span several tables, so one row under the known header is enough."""
    if not field.header:
        return False
    one_of_each_table = {row.getparent(): row for row in rows if row.tag == "tr"}.values()
    headers = [header_of(field.read(row)[0], field.selector, table_headers(row)) for row in one_of_each_table]
    return any(headers) and _letters(field.header) not in map(_letters, headers)


def _letters(text: str) -> str:
    return re.sub(r"[\W\d]", "", text.casefold())


def _lost_dates(records: list[Record]) -> bool:
    dated_rows = sum(bool(find_dates(record.text)) for record in records)
    return not any(record.main_date for record in records) and dated_rows >= 0.8 * len(records)

"""Lists whose build alone rules them out: a menu, a form, a schedule, an empty calendar."""

import re
from collections.abc import Callable, Sequence
from statistics import fmean

from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.regions import Regions
from intel_pipeline.extraction.learner.shape import ReadList
from intel_pipeline.extraction.rules import Record

_MILESTONES = (words.PUBLISHED_LABEL, words.DEADLINE_LABEL, words.SIDE_DATE_LABEL, words.BID_OPENING_LABEL)
_TYPED_INTO = ".//input[not(@type) or @type='text' or @type='date' or @type='search']"


def lookalike(one: ReadList, regions: Regions) -> str | None:
    """What these rows are, if they can be no records."""
    records = one.records

    def share(test: Callable[[Record], object]) -> float:
        return fmean(bool(test(record)) for record in records)

    if fmean(map(regions.in_frame, one.elements)) > 0.3:
        return "the list is part of a menu, sidebar or footer"
    is_unlinked = share(lambda record: record.url) < 0.3
    if is_unlinked and fmean(bool(row.xpath(_TYPED_INTO)) for row in one.rows) > 0.5:
        return "the rows are the fields of a form"
    if is_unlinked and share(_is_milestone) >= 0.6:
        return "the rows are the schedule of one notice"
    bare = [record for record in records if len(record.text) < 40 and not words.plain_words(record.text)]
    if len(bare) > len(records) / 2 and (_are_months(bare) or _are_successive_days(bare)):
        return "the rows are a calendar with no entries"
    return None


def _is_milestone(record: Record) -> bool:
    return len(record.title.split()) <= 5 and any(label.search(record.title) for label in _MILESTONES)


def _are_months(records: Sequence[Record]) -> bool:
    return all(re.fullmatch(r"(\w+ )?\d{4}( \(\d+\))?", record.text) for record in records)


def _are_successive_days(records: Sequence[Record]) -> bool:
    days = {record.main_date for record in records if record.main_date}
    return len(days) >= 7 and (max(days) - min(days)).days < len(days)

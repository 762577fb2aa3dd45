"""Decide where a set of rows has its dates, and what each one means."""

import re
from collections import Counter
from datetime import date
from itertools import islice
from statistics import fmean
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from intel_pipeline.extraction.date_headings import headings_over, is_date_heading
from intel_pipeline.extraction.dates_in_text import find_dates, shows_day_first
from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.columns import Column
from intel_pipeline.extraction.learner.paths import class_steps, tag_of
from intel_pipeline.extraction.markup import HEADINGS, HtmlPage, text_of
from intel_pipeline.extraction.rules import Field, mentions_day

_MONTH_FIRST_DOMAINS = frozenset({"us", "ph", "ca"})
_RANGE_MARK = re.compile(r" ?(?:[-–—~]|to|through|until) ?", re.IGNORECASE)
_PAPERS = re.compile(r"\b(?:agendas?|minutes|packets?|videos?|audio|presentations?)\b", re.IGNORECASE)
_LEAST_DAYS_OPEN = 6  # Two dates that are closer than this are the days of one event.


def date_fields(columns: list[Column], day_first: bool, language: str) -> dict[str, Field]:
    """The best column for each meaning a date can have."""
    best: dict[str, tuple[float, Column]] = {}
    for column in columns:
        dated = [(cell, found[0]) for cell in column.cells if (found := find_dates(cell.text, False, language))]
        coverage = column.coverage * len(dated) / len(column.cells)
        if coverage < 0.25:
            continue
        cell, typical = dated[len(dated) // 2]
        start = cell.row_text.find(cell.text) + typical.start
        lead_in = re.split(r"\d", cell.row_text[max(0, start - 24) : start])[-1]
        purity = fmean((found.end - found.start) / len(cell.text) for cell, found in dated)
        meaning = _date_meaning(column.label)
        if not meaning and re.search("date|time|deadline|clos|posted|publish", column.names, re.IGNORECASE):
            meaning = _date_meaning(column.names)
        if not meaning and not column.label and (typical.start or lead_in.rstrip().endswith(":")):
            meaning = _date_meaning(lead_in)
        is_code = bool(words.ID_LABEL.search(column.label))
        if is_code or (coverage < 0.5 and meaning == "deadline" and purity < 0.3):
            continue
        # Coverage decides. A cell that is only the date, and then an early place, break ties.
        score = coverage + 0.15 * min(1, 2 * purity) - 0.02 * min(start, 200) / 200
        meaning = meaning or "date"
        if score > best.get(meaning, (0,))[0]:
            best[meaning] = (score, column)
    chosen = {meaning: column for meaning, (_, column) in best.items()}
    if "opening" in chosen:
        chosen.setdefault("deadline", chosen["opening"])
    if "date" in chosen and any(_repeats(chosen["date"], chosen[m], language) for m in chosen if m != "date"):
        del chosen["date"]
    fields = {meaning: column.field for meaning, column in chosen.items()}
    if "deadline" in chosen and _holds_periods(chosen["deadline"], day_first, language):
        fields["deadline"] = fields["deadline"].model_copy(update={"range_end": True})
    elif "deadline" not in chosen and "date" in chosen:
        fields = _with_unlabelled_deadline(fields, chosen["date"], columns, day_first, language)
    return fields


def _with_unlabelled_deadline(
    fields: dict[str, Field], first: Column, columns: list[Column], day_first: bool, language: str
) -> dict[str, Field]:
    """A notice that gives a period, or two bare dates well apart, opens on the earlier and closes on the later."""
    if fmean(bool(words.MEETING.search(cell.row_text)) for cell in first.cells) > 0.3:
        return fields
    if _holds_periods(first, day_first, language):
        return {"published": first.field, "deadline": first.field.model_copy(update={"range_end": True})}
    starts = _days_by_row(first, day_first, language)
    for column in [] if first.label else columns:
        if column.label or column.share(words.plain_words) > 0.2 or _date_meaning(column.names):
            continue
        ends = _days_by_row(column, day_first, language)
        later = sum((ends[row] - starts[row]).days >= _LEAST_DAYS_OPEN for row in starts.keys() & ends.keys())
        if later >= 0.8 * len(starts):
            return {"published": first.field, "deadline": column.field}
    return fields


def _days_by_row(column: Column, day_first: bool, language: str) -> dict[str, date]:
    return {c.row_text: found[0].day for c in column.cells if (found := find_dates(c.text, day_first, language))}


def _holds_periods(column: Column, day_first: bool, language: str) -> bool:
    def is_period(text: str) -> bool:
        dates = find_dates(text, day_first, language)
        if len(dates) < 2 or not _RANGE_MARK.fullmatch(text[dates[0].end : dates[1].start]):
            return False
        return (dates[1].day - dates[0].day).days >= _LEAST_DAYS_OPEN

    return column.share(is_period) > 0.5


def _date_meaning(label: str) -> str | None:
    meanings = (
        ("other", words.SIDE_DATE_LABEL),
        ("deadline", words.DEADLINE_LABEL),
        ("opening", words.BID_OPENING_LABEL),
        ("published", words.PUBLISHED_LABEL),
    )
    return next((meaning for meaning, pattern in meanings if pattern.search(label)), None)


def _repeats(column: Column, other: Column, language: str) -> bool:
    """Whether an unlabelled column only shows another's dates again, as the whole row's text does."""

    def days(one: Column) -> list[object]:
        return [found.day for cell in one.cells for found in find_dates(cell.text, False, language)[:1]]

    return days(column) == days(other)


def find_date_heading(sample: list[HtmlElement], page: HtmlPage) -> str | None:
    """A selector for the dates above rows that have none of their own."""
    rows = [row for row in sample if not is_date_heading(row, page.language)]
    texts = [text_of(row) for row in rows]
    if len(rows) < max(2, 0.4 * len(sample)) or fmean(map(mentions_day, texts)) > 0.3:
        return None
    # Under a date, these are the papers of one meeting.
    if fmean(bool(_PAPERS.search(text)) and len(words.plain_words(text)) < 4 for text in texts) > 0.3:
        return None
    headings = {heading: None for row in rows[:8] if (heading := _date_above(row, page.language)) is not None}
    steps = Counter((class_steps(heading) or [tag_of(heading)])[0] for heading in headings)
    for step, _ in steps.most_common(1):
        found = headings_over(rows, f"//{step}", page)
        # One date above everything is the page's own. With none above the first row, the dates follow their rows.
        if None not in found and len(set(found)) > 1:
            return f"//{step}"
    return None


def _date_above(row: HtmlElement, language: str) -> HtmlElement | None:
    for box in [row, *islice(row.iterancestors(), 3)]:
        for sibling in islice(box.itersiblings(preceding=True), 12):
            if sibling.tag in ("td", "th", "dd") or len(sibling) > 7 or not is_date_heading(sibling, language):
                continue
            if sibling.tag in HEADINGS or not words.plain_words(text_of(sibling)):
                return sibling
    return None


def is_day_first(row_texts: list[str], page: HtmlPage) -> bool:
    """By the rows' own dates, else by the page's, else by the custom of the site's country."""
    for texts in (row_texts, [text_of(page.root)]):
        if (shown := shows_day_first(texts)) is not None:
            return shown
    ending = (urlsplit(page.base_url).hostname or "").rpartition(".")[2]
    is_abroad = len(ending) == 2 and ending.isalpha() and ending not in _MONTH_FIRST_DOMAINS
    return is_abroad or page.language not in ("", "en", "en-us", "en-ca")

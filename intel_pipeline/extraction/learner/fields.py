"""Decide which column of a set of rows is the title, which are dates, and which is the id."""

import re
from functools import lru_cache
from statistics import fmean, median
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from intel_pipeline.extraction.dates_in_text import find_dates, shows_day_first
from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.columns import Cell, Column, find_columns
from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.markup import HEADINGS, HtmlPage, text_of
from intel_pipeline.extraction.rules import Field, Layout, Rules, find_rows, mentions_day

SAMPLE_ROWS = 24
_MONTH_FIRST_DOMAINS = frozenset({"us", "ph", "ca"})


def draft_rules(selector: str, layout: Layout, page: HtmlPage, earlier: Earlier | None) -> Rules | None:
    """The best reading of these rows, or None where they have no column that could be a title."""
    rows = [row for row in find_rows(selector, layout, page) if text_of(row)]
    marked = [row for row in rows if _is_marked(row, page)]
    skip_bare_rows = len(marked) >= 0.5 * len(rows)
    if skip_bare_rows:
        rows = marked
    if len(rows) < 2:
        return None
    sample = rows[:: -(-len(rows) // SAMPLE_ROWS)]
    columns = find_columns(sample, page.language)
    if not columns:
        return None
    title = max(columns, key=lambda column: _title_score(column, earlier))
    dates = _date_fields(columns, page.language)
    return Rules(
        rows=selector,
        layout=layout,
        title=title.field,
        id=_id_field(columns, title),
        buyer=_buyer_field(columns, title),
        date=dates.get("date"),
        deadline=dates.get("deadline"),
        published=dates.get("published"),
        day_first=_is_day_first([text_of(row) for row in sample], page),
        skip_bare_rows=skip_bare_rows,
        titles_have_words=title.share(words.is_wording) >= 0.8,
    )


def _is_marked(row: HtmlElement, page: HtmlPage) -> bool:
    text = text_of(row)
    return mentions_day(text) or any(map(page.link_of, row.iter("a"))) or bool(find_dates(text, False, page.language))


@lru_cache(maxsize=20_000)
def title_quality(text: str) -> float:
    """From 0 to 1: how well this text would do as a record's title. A bare date does, at a pinch."""
    count = len(words.plain_words(text))
    has_day = mentions_day(text) and (
        count == 0 or words.is_button(text) or not words.is_code(text) or bool(find_dates(text))
    )
    if words.is_field_name(text):
        return 0.05
    if count == 0:
        return 0.45 if has_day else 0.05
    if words.is_button(text):
        return 0.55 if has_day else 0.05
    if words.is_place(text):
        return 0.42 if has_day else 0.2
    if words.is_code(text) and not has_day and count < 3:
        return 0.3
    quality = {1: 0.5, 2: 0.8}.get(count, 1.0)
    return quality * min(1, (160 / len(text)) ** 0.6)


def _title_score(column: Column, earlier: Earlier | None) -> float:
    cells = column.cells
    quality = fmean(title_quality(cell.text) for cell in cells)
    is_named = column.share(words.plain_words)
    is_heading = fmean(_is_within(cell, HEADINGS) for cell in cells)
    is_link = fmean(_is_within(cell, frozenset({"a"})) for cell in cells)
    is_bold = fmean(_is_within(cell, frozenset({"b", "strong", "dt", "summary"})) for cell in cells)
    emphasis = 0.5 * is_heading + 0.35 * is_link + 0.1 * is_bold + _label_bonus(column)
    # Repeated titles are normal for meetings, and a sign of a label or a category anywhere else.
    variety = max(column.variety, 0.8 * column.share(words.MEETING.search), 0.7 * is_heading)
    lateness = fmean(min(cell.row_text.find(cell.text), 200) / 200 for cell in cells)
    stands_out = 1 + emphasis * (0.3 + 0.7 * is_named)  # Emphasis counts for little on a cell without words.
    differs = 0.45 + 0.55 * variety
    comes_first = 1 - 0.25 * lateness
    is_complete = fmean(_wholeness(cell) for cell in cells) * column.coverage**1.5  # Every record has a title.
    score = quality * stands_out * differs * comes_first * is_complete
    if column.field.after and not column.field.after.endswith(":"):
        score *= 0.3
    if earlier:
        score *= 1 + 0.6 * earlier.title_likeness([cell.text for cell in cells])
    return score


def _label_bonus(column: Column) -> float:
    # A column called "Bid" holds either its number or its name.
    names_the_record = words.RECORD_LABEL.search(column.label) and column.share(words.is_wording) >= 0.8
    if names_the_record or words.TITLE_LABEL.search(column.label):
        return 0.8
    if any(kind.search(column.label) for kind in (words.OTHER_LABEL, words.BUYER_LABEL, words.ID_LABEL)):
        return -0.5
    if words.NAME_LABEL.search(column.label):
        return 0.4
    if words.TITLE_LABEL.search(column.names):
        return 0.35
    return -0.3 if words.OTHER_LABEL.search(column.names) or words.BUYER_LABEL.search(column.names) else 0


def _wholeness(cell: Cell) -> float:
    """Below 1 for text that runs several values together."""
    if cell.element is None:
        return 0.95
    links = [text_of(anchor) for anchor in cell.element.iterdescendants("a")]
    has_buttons = any(words.is_button(link) and link != cell.text and not mentions_day(link) for link in links)
    is_row_of_cells = len(cell.lines) > 1 and cell.element.find(".//td") is not None
    return len(cell.lines) ** -0.6 * (0.6 if has_buttons else 1) * (0.5 if is_row_of_cells else 1)


def _is_within(cell: Cell, tags: frozenset[str]) -> bool:
    """Whether all of the cell's text is in an element with one of these tags, and is most of that element."""
    if cell.element is None:
        return False
    if any(text_of(inner) == cell.text for inner in cell.element.iter(*tags)):
        return True
    return any(len(text_of(outer)) <= 2 * len(cell.text) for outer in cell.element.iterancestors(*tags))


def _date_fields(columns: list[Column], language: str) -> dict[str, Field]:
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
    return {meaning: column.field for meaning, column in chosen.items()}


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


def _id_field(columns: list[Column], title: Column) -> Field | None:
    """A code that differs in every row, and that the page labels or links. Row numbers are no ids."""
    for column in columns:
        is_labelled = words.ID_LABEL.search(f"{column.label} {column.names}")
        is_linked = all(_is_within(cell, frozenset({"a"})) for cell in column.cells)
        is_unique = column.variety == 1 and column.coverage >= 0.9
        if column is title or not is_unique or not (is_labelled or is_linked):
            continue
        is_date = column.share(find_dates) > 0.5 and not is_labelled
        if column.share(words.is_code) == 1 and not is_date and median(len(c.text) for c in column.cells) > 4:
            return column.field
    return None


def _buyer_field(columns: list[Column], title: Column) -> Field | None:
    for column in columns:
        if column is not title and words.BUYER_LABEL.search(column.label) and column.share(words.is_code) < 0.5:
            return column.field
    return None


def _is_day_first(row_texts: list[str], page: HtmlPage) -> bool:
    """By the rows' own dates, else by the page's, else by the custom of the site's country."""
    for texts in (row_texts, [text_of(page.root)]):
        if (shown := shows_day_first(texts)) is not None:
            return shown
    ending = (urlsplit(page.base_url).hostname or "").rpartition(".")[2]
    is_abroad = len(ending) == 2 and ending.isalpha() and ending not in _MONTH_FIRST_DOMAINS
    return is_abroad or page.language not in ("", "en", "en-us", "en-ca")

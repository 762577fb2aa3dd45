"""Rank a set of rows' columns by how well each would do as the title."""

import re
from functools import lru_cache
from statistics import fmean

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.columns import Cell, Column
from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.markup import HEADINGS, text_of
from intel_pipeline.extraction.rules import mentions_day

MAX_TITLES = 3
_LEAST_SHARE_OF_BEST = 0.25
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")


def likely_titles(columns: list[Column], earlier: Earlier | None) -> list[Column]:
    """The likeliest first, and no two that mostly read the same."""
    scored = sorted(((_title_score(column, earlier), column) for column in columns), key=lambda pair: -pair[0])
    titles: list[Column] = []
    for score, column in scored:
        if len(titles) == MAX_TITLES or score < _LEAST_SHARE_OF_BEST * scored[0][0]:
            break
        if not any(_reads_alike(column, title) for title in titles):
            titles.append(column)
    # A row's own heading is always worth a look, even where it is only a date.
    headings = (c for _, c in scored if c.coverage > 0.9 and all(is_within(cell, HEADINGS) for cell in c.cells))
    if (heading := next(headings, None)) and not any(_reads_alike(heading, title) for title in titles):
        titles = [*titles[: MAX_TITLES - 1], heading]
    return titles


def _reads_alike(column: Column, other: Column) -> bool:
    known = {cell.text for cell in other.cells}
    return column.share(known.__contains__) > 0.8


@lru_cache(maxsize=20_000)
def title_quality(text: str) -> float:
    """From 0 to 1: how well this text would do as a record's title. A bare date does, at a pinch."""
    count = len(words.plain_words(text))
    has_day = mentions_day(text) and (
        count == 0 or words.is_button(text) or not words.is_code(text) or bool(find_dates(text))
    )
    if words.is_field_name(text) or _ADDRESS.fullmatch(text):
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
    is_heading = fmean(is_within(cell, HEADINGS) for cell in cells)
    is_link = fmean(is_within(cell, frozenset({"a"})) for cell in cells)
    is_bold = fmean(is_within(cell, frozenset({"b", "strong", "dt", "summary"})) for cell in cells)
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
    labels = {cell.text.partition(": ")[0] if ": " in cell.text[:30] else None for cell in cells}
    if len(cells) > 2 and len(labels) == 1 and None not in labels:
        score *= 0.5  # The same label before every value: a detail of the record, or its title with the label left on.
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


def is_within(cell: Cell, tags: frozenset[str]) -> bool:
    """Whether all of the cell's text is in an element with one of these tags, and is most of that element."""
    if cell.element is None:
        return False
    if any(text_of(inner) == cell.text for inner in cell.element.iter(*tags)):
        return True
    return any(len(text_of(outer)) <= 2 * len(cell.text) for outer in cell.element.iterancestors(*tags))

"""Draft the readings of a set of rows: which column is the title, which are dates, and which is the id."""

from collections import defaultdict
from statistics import median

from lxml.html import HtmlElement

from intel_pipeline.extraction.date_headings import is_date_heading
from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.columns import Column, find_columns
from intel_pipeline.extraction.learner.date_fields import date_fields, find_date_heading, is_day_first
from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.learner.titles import is_within, likely_titles
from intel_pipeline.extraction.markup import HtmlPage, text_of
from intel_pipeline.extraction.rules import Field, Layout, Rules, find_rows, mentions_day
from intel_pipeline.extraction.table_headers import table_headers

SAMPLE_ROWS = 24
MAX_TABLE_SHAPES = 6


def draft_readings(selector: str, layout: Layout, page: HtmlPage, earlier: Earlier | None) -> list[Rules]:
    """The ways to read these rows, the likeliest first."""
    rows = [row for row in find_rows(selector, layout, page) if text_of(row)]
    if not rows:
        return []
    base = Rules(rows=selector, layout=layout, title=Field(selector="."), edition=2)
    if layout == "element" and (heading := find_date_heading(_sample(rows), page)):
        rows = [row for row in rows if not is_date_heading(row, page.language)]
        base = base.model_copy(update={"date_heading": heading})
    elif len(marked := [row for row in rows if _is_marked(row, page)]) >= 0.5 * len(rows):
        rows = marked
        base = base.model_copy(update={"skip_bare_rows": True})
    sample = _sample(rows)
    base = base.model_copy(update={"day_first": is_day_first([text_of(row) for row in sample], page)})
    columns = find_columns(sample, page.language)
    readings = _readings(base, columns, page, earlier)
    if readings and _has_prose_between(rows, layout):
        readings.append(readings[0].model_copy(update={"skip_undated_rows": True}))
    if joined := _across_tables(base, rows, page, earlier):
        readings.insert(0, joined)
    return readings


def _sample(rows: list[HtmlElement]) -> list[HtmlElement]:
    step = -(-len(rows) // SAMPLE_ROWS)
    return rows[:: step | 1]  # An even step would see only one of two kinds of row that take turns.


def _readings(base: Rules, columns: list[Column], page: HtmlPage, earlier: Earlier | None) -> list[Rules]:
    dates = date_fields(columns, base.day_first, page.language)
    readings = []
    for title in likely_titles(columns, earlier):
        has_words = title.share(words.is_wording) >= 0.8
        fields = {
            "title": title.field,
            "spare_title": _spare_title(columns, title) if has_words else None,
            "id": _id_field(columns, title),
            "buyer": _buyer_field(columns, title),
            "titles_have_words": has_words,
            **{meaning: dates.get(meaning) for meaning in ("date", "deadline", "published")},
        }
        readings.append(base.model_copy(update=fields))
    return readings


def _across_tables(base: Rules, rows: list[HtmlElement], page: HtmlPage, earlier: Earlier | None) -> Rules | None:
    """One reading for dated tables whose columns differ: each field goes by its headers."""
    by_box = defaultdict(list)
    for row in rows:
        by_box[row.getparent()].append(row)
    shapes: dict[tuple[str, ...], list[HtmlElement]] = defaultdict(list)
    for own_rows in by_box.values():
        shapes[tuple(table_headers(own_rows[-1]))] += own_rows
    shapes.pop((), None)
    if not 1 < len(shapes) <= MAX_TABLE_SHAPES:
        return None
    parts = []
    for own_rows in shapes.values():
        columns = [column for column in find_columns(_sample(own_rows), page.language) if column.field.header]
        parts += [r for r in _readings(base, columns, page, earlier)[:1] if r.date or r.deadline or r.published]
    if len(parts) < 2:
        return None
    fields = {}
    for name in ("title", "id", "buyer", "date", "deadline", "published"):
        own_fields = [field for part in parts if (field := getattr(part, name))]
        if headers := tuple(dict.fromkeys(field.header for field in own_fields)):
            line = 0 if name == "title" else None
            range_end = all(field.range_end for field in own_fields)
            fields[name] = Field(selector=".", line=line, headers=headers, range_end=range_end)
    return base.model_copy(update={**fields, "titles_have_words": all(part.titles_have_words for part in parts)})


def _has_prose_between(rows: list[HtmlElement], layout: Layout) -> bool:
    """Typed paragraphs and lines have no markup to tell a record from a remark. Only the date does."""
    if layout != "line" and rows[0].tag != "p":
        return False
    return 0.5 * len(rows) <= sum(mentions_day(text_of(row)) for row in rows) < len(rows)


def _spare_title(columns: list[Column], title: Column) -> Field | None:
    """In a table, a meeting whose name is left empty goes by its date."""
    if not title.field.header or not 0.5 <= title.coverage < 0.95:
        return None
    dated = (c for c in columns if c.field.header and c.coverage > title.coverage and c.share(mentions_day) > 0.9)
    return next((column.field for column in dated if column.share(words.plain_words) < 0.3), None)


def _is_marked(row: HtmlElement, page: HtmlPage) -> bool:
    text = text_of(row)
    return mentions_day(text) or any(map(page.link_of, row.iter("a"))) or bool(find_dates(text, False, page.language))


def _id_field(columns: list[Column], title: Column) -> Field | None:
    """A code that differs in every row, and that the page labels or links. Row numbers are no ids."""
    for column in columns:
        is_labelled = words.ID_LABEL.search(f"{column.label} {column.names}")
        is_linked = all(is_within(cell, frozenset({"a"})) for cell in column.cells)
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

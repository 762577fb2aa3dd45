"""An answer as a page for the reports' renderers: the answer first, then its tables, sources and limits."""

import re
from collections.abc import Sequence

from intel_pipeline.questions.model import Answer, Citation, Row, Table
from intel_pipeline.reports import citations
from intel_pipeline.reports.model import Item, Line, Printable, Section, Span, joined, line, without_empty
from intel_pipeline.reports.wording import long_date

# A mark inside quotation marks is a record's own text.
_MARK_OR_QUOTE = re.compile(r"(“[^”]*”|\[\d+\])")


def printable(answer: Answer, title: str | None = None) -> Printable:
    links = [citations.signal_url(one.signal_id, one.url) for one in answer.citations]
    marks = {f"[{number}]": url for number, url in enumerate(links, 1)}
    sources = [_source(one, url) for one, url in zip(answer.citations, links, strict=True)]
    return Printable(
        title=title or answer.question,
        summary=[Span(part, marks.get(part)) for part in _MARK_OR_QUOTE.split(answer.text) if part],
        sections=without_empty(
            *(_section(table, answer.citations, links) for table in answer.tables),
            Section("Sources", sources, numbered=True),
        ),
        footer=[line(answer.read_as), *map(line, answer.limits)],
    )


def _section(table: Table, cited: Sequence[Citation], links: Sequence[str]) -> Section:
    def marks(numbers: Sequence[int]) -> Line:
        return joined(*(Span(f"[{number}]", links[number - 1]) for number in numbers), by=" ")

    def cells(row: Row) -> list[Line]:
        buyers = [cited[number - 1] for number in row.cites]
        return [
            _buyer(cell, buyers) if column == "Buyer" else line(cell)
            for column, cell in zip(table.columns, row.cells, strict=True)
        ]

    rows = [Item([*cells(row), marks(row.cites)]) for row in table.rows]
    intro = line(f"The first {len(rows)} of {table.total}:") if table.total > len(rows) else []
    return Section(table.heading, rows, intro, columns=[*table.columns, "Source"])


def _buyer(name: str, cited: Sequence[Citation]) -> Line:
    buyer_id = next((one.buyer_id for one in cited if one.buyer and name.startswith(one.buyer)), None)
    return [citations.named_buyer(buyer_id, name)]


def _source(cited: Citation, url: str) -> Item:
    day = long_date(cited.day) if cited.day else "undated"
    buyer = _buyer(cited.buyer, [cited]) if cited.buyer else None
    return Item([joined(Span(cited.title, url), buyer, day, citations.INTERNAL if cited.internal else None)])

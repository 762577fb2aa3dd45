"""Markdown, for the terminal, Dagster's UI and Linear."""

import re

from intel_pipeline.notify.mrkdwn import web_url
from intel_pipeline.reports.model import Item, Line, Printable, Section, Span, one_line

_MARKS = re.compile(r"[\\`*_\[\]>|~]|&(?=#?\w+;)|!$")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#+=-]))")


def to_markdown(report: Printable) -> str:
    parts = [f"# {_escape(report.title)}", line_markdown(report.summary)]
    parts += map(section_markdown, report.sections)
    parts += ["---", *map(line_markdown, report.footer)]
    return "\n\n".join(filter(None, parts)) + "\n"


def section_markdown(section: Section) -> str:
    if section.columns:
        return "\n\n".join(
            filter(None, [f"## {_escape(section.heading)}", line_markdown(section.intro), _table(section)])
        )
    items = [_item(item, f"{number}. " if section.numbered else "- ") for number, item in enumerate(section.items, 1)]
    gap = "\n\n" if any(len(item.lines) > 2 for item in section.items) else "\n"
    return "\n\n".join(filter(None, [f"## {_escape(section.heading)}", line_markdown(section.intro), gap.join(items)]))


def line_markdown(spans: Line) -> str:
    return _OPENS_A_BLOCK.sub(r"\1\\", "".join(map(_span, spans)).strip())


def _table(section: Section) -> str:
    cells = [["".join(map(_span, cell)) for cell in item.lines] for item in section.items]
    rows = [[_escape(name) for name in section.columns], ["---"] * len(section.columns), *cells]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _item(item: Item, marker: str) -> str:
    hard_break = "  \n" + " " * len(marker)
    return marker + hard_break.join(map(line_markdown, item.lines))


def _span(span: Span) -> str:
    if span.style in ("badge", "graphic", "code"):
        return f"`{one_line(span.text).replace('`', '')}`"
    text = _escape(span.text)
    if url := web_url(span.url):
        text = f"[{text}]({url})"
    return f"**{text.strip()}**" if span.style == "strong" else text


def _escape(text: str) -> str:
    return _MARKS.sub(r"\\\g<0>", one_line(text)).replace("<", "&lt;")

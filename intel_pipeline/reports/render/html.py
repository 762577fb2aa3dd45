"""An HTML fragment for the console, and a page of its own around it."""

import base64
from html import escape
from pathlib import Path

from intel_pipeline.notify.mrkdwn import web_url
from intel_pipeline.reports.charts import to_svg
from intel_pipeline.reports.model import Chart, Item, Line, Printable, Section, Span, one_line

STYLE = Path(__file__).with_name("report.css").read_text()

_TAGS = {
    "plain": "{}",
    "strong": "<strong>{}</strong>",
    "badge": '<span class="badge">{}</span>',
    "graphic": '<code aria-hidden="true">{}</code>',
    "code": "<code>{}</code>",
}


def to_html(report: Printable) -> str:
    parts = [f"<h1>{escape(report.title)}</h1>", _paragraph(report.summary), *map(_section, report.sections)]
    footer = "".join(map(_paragraph, report.footer))
    return "\n".join(['<article class="report">', *parts, f"<footer>{footer}</footer>", "</article>"])


def to_page(title: str, fragment: str) -> str:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f"<title>{escape(title)}</title><style>{STYLE}</style>"
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body><main>{fragment}</main></body></html>\n'


def _section(section: Section) -> str:
    tag = "ol" if section.numbered else "ul"
    items = f"<{tag}>{''.join(map(_item, section.items))}</{tag}>" if section.items else ""
    items = _table(section) if section.columns else items
    chart = _figure(section.chart) if section.chart else ""
    return f"<section><h2>{escape(section.heading)}</h2>{_paragraph(section.intro)}{chart}{items}</section>"


def _table(section: Section) -> str:
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in section.columns)
    rows = "".join(f"<tr>{''.join(f'<td>{_line(cell)}</td>' for cell in item.lines)}</tr>" for item in section.items)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
    return f'<div class="rows" tabindex="0" role="group" aria-label="{escape(section.heading)}">{table}</div>'


def _figure(chart: Chart) -> str:
    # As an image, an SVG can run no script, whatever its labels hold.
    image = base64.b64encode(to_svg(chart.spec).encode()).decode()
    return f'<figure><img alt="{escape(chart.title)}" src="data:image/svg+xml;base64,{image}"></figure>'


def _item(item: Item) -> str:
    subject = f' data-about="{escape(next(iter(item.shown)))}"' if item.shown else ""
    return f"<li{subject}>{''.join(map(_paragraph, item.lines))}</li>"


def _paragraph(spans: Line) -> str:
    return f"<p>{_line(spans)}</p>" if spans else ""


def _line(spans: Line) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    text = escape(one_line(span.text))
    if url := web_url(span.url or span.page):
        text = f'<a href="{escape(url)}" rel="noopener noreferrer">{text}</a>'
    return _TAGS[span.style].format(text)

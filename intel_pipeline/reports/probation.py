"""Marks each link to a record that rules on probation read."""

from dataclasses import replace

from sqlalchemy import Connection, select

from intel_pipeline.reports.citations import signal_url
from intel_pipeline.reports.model import Item, Line, Report, Span, badge, line
from intel_pipeline.store.probation import signals_on_probation
from intel_pipeline.store.views import current_signals

MARK = badge("On probation")
_EXPLAINED = line(MARK, " marks a record that a source's new rules read. Check it against its original page.")


def with_probation_marks(conn: Connection, report: Report) -> Report:
    signal = current_signals()
    marked = conn.execute(select(signal.c.id, signal.c.url).where(signal.c.id.in_(signals_on_probation())))
    links = {signal_url(signal_id, url) for signal_id, url in marked}

    def mark_line(spans: Line) -> Line:
        return line(*([span, Span(" "), MARK] if span.url in links else span for span in spans))

    def mark_item(item: Item) -> Item:
        return replace(item, lines=[mark_line(spans) for spans in item.lines])

    sections = [replace(section, items=[mark_item(item) for item in section.items]) for section in report.sections]
    if sections == report.sections:
        return report
    return replace(report, sections=sections, footer=[*report.footer, _EXPLAINED])

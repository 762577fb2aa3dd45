"""Slack's Block Kit. Blocks end between items, so a report can go on in another message after any of them."""

from collections.abc import Iterator

from intel_pipeline.notify import mrkdwn
from intel_pipeline.notify.mrkdwn import MAX_BLOCKS, Block
from intel_pipeline.reports.model import Item, Line, Report, Section, Span, one_line
from intel_pipeline.text.wording import counted

_STYLES = {"plain": "{}", "strong": "*{}*", "badge": "`{}`", "graphic": "`{}`", "code": "`{}`"}


def to_blocks(report: Report) -> list[Block]:
    """The whole report. Past 50 blocks, a dozen messages, it ends with a count of the items left out."""
    opening = [mrkdwn.header(one_line(report.title)), mrkdwn.section(_line(report.summary))]
    closing = [mrkdwn.context(_line(spans)) for spans in report.footer]
    body = [chunk for section in report.sections for chunk in _chunks(section)]
    room = MAX_BLOCKS - len(opening) - len(closing)
    if len(body) > room:
        left_out = sum(items for _, items in body[room - 1 :])
        body = [*body[: room - 1], (f"_{counted(left_out, 'more item')} left out here: see the full report._", 0)]
    return [*opening, *(mrkdwn.section(text) for text, _ in body), *closing]


def section_blocks(section: Section) -> list[Block]:
    return [mrkdwn.section(text) for text, _ in _chunks(section)]


def item_block(item: Item, marker: str) -> Block:
    return mrkdwn.section(_item(item, marker))


def _chunks(section: Section) -> Iterator[tuple[str, int]]:
    """The section's text, split between items, with the number of items in each part."""
    text = "\n".join(filter(None, [f"*{mrkdwn.escape(section.heading.upper())}*", _line(section.intro)]))
    items = 0
    for number, item in enumerate(section.items, 1):
        entry = _item(item, f"{number}. " if section.numbered else "• ")
        gap = "\n\n" if len(item.lines) > 1 else "\n"
        if not mrkdwn.fits(text + gap + entry):
            yield text, items
            text, gap, items = "", "", 0
        text += gap + entry
        items += 1
    yield text, items


def _item(item: Item, marker: str) -> str:
    return mrkdwn.fit(marker + "\n".join(map(_line, item.lines)))


def _line(spans: Line) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    text = one_line(span.text)
    return _STYLES[span.style].format(mrkdwn.link(span.url, text if span.style == "plain" else text.strip()))

"""Answers and leads as Slack blocks. Every piece of outside text passes `escape` or `link`."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Engine

from intel_pipeline.leads.model import KIND_NAMES, MARK_NAMES, Lead
from intel_pipeline.notify.buttons import lead_buttons
from intel_pipeline.notify.mrkdwn import Block, context, escape, fits, link, section
from intel_pipeline.questions.model import Answer, Table
from intel_pipeline.reads.pages import source_link
from intel_pipeline.reports.wording import dollars, long_date
from intel_pipeline.store.database import settings_of
from intel_pipeline.text.wording import counted, shortened
from intel_pipeline.vendors.startups import Startup

MOST_LEADS = 5
MOST_ROWS = 10
_MOST_SOURCES = 10
_MOST_CITES = 3
_LONGEST_TITLE = 100
_LONGEST_CELL = 200

HELP = (
    "*Ask about what governments buy.* Only you see the answer.\n"
    "`/intel who holds permitting software in Columbus?`\n"
    "`/intel which body camera contracts end next year?`\n"
    "`/intel leads STARTUP` gives its best five. A founder leaves the name out."
)


def answer_blocks(db: Engine, answer: Answer) -> list[Block]:
    urls = [source_link(db, one.signal_id, one.url) for one in answer.citations]
    blocks = [context(escape(answer.question)), section(escape(answer.text))]
    blocks += _sections([f"• `/intel {escape(choice.question)}`" for choice in answer.choices])
    for table in answer.tables:
        blocks += _sections(_table_lines(table, urls))
    sources = [
        f"[{number}] {_source(url, one.title, one.buyer, one.day)}{' (internal)' if one.internal else ''}"
        for number, (one, url) in enumerate(zip(answer.citations, urls, strict=True), 1)
    ]
    if sources:
        heading = f"*Sources*{_first(_MOST_SOURCES, len(sources))}"
        blocks += _sections([heading, *sources[:_MOST_SOURCES]])
    return [*blocks, _how_read(answer)]


def lead_blocks(db: Engine, startup: Startup, leads: Sequence[Lead], day: date | None) -> list[Block]:
    if day is None:
        return [section(f"The leads of {escape(startup.name)} will be ready after the next analysis.")]
    count = counted(len(leads), "open lead") if leads else "no open lead"
    heading = section(f"*{escape(startup.name)}* has {count} as of {long_date(day)}.")
    return [heading, *_with_buttons(db, startup.id, leads)]


def lead_answer_blocks(db: Engine, answer: Answer, startup_id: str, leads: Sequence[Lead]) -> list[Block]:
    """Of a startup's leads, those that the answer lists: the question may have named a place or a need."""
    rows = [row.cells for table in answer.tables for row in table.rows]
    chosen = [lead for lead in leads if any(lead.why in cells and lead.buyer_name in cells[0] for cells in rows)]
    heading = section(f"*{escape(answer.tables[0].heading)}*{_first(MOST_LEADS, answer.tables[0].total)}")
    return [heading, *_with_buttons(db, startup_id, chosen), _how_read(answer)]


def marked_blocks(lead: Lead, mark: str) -> list[Block]:
    return [section(f"Marked *{mark}*: {escape(lead.buyer_name)}, {escape(lead.title)}.")]


def _how_read(answer: Answer) -> Block:
    return context(escape(" ".join([answer.read_as, *answer.limits])))


def _with_buttons(db: Engine, startup_id: str, leads: Sequence[Lead]) -> list[Block]:
    blocks: list[Block] = []
    for lead in leads[:MOST_LEADS]:
        blocks += [section(_lead_text(db, lead)), *lead_buttons(settings_of(db), startup_id, lead.id)]
    page = settings_of(db).console_link(f"/startups/{startup_id}")
    return [*blocks, context(link(page, "All its leads, in the console"))]


def _lead_text(db: Engine, lead: Lead) -> str:
    size = lead.population and f"{lead.population:,} people"
    price = dollars(lead.price_usd)
    facts = (
        KIND_NAMES[lead.kind],
        size,
        lead.department,
        lead.incumbent and f"Incumbent: {lead.incumbent}{f', {price}' if price else ''}",
        lead.route,
        lead.act_by and f"Act by {long_date(lead.act_by)}",
        lead.mark and f"Marked: {MARK_NAMES[lead.mark]}",
    )
    lines = (
        f"*{escape(', '.join(filter(None, (lead.buyer_name, lead.state))))}*: {escape(lead.title)}",
        escape(" · ".join(str(fact) for fact in facts if fact)),
        escape(" ".join(filter(None, (lead.why, lead.peers_paid)))),
        f"*Next:* {escape(lead.next_step)}",
        *(
            _source(source_link(db, one.signal_id, one.url), one.title, one.buyer_name, one.day)
            for one in lead.citations[:_MOST_CITES]
        ),
    )
    return "\n".join(lines)


def _table_lines(table: Table, urls: Sequence[str]) -> list[str]:
    """A line a row, as mrkdwn has no tables."""
    rows = table.rows[:MOST_ROWS]
    lines = [f"*{escape(table.heading)}*{_first(len(rows), table.total)}"]
    for row in rows:
        first, *rest = (escape(shortened(cell, _LONGEST_CELL)) for cell in row.cells)
        named = (f"{escape(column)}: {cell}" for column, cell in zip(table.columns[1:], rest, strict=True) if cell)
        cites = (link(urls[number - 1], f"[{number}]") for number in row.cites[:_MOST_CITES])
        lines.append(" ".join(["•", " · ".join(filter(None, [first, *named])), *cites]))
    return lines


def _source(url: str, title: str, buyer: str | None, day: date | None) -> str:
    where = ", ".join(filter(None, (buyer, long_date(day) if day else None)))
    return f"{link(url, shortened(title, _LONGEST_TITLE))} {escape(where)}".strip()


def _first(shown: int, total: int) -> str:
    return f" (the first {shown} of {total:,})" if total > shown else ""


def _sections(lines: Sequence[str]) -> list[Block]:
    """As few as hold all the lines."""
    texts: list[str] = []
    for line in lines:
        if texts and fits(joined := f"{texts[-1]}\n{line}"):
            texts[-1] = joined
        else:
            texts.append(line)
    return [section(text) for text in texts]

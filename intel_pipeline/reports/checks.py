"""What must hold of any report. Each check returns the faults that it finds."""

import re
from collections import Counter

from sqlalchemy import Connection, select

from intel_pipeline.records import ROUTINE_INTENTS
from intel_pipeline.reports.bids import LIVE_STAGES
from intel_pipeline.reports.model import Report, plain_text
from intel_pipeline.signals.stage import stage_on
from intel_pipeline.store.views import signals_as_of

WORDS_IN_FIVE_MINUTES = 1200


def uncited_items(report: Report) -> list[str]:
    """Findings that link to nothing."""
    findings = [item for item in report.items if item.shown]
    return [plain_text(item.lines[0]) for item in findings if not any(span.url for row in item.lines for span in row)]


def repeated_items(report: Report) -> list[str]:
    return [key for key, times in Counter(key for item in report.items for key in item.shown).items() if times > 1]


def excess_length(report: Report) -> list[str]:
    lines = [report.summary, *(section.intro for section in report.sections)]
    lines += [row for item in report.items for row in item.lines]
    words = sum(len(re.findall(r"\w\S*", plain_text(row))) for row in lines)
    return [f"{words:,} words"] if words > WORDS_IN_FIVE_MINUTES else []


def unfit_leads(conn: Connection, report: Report) -> list[str]:
    """Leading signals that the store does not hold as relevant, live and out of the routine."""
    signal = signals_as_of(report.as_of)
    leads = conn.execute(select(signal).where(signal.c.id.in_(report.facts["leads"])))
    return [
        lead.title
        for lead in leads
        if not lead.relevant
        or lead.intent in ROUTINE_INTENTS
        or stage_on(lead.stage, lead.due_on, report.as_of, lead.published_on) not in LIVE_STAGES
    ]

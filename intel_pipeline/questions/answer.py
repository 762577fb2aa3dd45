"""Answers a question from what is stored."""

import re
from collections.abc import Callable
from datetime import date

from sqlalchemy import Connection, Engine, func, select

from intel_pipeline.leads.model import Lead
from intel_pipeline.leads.store import leads_day, read_leads
from intel_pipeline.questions import of_calls, of_contracts, of_records
from intel_pipeline.questions.asks import what_is_asked
from intel_pipeline.questions.draft import Draft, nothing
from intel_pipeline.questions.matching import Matcher
from intel_pipeline.questions.model import Answer, Ask
from intel_pipeline.questions.periods import FISCAL_NOTE, GAP
from intel_pipeline.questions.places import Namesakes
from intel_pipeline.questions.reading import NO_SUBJECT, OFF_TOPIC, Reading, read
from intel_pipeline.questions.statements import Statements
from intel_pipeline.reports.wording import long_date
from intel_pipeline.text.wording import counted
from intel_pipeline.vendors.startups import Startup, list_startups

_ANSWERERS: dict[Ask, Callable[[Matcher, Statements], Draft]] = {
    "holder": of_contracts.holders,
    "price": of_contracts.holders,
    "customers": of_contracts.holders,
    "ending": of_contracts.endings,
    "outcome": of_records.outcome,
    "bids": of_records.bids,
    "general": of_records.everything,
    "call": of_calls.before_a_call,
    "leads": of_calls.whom_to_call,
}
_WHEN_FOUND = "They come with the next analysis, or when its profile is saved."
_COVERAGE = "We cover only the sources that we collect, so what is missing here may still exist."


def answer(
    db: Engine,
    question: str,
    *,
    day: date,
    sees_internal: bool,
    startup_id: str | None = None,
    buyer_id: str | None = None,
) -> Answer:
    """`day` is the asker's today. A founder gives `startup_id`, and is told of no other startup's leads.

    Staff, who see internal signals, may name any startup. `buyer_id` settles which buyer is meant.
    """
    question = " ".join(question.replace("\x00", " ").split())
    with db.connect() as conn:
        startup, rest = _take_startup(conn, question, sees_internal, startup_id)
        try:
            reading = read(conn, rest, day, sees_internal, buyer_id)
        except Namesakes as several:
            read_as = f"“{several.name}” is the name of several governments."
            return Answer(
                question, what_is_asked(question), False, f"Which {several.name}?", read_as, choices=several.choices
            )
        matcher, say = Matcher(conn, reading, day, sees_internal), Statements(day)
        is_of_leads = startup is not None and (rest != question or not reading.subject)
        if startup and is_of_leads and not leads_day(conn, startup.id, day):
            draft = nothing(f"The leads of {startup.name} have not been looked for yet. {_WHEN_FOUND}")
        elif startup and is_of_leads:
            leads = [lead for lead in read_leads(conn, startup.id, day) if _fits(lead, reading)]
            draft = of_calls.stored_leads(say, startup.name, leads)
        elif reading.is_off_topic:
            draft = nothing(OFF_TOPIC)
        elif reading.is_empty:
            draft = nothing(NO_SUBJECT)
        else:
            draft = _ANSWERERS[reading.asked](matcher, say)
        fiscal = [FISCAL_NOTE] if reading.period and reading.period.is_fiscal else []
        return Answer(
            question=question,
            asked=reading.asked,
            found=draft.found,
            text=" ".join(filter(None, draft.sentences)),
            read_as=str(reading),
            tables=[table for table in draft.tables if table.rows],
            citations=say.citations,
            limits=[*draft.notes, *fiscal, *_coverage(matcher)],
            startup_id=startup.id if startup and is_of_leads else None,
        )


def _take_startup(conn: Connection, question: str, sees_internal: bool, own: str | None) -> tuple[Startup | None, str]:
    """The startup whose leads are asked for, and the question without its name."""
    if what_is_asked(question) != "leads" or not (own or sees_internal):
        return None, question
    visible = [one for one in list_startups(conn) if own in (None, one.id)]
    for startup in sorted(visible, key=lambda one: -len(one.name)):
        rest = re.sub(rf"(?i)(?<!\w){re.escape(startup.name)}(?!\w)", GAP.strip(), question)
        if rest != question:
            return startup, rest
    return (visible[0] if own and visible else None), question


def _fits(lead: Lead, reading: Reading) -> bool:
    is_there = (lead.buyer_id == one.buyer_id if one.buyer_id else lead.state == one.state for one in reading.places)
    is_of_kind = not reading.kinds or lead.buyer_kind in reading.kinds
    is_of_need = not reading.subject.needs or any(need.slug in lead.needs for need in reading.subject.needs)
    return (not reading.places or any(is_there)) and is_of_kind and is_of_need


def _coverage(matcher: Matcher) -> list[str]:
    reading, signal = matcher.reading, matcher.signal.c
    if not reading.places:
        return [_COVERAGE]
    last = func.max(signal.published_on).filter(signal.published_on <= matcher.day)
    held = select(func.count(), func.min(signal.published_on), last).where(matcher.in_place(), signal.side == "demand")
    count, first_day, last_day = matcher.conn.execute(held).one()
    if not count:
        return [f"We hold no record at all of {reading.where}. That is a gap in our sources, and says nothing of it."]
    span = f", dated from {long_date(first_day)} to {long_date(last_day)}" if last_day else ""
    return [f"We hold {counted(count, 'record')} of {reading.where}{span}.", _COVERAGE]

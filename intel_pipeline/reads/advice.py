"""The reads that advise: an answer to a question, and a startup's leads."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection, Engine

from intel_pipeline import clock
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.leads.store import leads_day, read_leads
from intel_pipeline.questions.answer import answer
from intel_pipeline.questions.model import Answer
from intel_pipeline.reads.arguments import Day, Limit, Offset, Words, required
from intel_pipeline.reads.pages import Record, page, source_link
from intel_pipeline.reads.reader import Reader
from intel_pipeline.vendors.startups import Startup, get_startup


def ask(
    db: Engine,
    reader: Reader,
    question: Annotated[str, Field(description="Such as `Who holds permitting software in Columbus, and until when?`")],
) -> Record:
    """Answer a plain question: who holds something, what it costs, what ends, what became of it, or whom to call.

    `text` is the answer, `read_as` says how the question was read, and `limits` what is not covered.
    A table row's `cites` are numbers of `citations`, which count from 1.
    """
    return _with_links(db, asdict(answer_for(db, reader, question)))


def leads(
    db: Engine,
    reader: Reader,
    startup: Annotated[Words, Field(description="One of our startups. A founder may leave it out.")] = "",
    day: Day = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Record:
    """Whom a startup should call, best first, each with why now and a next step.

    They are those of the last day analysed up to `day`. The result's `day` is null if there was none.
    """
    with db.connect() as conn:
        its = startup_for(conn, reader, startup)
        found, stored_on = read_leads(conn, its.id, day), leads_day(conn, its.id, day)
    items = [
        _with_links(db, asdict(lead)) | {"signal_ids": lead.signal_ids, "is_inference": lead.is_inference}
        for lead in found[offset : offset + limit]
    ]
    return {"startup": {"id": its.id, "name": its.name}, "day": stored_on, **page(items, len(found), offset)}


def answer_for(db: Engine, reader: Reader, question: str) -> Answer:
    return answer(db, question, day=clock.today(), sees_internal=reader.sees_internal, startup_id=reader.startup_id)


def startup_for(conn: Connection, reader: Reader, typed: str) -> Startup:
    """A founder is told the same of another's startup as of one that does not exist."""
    if reader.sees_internal:
        return get_startup(conn, required(typed, "a startup's name"))
    if reader.startup_id is None:
        raise UserError("Leads are shown only to our staff and to the startup's founders.")
    own = get_startup(conn, reader.startup_id)
    try:
        is_own = not typed or get_startup(conn, typed).id == own.id
    except NotFound:
        is_own = False
    if not is_own:
        raise NotFound(f"You can see the leads of {own.name} only.")
    return own


def _with_links(db: Engine, record: Record) -> Record:
    citations = [one | {"url": source_link(db, one["signal_id"], one["url"])} for one in record["citations"]]
    return record | {"citations": citations}

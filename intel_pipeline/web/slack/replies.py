"""What a member of the Slack workspace is told. One who is not linked to a user gets public records only."""

import re
from contextlib import suppress

from sqlalchemy import Engine

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.leads.model import MARK_NAMES
from intel_pipeline.leads.store import leads_day, mark_lead, read_leads
from intel_pipeline.notify.buttons import clicked
from intel_pipeline.notify.mrkdwn import Block, section
from intel_pipeline.reads.advice import answer_for, startup_for
from intel_pipeline.reads.reader import PUBLIC, Reader
from intel_pipeline.web.accounts import Caller, caller_for, log_change
from intel_pipeline.web.slack.messages import HELP, answer_blocks, lead_answer_blocks, lead_blocks, marked_blocks

_LEADS = re.compile(r"(?:my )?leads(?: (?:for |of )?(?P<startup>.*?))?\??", re.IGNORECASE)


def reply_to_command(db: Engine, member: str, text: str) -> list[Block]:
    if (text := " ".join(text.split())).lower() in ("", "help"):
        return [section(HELP)]
    caller = _caller(db, member)
    reader = caller.reader if caller else PUBLIC
    if asked := _LEADS.fullmatch(text):
        with suppress(NotFound):  # "Leads in Ohio" names no startup, and is a question.
            return _leads(db, _linked(caller, member).reader, asked["startup"] or "")
    answer = answer_for(db, reader, text)
    if answer.startup_id and answer.found:
        with db.connect() as conn:
            return lead_answer_blocks(db, answer, answer.startup_id, read_leads(conn, answer.startup_id))
    return answer_blocks(db, answer)


def reply_to_click(db: Engine, member: str, action: Block) -> list[Block]:
    caller = _linked(_caller(db, member), member)
    startup_id, lead_id, mark = clicked(action)
    with db.begin() as conn:
        lead = mark_lead(conn, startup_for(conn, caller.reader, startup_id).id, lead_id, mark, caller.name)
        log_change(conn, caller.name, f"marked the lead {lead.id} {mark} in Slack")
    return marked_blocks(lead, MARK_NAMES[lead.mark] if lead.mark else mark)


def _leads(db: Engine, reader: Reader, typed: str) -> list[Block]:
    with db.connect() as conn:
        startup = startup_for(conn, reader, typed)
        return lead_blocks(db, startup, read_leads(conn, startup.id), leads_day(conn, startup.id))


def _caller(db: Engine, member: str) -> Caller | None:
    with db.connect() as conn:
        return caller_for(conn, "slack", member)


def _linked(caller: Caller | None, member: str) -> Caller:
    if caller is None:
        raise UserError(f"Leads are for our staff and founders. An admin links you by: intel users slack NAME {member}")
    return caller

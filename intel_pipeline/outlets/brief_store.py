"""Keeps one brief for each startup and week. One that was sent stays as it left."""

from dataclasses import asdict, dataclass, replace
from datetime import date, datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.clock import week_start
from intel_pipeline.leads.model import Lead
from intel_pipeline.leads.store import read_leads
from intel_pipeline.notify.mrkdwn import Block
from intel_pipeline.outlets.brief import brief_blocks, choose, write_brief
from intel_pipeline.reports.model import plain_text
from intel_pipeline.reports.render.html import to_html
from intel_pipeline.reports.render.markdown import to_markdown
from intel_pipeline.store.tables.outlets import startup_briefs as briefs
from intel_pipeline.vendors.startups import Startup

_LEADS = TypeAdapter(list[Lead])


@dataclass(frozen=True)
class Brief:
    startup_id: str
    week: date
    as_of: date
    title: str
    summary: str
    markdown: str
    html: str
    blocks: list[Block]
    leads: list[Lead]
    sent_at: datetime | None = None

    @property
    def path(self) -> str:
        return f"/startups/{self.startup_id}/briefs/{self.week}"


def draft_brief(conn: Connection, startup: Startup, day: date, to_send: bool = False) -> Brief:
    """From the stored leads. One that is `to_send` takes up from the briefs that were sent, not all that were built."""
    week = week_start(day)
    earlier = [one for one in list_briefs(conn, startup.id) if one.week < week and (one.sent_at or not to_send)]
    told = [lead for one in earlier for lead in one.leads]
    choice = choose(read_leads(conn, startup.id, day), told, earlier[0].as_of if earlier else None, day)
    written = write_brief(startup.name, choice, day)
    rendered = to_markdown(written), to_html(written), brief_blocks(written, choice)
    return Brief(startup.id, week, day, written.title, plain_text(written.summary), *rendered, choice.leads)


def build_brief(conn: Connection, startup: Startup, day: date, to_send: bool = False) -> Brief:
    """Writes and stores the brief of the week that holds `day`. If that has been sent, it is returned instead."""
    draft = draft_brief(conn, startup, day, to_send)
    row = asdict(draft) | {"leads": _LEADS.dump_python(draft.leads, mode="json")}
    unsent = briefs.c.sent_at.is_(None)
    conn.execute(insert(briefs).values(row).on_conflict_do_update(briefs.primary_key, set_=row, where=unsent))
    return load_brief(conn, startup.id, day) or draft


def load_brief(conn: Connection, startup_id: str, day: date) -> Brief | None:
    row = conn.execute(select(briefs).filter_by(startup_id=startup_id, week=week_start(day))).first()
    return _brief(row) if row else None


def list_briefs(conn: Connection, startup_id: str, limit: int | None = None) -> list[Brief]:
    """Newest first."""
    query = select(briefs).filter_by(startup_id=startup_id).order_by(briefs.c.week.desc()).limit(limit)
    return [_brief(row) for row in conn.execute(query)]


def mark_sent(conn: Connection, brief: Brief) -> None:
    this_one = update(briefs).filter_by(startup_id=brief.startup_id, week=brief.week, sent_at=None)
    conn.execute(this_one.values(sent_at=func.now()))


def _brief(row: Row) -> Brief:
    return replace(Brief(**row._asdict()), leads=_LEADS.validate_python(row.leads))

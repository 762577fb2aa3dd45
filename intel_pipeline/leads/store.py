"""Stores each day's leads, reads them with their marks, and keeps the marks."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from intel_pipeline.clock import now
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.leads.model import MARKS, Lead, Marking
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.leads import lead_days, lead_marks, leads

_LEAD = TypeAdapter(Lead)
_KEPT_FOR = timedelta(days=90)


def read_leads(conn: Connection, startup_id: str, day: date | None = None, closed: bool = False) -> list[Lead]:
    """Those of the newest stored day up to `day`, best first. `closed` adds those marked won, lost or not a fit."""
    stored_on = leads_day(conn, startup_id, day)
    query = select(leads).where(leads.c.startup_id == startup_id, leads.c.day == stored_on).order_by(leads.c.rank)
    found = [replace(_LEAD.validate_python(row.lead), first_seen_on=row.first_seen_on) for row in conn.execute(query)]
    return [lead for lead in with_marks(found, read_marks(conn, startup_id)) if closed or not lead.is_closed]


def leads_day(conn: Connection, startup_id: str, day: date | None = None) -> date | None:
    """The newest day up to `day` on which the startup's leads were stored, even if there were none."""
    its = (lead_days.c.startup_id == startup_id, lead_days.c.day <= (day or date.max))
    return conn.scalar(select(func.max(lead_days.c.day)).where(*its))


def get_lead(conn: Connection, lead_id: str, startup_id: str | None = None) -> Lead:
    """As it was last stored or marked. With `startup_id`, another startup's lead is not found."""
    stored = select(leads.c.lead).where(leads.c.id == lead_id).order_by(leads.c.day.desc())
    marked = select(lead_marks.c.lead).where(lead_marks.c.lead["id"].astext == lead_id)
    found = conn.scalar(stored.limit(1)) or conn.scalar(marked.limit(1))
    if found is None or startup_id not in (None, found["startup_id"]):
        raise NotFound(f"There is no lead {lead_id!r}.")
    return with_marks([_LEAD.validate_python(found)], read_marks(conn, found["startup_id"]))[0]


def store_leads(conn: Connection, startup_id: str, day: date, found: Sequence[Lead]) -> None:
    """Replaces the startup's leads of that day with these, which are best first."""
    lock_transaction(conn, f"leads:{startup_id}")
    seen = first_seen(conn, startup_id, day)
    for table in (leads, lead_days):
        conn.execute(delete(table).where(table.c.startup_id == startup_id, table.c.day == day))
    conn.execute(insert(lead_days).values(startup_id=startup_id, day=day))
    for rank, lead in enumerate(found):
        first = seen.get((lead.id, lead.kind), day)
        body = _LEAD.dump_python(replace(lead, first_seen_on=first, mark=None, marked_by=None), mode="json")
        row = {"startup_id": startup_id, "day": day, "id": lead.id, "rank": rank, "first_seen_on": first}
        conn.execute(insert(leads).values(**row, lead=body))


def first_seen(conn: Connection, startup_id: str, day: date) -> dict[tuple[str, str], date]:
    """By id and kind, since an early sign that becomes a bid is news again."""
    kind = leads.c.lead["kind"].astext.label("kind")
    query = select(leads.c.id, kind, func.min(leads.c.first_seen_on)).group_by(leads.c.id, "kind")
    earlier = conn.execute(query.where(leads.c.startup_id == startup_id, leads.c.day < day))
    return {(lead_id, its_kind): first for lead_id, its_kind, first in earlier}


def prune_leads(conn: Connection) -> int:
    """Drops the days that were stored over 90 days ago, but for each startup's newest. Marks stay."""
    other = lead_days.alias()
    newest = select(func.max(other.c.day)).where(other.c.startup_id == lead_days.c.startup_id).scalar_subquery()
    conn.execute(delete(lead_days).where(lead_days.c.found_at < now() - _KEPT_FOR, lead_days.c.day < newest))
    is_kept = exists().where(lead_days.c.startup_id == leads.c.startup_id, lead_days.c.day == leads.c.day)
    return conn.execute(delete(leads).where(~is_kept)).rowcount


def mark_lead(conn: Connection, startup_id: str, lead_id: str, mark: str, by: str) -> Lead:
    """Replaces any earlier mark, and returns the marked lead."""
    spelt = "_".join(mark.casefold().replace("-", " ").split())
    if spelt not in MARKS:
        raise UserError(f"{mark!r} is no mark. Use contacted, won, lost or not_a_fit.")
    lead = unmark_lead(conn, startup_id, lead_id, by)
    body = _LEAD.dump_python(lead, mode="json")
    conn.execute(insert(lead_marks).values(startup_id=startup_id, lead=body, mark=spelt, marked_by=by))
    return get_lead(conn, lead_id, startup_id)


def unmark_lead(conn: Connection, startup_id: str, lead_id: str, by: str) -> Lead:
    """Takes its mark back, if it has one, and returns the lead."""
    lock_transaction(conn, f"leads:{startup_id}")
    lead = get_lead(conn, lead_id, startup_id)
    its = [key for key, marking in _standing(conn, startup_id).items() if marking.covers(lead)]
    conn.execute(update(lead_marks).where(lead_marks.c.id.in_(its)).values(undone_by=by))
    return replace(lead, mark=None, marked_by=None)


def read_marks(conn: Connection, startup_id: str) -> list[Marking]:
    """Those that stand, newest first, also of leads that are no longer listed."""
    return list(_standing(conn, startup_id).values())


def with_marks(found: Sequence[Lead], markings: Sequence[Marking]) -> list[Lead]:
    def marked(lead: Lead) -> Lead:
        its = next((one for one in markings if one.covers(lead)), None)
        return replace(lead, mark=its.mark, marked_by=its.marked_by) if its else lead

    return [marked(lead) for lead in found]


def _standing(conn: Connection, startup_id: str) -> dict[int, Marking]:
    query = select(lead_marks).where(lead_marks.c.startup_id == startup_id, lead_marks.c.undone_by.is_(None))
    return {
        row.id: Marking(_LEAD.validate_python(row.lead), row.mark, row.marked_by, row.marked_at)
        for row in conn.execute(query.order_by(lead_marks.c.id.desc()))
    }

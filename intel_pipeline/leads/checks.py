"""What must hold of stored leads. Each check reads the records' own facts, and not the reading that chose the lead."""

from collections.abc import Iterator
from datetime import date, timedelta

from sqlalchemy import Connection, select

from intel_pipeline.leads.model import Lead
from intel_pipeline.leads.store import read_leads
from intel_pipeline.records import PURCHASE_ACTIONS
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.vendors.startups import Startup, list_startups

JUST_AWARDED = timedelta(days=90)


def stored_leads(conn: Connection, day: date) -> list[tuple[Startup, Lead]]:
    return [(startup, lead) for startup in list_startups(conn) for lead in read_leads(conn, startup.id, day)]


def outside_territory(found: list[tuple[Startup, Lead]]) -> Iterator[str]:
    for startup, lead in found:
        if startup.territory and lead.state not in startup.territory:
            yield f"{startup.name} is sent to {lead.buyer_name} in {lead.state or 'no known state'}"


def not_public(conn: Connection, found: list[tuple[Startup, Lead]], day: date) -> Iterator[str]:
    signal = signals_as_of(day)
    cited = {one.signal_id for _, lead in found for one in (*lead.citations, *lead.peer_citations)}
    public = set(conn.scalars(select(signal.c.id).where(signal.c.id.in_(cited), signal.c.side == "demand")))
    yield from (f"{id} is no public record that was known on {day}" for id in sorted(cited - public))
    yield from (f"{lead.id} cites nothing" for _, lead in found if not lead.citations)


def just_awarded(conn: Connection, found: list[tuple[Startup, Lead]], day: date) -> Iterator[str]:
    """Bids that a buyer seeks after an award are for something else."""
    signal = signals_as_of(day)
    is_purchase = (signal.c.signal_type == "award") | signal.c.action.in_(PURCHASE_ACTIONS)
    query = select(*signal.c["buyer_id", "title", "needs", "outcome", "published_on", "ends_on"]).where(
        is_purchase,
        signal.c.relevant,
        signal.c.side == "demand",
        signal.c.buyer_id.in_({lead.buyer_id for _, lead in found}),
        signal.c.published_on > day - JUST_AWARDED,
    )
    made = [row for row in conn.execute(query) if row.outcome in (None, "pending", "approved")]
    for startup, lead in found:
        is_sought = lead.kind == "open_bid" or (lead.kind == "early_sign" and lead.route is not None)
        since = (lead.citations[0].day if is_sought and lead.citations else None) or date.min
        for row in (row for row in made if row.buyer_id == lead.buyer_id and (row.ends_on or day) >= day):
            if {*row.needs[:1]} & {*lead.needs} and row.published_on >= since:
                yield f"{startup.name} is sent to {lead.buyer_name}, which just bought “{row.title[:100]}”"

"""Finds the zone in which a notice's buyer counts days, and puts the notice's dates in it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from intel_pipeline.days import NO_ZONE, REAL_UTC, in_zone, local_day, offset_zone
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.facts.deriver import ASSUMED, READ, Deriver, Draft, Fact, Found, stated
from intel_pipeline.facts.record import Record
from intel_pipeline.governments.places import country_zone, state_zone
from intel_pipeline.store.tables.signals import buyers

FEDERAL_ZONE = "America/New_York"


def zone_for(record: Record, buyers_zone: str | None, place: Mapping[str, Any]) -> str:
    """The source's zone, else that of the buyer's entry, state or country, else the offset that the notice states."""
    source = record.source
    named = None if source.timezone in (NO_ZONE, REAL_UTC) else source.timezone
    level, state, country = place["level"], place["state"], place["country"]
    if level == "federal" and country in (None, "US"):
        return _unless_contradicted(named or FEDERAL_ZONE, record.deadline)
    if named:
        return named
    if state:
        return buyers_zone or state_zone(state)
    if country and (usual := country_zone(country)):
        return _unless_contradicted(usual, record.deadline)
    stated = (offset_zone(at) for at in (record.deadline, record.published_at) if at and at.utcoffset())
    return next(filter(None, stated), NO_ZONE)


def _derive(conn: Connection, drafts: Sequence[Draft]) -> Iterator[Found]:
    named = buyers.c.id.in_({draft.facts["buyer_id"] for draft in drafts})
    zones = dict(conn.execute(select(buyers.c.id, buyers.c.timezone).where(named)).all())
    for draft in drafts:
        record = draft.record
        zone = draft.corrections.get("timezone") or zone_for(record, zones.get(draft.facts["buyer_id"]), draft.facts)
        times = {"published_at": record.public_at, "deadline": record.deadline}
        found = {name: stated(in_zone(time, zone)) for name, time in times.items() if time}
        if record.public_at and record.public_at != record.published_at:
            found["published_at"] = Fact(found["published_at"].value, confidence=ASSUMED)
        if not record.deadline and draft.facts["signal_type"] == "rfp" and (day := draft.answer.get("deadline")):
            day_first = draft.facts["country"] not in (None, "US")
            deadline = parse_instant(day, zone, day_first=day_first, end_of_day=True)
            found["deadline"] = draft.by_llm(deadline and in_zone(deadline, zone), day)
        yield found | {
            "timezone": Fact(zone, confidence=ASSUMED if zone == NO_ZONE else READ),
            "effective_at": record.effective_at and in_zone(record.effective_at, zone),
        }


def _unless_contradicted(usual: str, deadline: datetime | None) -> str:
    """A nation's offices lie in many zones, so a deadline that states its offset keeps the day that it states."""
    if deadline and deadline.utcoffset() and local_day(deadline, usual) != deadline.date():
        return offset_zone(deadline) or usual
    return usual


DATES = Deriver(
    "dates",
    _derive,
    writes=("timezone", "published_at", "effective_at", "deadline"),
    reads=("buyer_id", "state", "country", "level", "signal_type"),
    registry=lambda governments, source: (source.timezone, governments),
)

"""Finds the zone in which a notice's buyer counts days, and puts the notice's dates in it."""

import re
from datetime import datetime
from functools import lru_cache

from intel_pipeline.days import NO_ZONE, REAL_UTC, in_zone, is_far_ahead, local_day, offset_zone
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.signals.buyers import Buyer, Setting
from intel_pipeline.signals.places import country_zone, find_place, state_zone

FEDERAL_ZONE = "America/New_York"
_LONGEST_TOWN_NAME = 4  # In words.
_KIND = re.compile(r"^(?:city and county|\w+) of ", re.IGNORECASE)


def zone_for(notice: RawNotice, source: Source, buyer: Buyer | None, setting: Setting) -> str:
    """The source's zone, else that of the buyer's town, state or country, else the offset that the notice states."""
    named = None if source.timezone in (NO_ZONE, REAL_UTC) else source.timezone
    level, state = (buyer and buyer.level) or setting.level, (buyer and buyer.state) or setting.state
    if level == "federal" and setting.country in (None, "US"):
        return _unless_contradicted(named or FEDERAL_ZONE, notice.deadline)
    if named:
        return named
    if state:
        return (_town_zone(buyer.name, state) if buyer and level != "state" else None) or state_zone(state)
    if setting.country and (usual := country_zone(setting.country)):
        return _unless_contradicted(usual, notice.deadline)
    stated = (offset_zone(at) for at in (notice.deadline, notice.published_at) if at and at.utcoffset())
    return next(filter(None, stated), NO_ZONE)


def localised(notice: RawNotice, zone: str) -> RawNotice:
    """The notice with its dates in `zone`. A publication date that cannot be true is kept in `extra` alone."""
    dates = {name: in_zone(value, zone) for name, value in notice if isinstance(value, datetime)}
    if notice.published_at and notice.extra.get("meeting_at") == notice.published_at.isoformat():
        notice = notice.model_copy(update={"extra": notice.extra | {"meeting_at": dates["published_at"].isoformat()}})
    if notice.published_at and is_far_ahead(notice.published_at):
        extra = notice.extra | {"published_as_written": dates["published_at"].isoformat()}
        return notice.model_copy(update={**dates, "published_at": None, "extra": extra})
    return notice.model_copy(update=dates)


@lru_cache(maxsize=20_000)
def _town_zone(buyer: str, state: str) -> str | None:
    """That of the town that the name starts with: El Paso's for its city, its county and its school district."""
    words = _KIND.sub("", buyer).split()
    towns = (find_place(" ".join(words[:count]), state) for count in range(_LONGEST_TOWN_NAME, 0, -1))
    return next((town.zone for town in towns if town), None)


def _unless_contradicted(usual: str, deadline: datetime | None) -> str:
    """A nation's offices lie in many zones, so a deadline that states its offset keeps the day that it states."""
    if deadline and deadline.utcoffset() and local_day(deadline, usual) != deadline.date():
        return offset_zone(deadline) or usual
    return usual

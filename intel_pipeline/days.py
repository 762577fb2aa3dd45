"""Days as the buyer counts them. `store.views.local_day` is the same rule in SQL, and `clock` has the UTC days."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from intel_pipeline import clock

NO_ZONE = "UTC"  # A source's zone until one is given.
REAL_UTC = "Etc/UTC"  # Its times really are UTC.
FURTHEST_AHEAD = timedelta(days=366)
_HOUR = timedelta(hours=1)


class WallClock(ZoneInfo):
    """The stand-in zone of a bare date, or of a time whose zone nobody named, until its buyer is known."""


def typed_zone(name: str | None) -> str | None:
    """The zone to store for one that a person gave, who means it when they say UTC."""
    return REAL_UTC if name and name.strip().upper() == NO_ZONE else name


def in_zone(instant: datetime, zone: str) -> datetime:
    """As a clock in `zone` shows it. A wall-clock time keeps its day and hour."""
    if isinstance(instant.tzinfo, WallClock):
        return instant.replace(tzinfo=ZoneInfo(zone))
    return instant.astimezone(ZoneInfo(zone))


def local_day(instant: datetime, zone: str) -> date:
    return in_zone(instant, zone).date()


def today_in(zone: str) -> date:
    return local_day(clock.now(), zone)


def offset_zone(instant: datetime) -> str | None:
    """The name of the fixed zone with this instant's offset. Only whole hours have one, and its sign is reversed."""
    hours, rest = divmod(instant.utcoffset() or timedelta(), _HOUR)
    return f"Etc/GMT{-hours:+}" if not rest and -12 <= hours <= 14 else None


def is_far_ahead(published_at: datetime) -> bool:
    """Whether the date must be a slip, such as 2062 for 2026. A meeting or a planned bid may lie months ahead."""
    return published_at > clock.now() + FURTHEST_AHEAD

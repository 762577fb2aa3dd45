"""The platforms that host many governments: their shared pace, and how many nights a round of their tenants takes."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from sqlalchemy import Connection, Row, select

from intel_pipeline.records import Source
from intel_pipeline.settings import Settings
from intel_pipeline.sources.connectors import declared_by, is_fetched
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.sources import sources

# By connector. One operator's servers answer for all of a platform's tenants, whatever their host names.
PLATFORMS = {
    "legistar": "legistar",
    "legistar_site": "legistar_site",
    "civicclerk": "civicclerk",
    "escribe": "escribe",
    "agendacenter": "civicplus",
    "civicplus_bids": "civicplus",
    "municode": "municode",
    "novusagenda": "novusagenda",
    "iqm2": "iqm2",
    "arcgis": "arcgis",
}
REQUESTS_A_TENANT = 3  # On a usual night: its list, robots.txt or a second list, and one page that has changed.
SHIFT = timedelta(minutes=50)  # Of each hour. The rest is for storing what came, before the next hour's run.
SHORTEST_NIGHT_HOURS = 3
LONGEST_REST_DAYS = 3  # Of a council whose calendar shows no meeting near.


@dataclass(frozen=True)
class PlatformLoad:
    """What one round of a platform's active tenants asks of it."""

    name: str
    tenants: int
    delay_seconds: float
    night_hours: int

    @property
    def requests(self) -> int:
        return self.tenants * REQUESTS_A_TENANT

    @property
    def hours(self) -> float:
        return self.requests * self.delay_seconds / SHIFT.total_seconds()

    @property
    def nights(self) -> int:
        """Above 1, the platform is spread: each tenant is asked once in this many nights."""
        return max(1, ceil(self.hours / self.night_hours))

    @property
    def tenants_a_night(self) -> int:
        return ceil(self.tenants / self.nights)


def platform_of(source: Source | Row) -> str | None:
    """None for a site that stands alone, as does a copy that a government hosts itself (option `own_pace`)."""
    return None if source.config.get("own_pace") else PLATFORMS.get(source.connector)


def is_government(source: Source | Row) -> bool:
    """Whether a source is one government's agendas or bids, of which a home may follow thousands."""
    is_one_buyer = source.connector in PLATFORMS or declared_by(source).serves_one_buyer or bool(source.buyer)
    return is_one_buyer and source.side == "demand" and is_fetched(source)


def delay_seconds(source: Source | Row, settings: Settings) -> float:
    """The least time between requests to a source's own host, or to its platform."""
    default = settings.host_delay_seconds
    slower = declared_by(source).delay_seconds if default else 0
    return float(max(default, slower, source.config.get("delay_seconds", 0)))


def night_hours(settings: Settings) -> int:
    """From midnight UTC to an hour before the report, which is left for analysis."""
    return max(settings.report_hour - 1, SHORTEST_NIGHT_HOURS)


def platform_loads(conn: Connection) -> dict[str, PlatformLoad]:
    """By the platform's name, for those with an active tenant."""
    settings, delays = settings_of(conn), defaultdict(list)
    tenants = select(sources.c.connector, sources.c.config).where(sources.c.status == "active", sources.c.url != "")
    for tenant in conn.execute(tenants.where(sources.c.connector.in_(PLATFORMS))):
        if name := platform_of(tenant):
            delays[name].append(delay_seconds(tenant, settings))
    return {
        name: PlatformLoad(name, len(each), sum(each) / len(each), night_hours(settings))
        for name, each in sorted(delays.items())
    }


def days_between_visits(source: Source | Row, loads: dict[str, PlatformLoad]) -> int:
    """The most days that a healthy daily source may go unasked, for its calendar or its platform's pace."""
    load = loads.get(platform_of(source) or "")
    return LONGEST_REST_DAYS + load.nights - 1 if load else 1


def first_hour_of_night(conn: Connection) -> int:
    """The hour (UTC) from which daily sources are collected, so that the slowest platform ends before the report."""
    longest = max((load.hours / load.nights for load in platform_loads(conn).values()), default=0)
    return max(0, settings_of(conn).report_hour - max(SHORTEST_NIGHT_HOURS, ceil(longest) + 1))

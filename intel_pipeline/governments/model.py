"""A public body, as the registry holds it."""

from dataclasses import dataclass
from typing import Literal

from intel_pipeline.records import Level

Kind = Literal[
    "state",
    "state_agency",
    "county",
    "city",
    "town",
    "village",
    "borough",
    "township",
    "school_district",
    "special_district",
    "authority",
    "university",
    "tribe",
    "federal_agency",
    "foreign",
    "other",
]

MUNICIPAL_KINDS: tuple[Kind, ...] = ("city", "town", "village", "borough", "township")
LEVELS: dict[str, Level | None] = {
    "state": "state",
    "state_agency": "state",
    "county": "county",
    **dict.fromkeys(MUNICIPAL_KINDS, "city"),
    **dict.fromkeys(("school_district", "special_district", "authority", "university"), "district"),
    "tribe": None,
    "federal_agency": "federal",
    "foreign": "international",
    "other": None,
}


@dataclass(frozen=True)
class Government:
    id: str
    name: str
    kind: Kind
    level: Level | None = None
    state: str | None = None
    country: str | None = "US"
    parent_id: str | None = None
    population: int | None = None
    timezone: str | None = None
    website: str | None = None
    domains: tuple[str, ...] = ()  # In lower case, without "www.". No two bodies share one.
    aliases: tuple[str, ...] = ()  # Its other names, as directories write them.
    census_id: str | None = None  # The FIPS codes: 2 digits for a state, 5 for a county, 7 for a place, 10 for a town.
    nces_id: str | None = None
    directories: tuple[str, ...] = ()  # Those that list it.

"""A version as its source said it, and how the part of that which has no column of its own is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from intel_pipeline.days import WallClock
from intel_pipeline.records import Source

# Each import may give its source other defaults, so an imported record keeps those that it came with.
_SOURCE_DEFAULTS = ("buyer", "state", "country", "level", "timezone")
_WORDS = ("signal_type", "stage", "state", "country", "level", "vendor", "amount", "currency")
_TIMES = ("published_at", "deadline", "contract_end", "public_at", "effective_at")
COLUMNS = ("title", "text", "url", "buyer", "notice_type", "solicitation_number", "codes", "language", "extra")


@dataclass
class Record:
    """Nothing here is inferred. A time that named no zone is a `WallClock` time."""

    source: Source
    title: str
    text: str = ""
    url: str | None = None
    buyer: str | None = None
    notice_type: str | None = None
    solicitation_number: str | None = None
    codes: list[str] = field(default_factory=list)
    language: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    signal_type: str | None = None
    stage: str | None = None
    state: str | None = None
    country: str | None = None
    level: str | None = None
    vendor: str | None = None
    amount: str | None = None
    currency: str | None = None
    published_at: datetime | None = None
    deadline: datetime | None = None
    contract_end: datetime | None = None
    public_at: datetime | None = None  # `published_at`, or when we first saw the notice if that says more.
    effective_at: datetime | None = None  # When this version appeared.

    @property
    def words(self) -> str:
        return f"{self.title}. {self.text}"

    def as_row(self, imported: bool) -> dict[str, Any]:
        stated = {name: value for name in _WORDS if (value := getattr(self, name))}
        stated |= {name: _written(value) for name in _TIMES if (value := getattr(self, name))}
        if imported:
            stated["source"] = {name: value for name in _SOURCE_DEFAULTS if (value := getattr(self.source, name))}
        return {name: getattr(self, name) for name in COLUMNS} | {"stated": stated}

    @classmethod
    def from_row(cls, row: Mapping[Any, Any], source: Source) -> "Record":
        stated = row["stated"]
        if "source" in stated:
            source = replace(source, **dict.fromkeys(_SOURCE_DEFAULTS) | stated["source"])
        said: dict[str, Any] = {name: stated.get(name) for name in _WORDS}
        said |= {name: stated_time(stated, name) for name in _TIMES}
        return cls(source, **{name: row[name] for name in COLUMNS}, **said)


def stated_time(stated: Mapping[str, Any], name: str) -> datetime | None:
    if name not in stated:
        return None
    time, _, zone = stated[name].partition(" ")
    return datetime.fromisoformat(time).replace(tzinfo=WallClock(zone)) if zone else datetime.fromisoformat(time)


def _written(time: datetime) -> str:
    """ISO 8601. A wall-clock time has no offset, and its stand-in zone follows a space."""
    if isinstance(time.tzinfo, WallClock):
        return f"{time.replace(tzinfo=None).isoformat()} {time.tzinfo.key}"
    return time.isoformat()

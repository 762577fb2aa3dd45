"""What a user can say about a file."""

import codecs
from dataclasses import dataclass, field
from datetime import date
from typing import get_args
from zoneinfo import ZoneInfo

from intel_pipeline.days import typed_zone
from intel_pipeline.errors import UserError
from intel_pipeline.records import Level, Side, SignalType

KINDS: dict[str, SignalType] = {
    "discovery_session": "question",
    "failed_match": "complaint",
    "declined_application": "announcement",
    "connection_outcome": "announcement",
    "support_ticket": "complaint",
}
RECORD_KINDS: dict[str, SignalType] = {"bid": "rfp", "agenda_item": "agenda_item", "contract": "award"}
BUDGET = "budget"  # A kind of PDF, and of no table.
DAY_FIRST = {"dmy": True, "mdy": False}
DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass
class ImportOptions:
    """`side` and what describes the buyer, down to its `timezone`, are kept with the source."""

    mapping: dict[str, list[str]] = field(default_factory=dict)
    kind: str | None = None
    side: str | None = None
    buyer: str | None = None
    state: str | None = None
    country: str | None = None
    timezone: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    level: str | None = None
    meeting_date: str | None = None  # For a saved agenda that does not give its own.

    def __post_init__(self) -> None:
        self.kind = _choice("--kind", self.kind, [*RECORD_KINDS, BUDGET, *KINDS])
        self.level = _choice("--level", self.level, list(get_args(Level)))
        self.side = _choice("--side", self.side, list(get_args(Side)))
        self.date_order = _choice("--date-order", self.date_order, list(DAY_FIRST))
        self.decimal = _choice("--decimal", self.decimal, list(DECIMAL_MARKS))
        if self.kind:
            side = "internal" if self.kind in KINDS else "demand"
            if self.side not in (None, side):
                raise UserError(f"--kind {self.kind} makes {side} signals, so it cannot go with another --side.")
            self.side = side
        try:
            self.meeting_date = self.meeting_date and date.fromisoformat(self.meeting_date.strip()).isoformat()
        except ValueError:
            raise UserError(f"--meeting-date {self.meeting_date!r} is not a day. Write it as YYYY-MM-DD.") from None
        self.timezone = typed_zone(self.timezone)
        try:
            ZoneInfo(self.timezone or "UTC")
        except (LookupError, ValueError, OSError) as error:
            raise UserError(f"--timezone {self.timezone!r} is unknown. Give a name such as America/Chicago.") from error
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError as error:
            raise UserError(f"--encoding {self.encoding!r} is unknown. Give a name such as cp1250.") from error

    @property
    def describes_table(self) -> bool:
        """With these options a file is read as a table, even if it has a connector's own format."""
        return bool(
            self.mapping or self.kind in KINDS or self.date_order or self.decimal or self.encoding or self.sheet
        )


def _choice(option: str, value: str | None, choices: list[str]) -> str | None:
    word = value and value.strip().lower().replace("-", "_").replace(" ", "_")
    if word and word not in choices:
        raise UserError(f"{option} {value!r} is not one of: {', '.join(choices)}.")
    return word or None

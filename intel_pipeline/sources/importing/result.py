"""What became of a file's records."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from intel_pipeline.days import is_far_ahead
from intel_pipeline.records import RawNotice


@dataclass(slots=True)
class Record:
    """One record of a file: the notice it gave, or why it gave none."""

    place: str
    row: dict[str, Any]
    notice: RawNotice | None = None
    reason: str = ""


@dataclass
class ImportResult:
    format: str = ""
    day: date | None = None
    raw_hash: str | None = None
    columns: dict[str, list[str]] = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    records: int = 0
    staged: int = 0
    undated: int = 0
    without_buyer: int = 0
    first_published: date | None = None
    last_published: date | None = None
    notes: list[str] = field(default_factory=list)
    # Both give the places in the file for each reason. A row with a warning is still stored.
    set_aside: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    warnings: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def set_aside_count(self) -> int:
        return sum(map(len, self.set_aside.values()))

    def count(self, record: Record) -> None:
        self.records += 1
        if record.notice is None:
            self.set_aside[record.reason].append(record.place)
        elif record.notice.published_at is None:
            self.undated += 1
        elif is_far_ahead(record.notice.published_at):
            self.undated += 1
            self.warnings["its date is over a year ahead, so the row is stored as undated"].append(record.place)
        else:
            day = record.notice.published_at.date()
            self.first_published = min(day, self.first_published or day)
            self.last_published = max(day, self.last_published or day)

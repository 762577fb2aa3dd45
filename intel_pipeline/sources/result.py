"""What one collection did, and what it was spared."""

from dataclasses import dataclass, field
from typing import Any, Literal

from intel_pipeline.errors import UserError

CollectStatus = Literal["complete", "incomplete", "throttled", "skipped"]


class CollectionFailed(UserError):
    """One line that names the source and the cause."""


@dataclass
class CollectResult:
    status: CollectStatus = "complete"
    detail: str | None = None
    records: int = 0  # The day's total, with those of unchanged pages and of a run that this one resumed.
    set_aside: int = 0
    procedure: int = 0  # Agenda lines set aside as headings or procedure, which are no fault of the source.
    pages: int = 0
    requests_sent: int = 0
    details_failed: int = 0
    pages_unchanged: int = 0
    pages_not_modified: int = 0
    requests_shared: int = 0
    details_known: int = 0
    keyword_runs_saved: int = 0
    history_searches: int = 0
    history_searches_failed: int = 0
    found_in_history: int = 0  # Not among `records`, by which a source's usual volume is judged.
    preview: list[dict[str, Any]] = field(default_factory=list)

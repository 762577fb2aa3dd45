"""What the search of a government found."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from intel_pipeline.extraction.learner import LearnedRules
from intel_pipeline.following.platforms import Role
from intel_pipeline.governments.resolve import Buyer
from intel_pipeline.records import Source

Outcome = Literal[
    "new",  # It works, and is not yet a source.
    "added",
    "collected",  # It was a source already.
    "stopped",  # Its source is paused, dead or silent.
    "barred",
    "unsupported",
    "stale",
    "not_its",
    "unconfirmed",
    "failed",
]
Status = Literal["watched", "barred", "unsupported", "nothing_found", "unreachable", "no_website"]
WORKING = ("new", "added", "collected")


class Sample(NamedTuple):
    day: date | None
    title: str


@dataclass(frozen=True)
class Find:
    role: Role
    platform: str
    url: str
    outcome: Outcome
    detail: str = ""
    source: Source | None = None  # A new one has no slug yet.
    samples: tuple[Sample, ...] = ()
    learned: LearnedRules | None = None  # For a page of its own, whose source has no rules until it is added.


@dataclass
class Search:
    government: Buyer
    website: str | None
    finds: list[Find] = field(default_factory=list)
    problem: str | None = None  # Why its website was not walked.

    def has(self, role: Role) -> bool:
        return any(find.role == role and find.outcome in WORKING for find in self.finds)

    def verdict(self) -> tuple[Status, str | None]:
        """With the reason why the government is not watched."""
        if self.has("agendas") or self.has("bids"):
            return "watched", None
        reasons = "; ".join(f"{find.platform}: {find.detail}" for find in self.finds if find.role != "budget")
        statuses: tuple[Status, ...] = ("barred", "unsupported")
        for status in statuses:
            if closed := [find for find in self.finds if find.outcome == status]:
                return status, f"{closed[0].platform}: {closed[0].detail}"
        if not self.website:
            return "no_website", "; ".join(filter(None, ["no directory gives its website", reasons]))
        if self.problem:
            return "unreachable", self.problem
        return "nothing_found", reasons or "its website shows no list of agendas or bids"

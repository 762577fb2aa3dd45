"""The words of the audit: dimensions, verdicts and findings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

Verdict = Literal["GREEN", "YELLOW", "ORANGE", "RED"]
ALARMING: tuple[Verdict, ...] = ("ORANGE", "RED")

DIMENSIONS = {
    "fetch_success": "At least half of each source's fetches succeeded.",
    "record_count": "Each source gave about as many records as on its last 14 healthy days.",
    "usable_pages": "Under 98% of each source's completed fetches had no usable record.",
    "field_coverage": "Buyer, description, deadline and codes are filled as often as usual, for each notice type.",
    "structure": "Each source's pages can be parsed, and keep their tags or keys.",
}


@dataclass(frozen=True)
class Finding:
    """One dimension of one source's day. `detail` is a sentence with the usual and the actual figure."""

    verdict: Verdict
    detail: str

    @property
    def is_alarming(self) -> bool:
        return self.verdict in ALARMING


def severity(verdict: Verdict) -> int:
    return get_args(Verdict).index(verdict)


def worst(findings: Iterable[Finding]) -> Finding:
    return max(findings, key=lambda finding: severity(finding.verdict))

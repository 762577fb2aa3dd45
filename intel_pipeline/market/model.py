"""A contract and a pursuit, as known on a day."""

from dataclasses import dataclass
from datetime import date

from intel_pipeline.demand import Signal
from intel_pipeline.records import Status


@dataclass(frozen=True)
class Contract:
    """One vendor's agreement with one buyer, with its amendments folded in."""

    id: str
    buyer_id: str
    buyer_name: str
    state: str | None
    level: str | None
    population: int | None
    department: str | None
    pursuit_id: str | None
    vendor_id: str | None
    vendor: str | None  # Who is paid.
    maker: str | None  # Whose product it is, where the vendor resells.
    product: str | None
    needs: list[str]
    categories: list[str]
    amount_usd: float | None
    yearly_usd: float | None  # Only where the term is known.
    signed_on: date | None  # Of its newest award, renewal or amendment.
    starts_on: date | None
    ends_on: date | None
    route: str | None
    cooperative: str | None
    signal_ids: list[str]  # Oldest first.
    title: str = ""  # Of its newest signal, as is the link.
    url: str | None = None
    maker_id: str | None = None
    latest_usd: float | None = None  # What its newest signal committed, where `amount_usd` is all of them.
    is_ceiling: bool = False
    awarded_on: date | None = None  # None where the first that we know of it is a renewal.
    replaced_by: str | None = None  # The holder of the contract that took its place.
    replaced_on: date | None = None

    @property
    def holder(self) -> str | None:
        """Whose product the buyer uses."""
        return self.maker or self.vendor

    @property
    def holder_id(self) -> str | None:
        return self.maker_id or self.vendor_id


@dataclass(frozen=True)
class Decision:
    """When a buyer must next choose."""

    day: date
    is_estimate: bool
    reason: str  # In plain words: "its contract ends", or "renewed each March since 2022".
    acts_on: date | None = None  # When a council is likely to vote, where that is before a stated end.


@dataclass(frozen=True)
class Pursuit:
    """One buyer's story of one system or service."""

    id: str
    buyer_id: str
    buyer_name: str
    state: str | None
    title: str  # The need or product in plain words.
    needs: list[str]
    categories: list[str]
    status: Status
    incumbent: str | None
    next_decision: Decision | None
    signals: list[Signal]  # Oldest first.

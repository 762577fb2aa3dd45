"""A lead, as known on a day, and a person's mark on one."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, get_args

Kind = Literal["open_bid", "early_sign", "contract_ending", "similar_buyer"]
Mark = Literal["contacted", "won", "lost", "not_a_fit"]

MARKS: tuple[Mark, ...] = get_args(Mark)
KIND_NAMES: dict[Kind, str] = {
    "open_bid": "Open bid",
    "early_sign": "Early sign",
    "contract_ending": "A rival's contract comes up",
    "similar_buyer": "Like those that just bought (an inference)",
}
MARK_NAMES: dict[Mark, str] = {"contacted": "Contacted", "won": "Won", "lost": "Lost", "not_a_fit": "Not a fit"}


@dataclass(frozen=True)
class Citation:
    """A public record that a lead rests on."""

    signal_id: str
    title: str
    buyer_name: str
    url: str | None
    day: date | None


@dataclass(frozen=True, kw_only=True)
class Lead:
    """One pursuit that one startup could win. It is made of public records only."""

    id: str  # The same from day to day, and never another startup's.
    startup_id: str
    day: date
    kind: Kind
    buyer_id: str
    buyer_name: str
    state: str | None
    title: str  # What is wanted, in a few words.
    why: str  # Why now, in whole sentences.
    next_step: str
    score: float  # From 0 to 100.
    citations: list[Citation]  # The one that makes it a lead comes first.
    pursuit_id: str | None = None  # None for a similar buyer, which has shown no sign itself.
    buyer_kind: str | None = None
    population: int | None = None
    website: str | None = None
    department: str | None = None
    needs: list[str] = field(default_factory=list)
    fit: str = ""  # Why it suits this startup, in a sentence.
    incumbent: str | None = None
    price_usd: float | None = None  # All that the incumbent's contract committed.
    yearly_usd: float | None = None
    contract_end: date | None = None  # Only a stated one.
    amount_usd: float | None = None  # What a bid or an early sign says will be spent.
    peers_paid: str | None = None  # What similar buyers paid, in a sentence.
    peers_median_usd: float | None = None
    peer_citations: list[Citation] = field(default_factory=list)
    route: str | None = None  # How it is bought, in words.
    deadline: date | None = None  # Of an open bid.
    act_by: date | None = None  # The deadline, or else our advice.
    first_seen_on: date | None = None  # The first stored day that listed it.
    mark: Mark | None = None
    marked_by: str | None = None

    @property
    def signal_ids(self) -> list[str]:
        return [one.signal_id for one in self.citations]

    @property
    def is_inference(self) -> bool:
        return self.kind == "similar_buyer"

    @property
    def is_closed(self) -> bool:
        """It is won, lost or no fit, so it belongs in no brief or feed."""
        return self.mark not in (None, "contacted")

    def is_new(self, days: int = 7) -> bool:
        """Whether it was first listed within so many days."""
        return (self.day - (self.first_seen_on or self.day)).days < days


@dataclass(frozen=True)
class Marking:
    """A mark that stands, with the lead as it was when it was marked."""

    lead: Lead
    mark: Mark
    marked_by: str
    marked_at: datetime

    def covers(self, lead: Lead) -> bool:
        """A pursuit that was joined or parted has another id, and keeps its signals."""
        if self.lead.id == lead.id:
            return True
        are_pursuits = not (lead.is_inference or self.lead.is_inference)
        return are_pursuits and lead.buyer_id == self.lead.buyer_id and self.lead.signal_ids[0] in lead.signal_ids

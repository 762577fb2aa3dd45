"""An insight, and the `details` that each type carries. Dates in details are ISO days; amounts are US dollars."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, TypedDict

InsightType = Literal["cluster", "match", "gap", "trend", "expiry", "competitor_move", "opportunity", "alert"]
TopicKind = Literal["category", "need", "keyword"]
Direction = Literal["new", "rising", "falling"]

WINDOWS = (7, 30, 90)


@dataclass(frozen=True)
class Insight:
    """One finding as of one day. `score` runs from 0 to 100 and ranks insights of one type."""

    id: str
    as_of: date
    type: InsightType
    title: str
    summary: str
    score: float
    categories: list[str] = field(default_factory=list)
    signal_ids: list[str] = field(default_factory=list)
    window_days: int | None = None
    direction: Direction | None = None
    internal: bool = False  # It draws on an internal signal.
    details: Mapping[str, Any] = field(default_factory=dict)

    def concerns(self, category: str | None, state: str | None) -> bool:
        """None or "" stands for any."""
        states = {
            self.details.get("state"),
            *self.details.get("states", ()),
            *(one["state"] for one in self.details.get("evidence", ())),
        }
        return (not category or category.lower() in self.categories) and (not state or state.upper() in states)


def internal_note(type: str, internal: bool, details: Mapping[str, Any]) -> str | None:
    """The badge of an insight that draws on internal signals. An alert is about one public notice, so it has none."""
    if not internal or type == "alert":
        return None
    return "Internal" if all(one["internal"] for one in details.get("evidence", ())) else "Also from our notes"


def insight_id(type: InsightType, *subject: str) -> str:
    digest = hashlib.sha256("\0".join(subject).encode()).hexdigest()
    return f"{type}-{digest[:10]}"


class Evidence(TypedDict):
    """A cited signal as it stood on the insight's day."""

    signal_id: str
    title: str
    passage: str  # Quoted from the text; the title when `title_only`.
    title_only: bool
    buyer: str | None
    buyer_id: str | None
    state: str | None
    in_target: bool
    source: str
    url: str | None
    published_on: str | None
    deadline: str | None
    stage: str | None
    live: bool  # An RFI or a bid that can still be answered.
    early_sign: bool  # An agenda item or a request for information.
    internal: bool
    amount_usd: float | None
    is_ceiling: bool


class Amounts(TypedDict):
    median_usd: float | None  # Of the stated amounts that are not ceilings.
    stated: int
    ceilings: int


class VendorFit(TypedDict):
    vendor_id: str
    name: str
    kind: str
    website: str | None
    portfolio: bool
    similarity: float
    reason: str


class NeedDetails(TypedDict):
    """What clusters, matches and opportunities share. Those about one need have the same `need_id`."""

    need_id: str
    need: str  # What is wanted: "permitting software".
    buyers: int
    states: list[str]
    in_target: bool  # At least one buyer is a government that the company profile targets.
    evidence: list[Evidence]  # One for each buyer, targets and live ones first, then signals that name none.


class ClusterDetails(NeedDetails):
    buyers_by_window: dict[str, int]  # {"7": 1, "30": 4, "90": 5}
    amounts: Amounts


class MatchDetails(NeedDetails):
    """The buyer to approach is `evidence[0]`."""

    vendors: list[VendorFit]  # Portfolio startups first, then by similarity.
    next_step: str


class OpportunityDetails(NeedDetails):
    parts: dict[str, float]  # urgency, frequency, fit and feasibility, each from 0 to 1.
    weights: dict[str, float]  # score = 100 x the product of part ** weight.
    reasons: dict[str, str]  # A sentence for each part.
    supply: str  # Demand set against supply, in a sentence.
    vendors: list[VendorFit]
    amounts: Amounts
    deadline: str | None  # The nearest one still ahead.
    early_sign: bool  # No bid is out yet: only agenda items and RFIs.
    next_step: str


class GapDetails(TypedDict):
    category: str
    buyers: int
    buyers_by_window: dict[str, int]
    in_target: bool
    demand: float  # Buyers: those known from internal signals weigh more, those outside our targets less.
    vendors: int
    vendor_names: list[str]
    supply: Literal["thin", "unknown"]  # Unknown: the registry lists nobody, which does not show that nobody sells.
    buyers_per_vendor: float | None
    movement: Literal["widening", "narrowing", "steady", "unknown"]
    evidence: list[Evidence]


class TrendDetails(TypedDict):
    kind: TopicKind
    topic: str  # A category's or a need's slug, or a keyword cluster's name.
    name: str
    since: str  # The day this episode was first reported.
    observed: int  # In the sources that can be compared with their own past.
    expected: float
    p_value: float
    dispersion: float
    seasonal_factor: float | None  # Null until there is a year of history.
    velocity: float  # Signals a week above or below the usual.
    buyers: int
    states: list[str]
    sentiment: float | None
    weekly: list[int]  # Signals in each of the last 26 spans of 7 days, oldest first, for a chart.
    sources: list[str]
    keywords: list[str]  # Need and keyword trends that tell the same story and are folded into this one.
    explained_by: Literal["llm", "template"]  # The explanation is the insight's summary.
    evidence: list[Evidence]


class ExpiryDetails(TypedDict):
    buyer: str | None
    state: str | None
    incumbent: str | None
    amount_usd: float | None
    is_ceiling: bool
    ends_on: str
    in_target: bool
    early_signs: list[Evidence]  # The same buyer's recent RFIs and agenda items in the same category.
    evidence: list[Evidence]


class CompetitorMoveDetails(TypedDict):
    """The evidence is the vendor's own page, so `signal_ids` may be empty."""

    change_id: int | None  # None for a contract won or lost.
    vendor_id: str
    vendor: str
    change_type: str
    before: str | None
    after: str | None
    url: str | None
    flags: list[str]
    confirmed: bool
    observed_on: str


class AlertDetails(TypedDict):
    reason: Literal["deadline", "competitor"]
    about: str  # The id of the opportunity or the competitor move.
    deadline: str | None
    url: str | None
    evidence: list[Evidence]

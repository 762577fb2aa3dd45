"""The records and words that every package shares."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict

Side = Literal["demand", "supply", "news", "internal"]
SourceStatus = Literal["active", "paused", "disabled", "needs_credentials", "blocked", "unsupported", "removed"]
Frequency = Literal["hourly", "daily", "weekly"]
Level = Literal["federal", "state", "county", "city", "district", "international"]
SignalType = Literal["rfp", "award", "agenda_item", "complaint", "question", "announcement", "trend"]
Stage = Literal["rfi", "open", "standing", "closed", "cancelled", "awarded"]
Intent = Literal["new_capability", "replacement", "renewal", "commodity", "sole_source", "unknown"]
Action = Literal["discuss", "fund", "solicit", "award", "renew"]
Route = Literal["competitive", "cooperative", "sole_source"]
Outcome = Literal["pending", "approved", "deferred", "rejected", "withdrawn"]
Status = Literal["discussed", "funded", "soliciting", "under_contract", "ended", "dropped"]

BUDGET_LINE = "Budget line"  # The notice type of an agenda item that is a line of a budget or capital plan.
EARLY_ACTIONS: tuple[Action, ...] = ("discuss", "fund", "solicit")
PURCHASE_ACTIONS: tuple[Action, ...] = ("award", "renew")
ROUTINE_INTENTS: tuple[Intent, ...] = ("renewal", "commodity", "sole_source")
# Between these chances of being an opening a notice is in doubt: it stays demand, ranks lower and may be reviewed.
SURELY_ROUTINE, SURELY_OPENING = 0.25, 0.7


@dataclass(frozen=True)
class Source:
    """One row of the source registry. `buyer`, `state`, `country` and `level` are its notices' defaults."""

    slug: str
    connector: str
    url: str = ""
    name: str = ""
    side: Side = "demand"
    status: SourceStatus = "active"
    status_reason: str | None = None
    frequency: Frequency = "daily"
    priority: int = 0
    timezone: str = "UTC"
    buyer: str | None = None
    state: str | None = None
    country: str | None = None
    level: Level | None = None
    keywords: tuple[str, ...] = ()
    config: dict[str, Any] = field(default_factory=dict)
    health: str | None = None
    last_success_at: datetime | None = None


class RawNotice(BaseModel):
    """What one source said about one thing, before cleaning and redaction."""

    model_config = ConfigDict(extra="forbid")

    native_id: str
    # How the source's ids mislead: one may name several things, change for one thing, or be new at each update of
    # the procedure that `solicitation_number` names.
    id_traits: list[Literal["repeats", "changes", "per_update"]] = []
    revision: int | None = None  # Of a contract, from 0. `amount` is then the change, as a plain number.
    title: str
    text: str = ""  # Plain text, HTML or RTF.
    url: str | None = None
    buyer: str | None = None
    published_at: AwareDatetime | None = None
    updated_at: AwareDatetime | None = None  # The source's own stamp, which orders versions.
    deadline: AwareDatetime | None = None
    amount: str | None = None  # As written: "$85,000", "1200.50" or a range.
    currency: str | None = None
    notice_type: str | None = None  # The source's own word, such as "Sources Sought".
    signal_type: SignalType | None = None  # Set where the source knows; else it is inferred.
    stage: Stage | None = None
    solicitation_number: str | None = None
    codes: list[str] = []  # PSC, NAICS, CPV, UNSPSC or NIGP; bare, or with a scheme as in "cpv:72000000".
    vendor: str | None = None
    contract_end: AwareDatetime | None = None
    state: str | None = None  # Where the demand is, never a federal office's address.
    country: str | None = None
    level: Level | None = None
    language: str | None = None
    contacts: list[str] = []  # The record's own contact fields: used for redaction, never stored.
    extra: dict[str, Any] = {}  # Other facts worth keeping, as JSON.

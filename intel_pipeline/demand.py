"""A signal as insights, reports, learning and research all read it on a day."""

from dataclasses import dataclass, field, fields
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Subquery, func, select

from intel_pipeline.categorize.gist import Gist, gist_of
from intel_pipeline.categorize.model import Document
from intel_pipeline.days import today_in
from intel_pipeline.records import PURCHASE_ACTIONS, SURELY_OPENING
from intel_pipeline.signals.stage import stage_on
from intel_pipeline.vendors.profile import CompanyProfile

LIVE_STAGES = ("rfi", "open")
INTERNAL_WEIGHT = 2.0
OTHER_BUYER_WEIGHT = 0.4
TEXT_CHARACTERS = 2000


@dataclass(frozen=True, eq=False)
class Signal:
    """A field that has the name of a column of `store.views` is filled from it."""

    as_of: date
    id: str
    title: str
    text: str
    url: str | None
    source: str
    side: str
    notice_type: str | None
    via_keyword: str | None
    found_by: list[str]  # The searches that fetched it; empty if it would have come without any.
    buyer: str | None
    buyer_id: str | None
    level: str | None
    state: str | None
    country: str | None
    timezone: str
    in_target: bool
    published_on: date | None
    version_on: date | None  # The date of the version that speaks, where `published_on` is that of its first notice.
    due_on: date | None
    ends_on: date | None
    signal_type: str
    stage: str | None
    intent: str
    is_demand: bool
    categories: list[str]
    needs: list[str]
    confidence: float
    method: str
    unfit: bool
    keywords: list[str]
    tags: dict[str, Any]
    amount_usd: float | None
    is_ceiling: bool
    vendor: str | None
    text_hash: str
    department: str | None = None
    action: str | None = None
    opening: bool | None = None
    opening_chance: float | None = None
    vendors: list[str] | None = None
    product: str | None = None
    starts_on: date | None = None
    term_months: int | None = None
    route: str | None = None
    cooperative: str | None = None
    funding: str | None = None
    solicitation_number: str | None = None
    outcome: str | None = None
    known_from: date = date.min  # The days on which it read like this.
    known_until: date | None = None
    vector: np.ndarray = field(default_factory=lambda: np.empty(0))  # Only learning loads it.

    @property
    def internal(self) -> bool:
        return self.side == "internal"

    @property
    def day(self) -> date:
        """Its day of publication. Undated history is older than all else."""
        return self.published_on or date.min

    @property
    def cited_on(self) -> date | None:
        """The date that goes with its link. A matter links to its latest meeting, and not to its first."""
        return self.version_on if self.signal_type == "agenda_item" else self.published_on

    @property
    def category(self) -> str | None:
        return next(iter(self.categories), None)

    @property
    def sentiment(self) -> float | None:
        return self.tags.get("sentiment")

    @property
    def live(self) -> bool:
        return self.stage in LIVE_STAGES and not self.internal

    @property
    def early_sign(self) -> bool:
        """A request for information, or a council's talk, money or leave to seek bids."""
        return not self.internal and (self.stage == "rfi" or (self.signal_type == "agenda_item" and self.still_wanted))

    @property
    def is_purchase(self) -> bool:
        """A vendor is chosen or kept. It is evidence of a need, and never a lead."""
        return self.action in PURCHASE_ACTIONS or self.signal_type == "award" or self.stage == "awarded"

    @property
    def still_wanted(self) -> bool:
        """Only of such a signal may a report say that the buyer wants something."""
        return not (self.is_purchase or self.stage == "cancelled" or self.outcome in ("rejected", "withdrawn"))

    @property
    def can_be_won(self) -> bool:
        """It may be a lead: a new vendor still has a chance."""
        return self.is_demand and self.still_wanted and (self.live or self.early_sign)

    @property
    def openness(self) -> float:
        """What is left of a score, from 0 to 1, once the doubt that this is an opening is taken off."""
        return 1.0 if self.opening_chance is None else min(self.opening_chance / SURELY_OPENING, 1.0)

    @property
    def comes_to_an_end(self) -> bool:
        """Somebody holds the contract, and its end lies ahead. A bid may state an end too, but has no holder yet."""
        is_held = self.stage == "awarded" or self.vendor is not None or self.due_on is None
        return is_held and self.stage != "cancelled" and self.ends_on is not None and self.ends_on >= self.as_of

    @property
    def weight(self) -> float:
        return INTERNAL_WEIGHT if self.internal else 1.0 if self.in_target else OTHER_BUYER_WEIGHT

    @cached_property
    def gist(self) -> Gist:
        return gist_of(Document(self.title, self.text))

    def within(self, days: int) -> bool:
        return self.published_on is not None and (self.as_of - self.published_on).days < days


def load_signals(
    conn: Connection,
    signal: Subquery,
    condition: ColumnElement[bool],
    day: date | None,
    profile: CompanyProfile | None = None,
    characters: int = TEXT_CHARACTERS,
) -> list[Signal]:
    """The categorised rows of a view that meet `condition`, oldest first.

    With no day, each is read on its buyer's today. With no profile, every buyer is a target.
    """
    columns = {one.name: signal.c[one.name] for one in fields(Signal) if one.name in signal.c}
    shown = {"text": func.left(signal.c.text, characters), "buyer": func.coalesce(signal.c.buyer_name, signal.c.buyer)}
    query = select(*(column.label(name) for name, column in (columns | shown).items()))
    query = query.where(condition, signal.c.relevant.is_not(None)).order_by(signal.c.published_at, signal.c.id)
    found = []
    for row in conn.execute(query):
        as_of = day or today_in(row.timezone)
        values: dict[str, Any] = row._asdict() | {
            "as_of": as_of,
            "state": None if row.level == "federal" else row.state,  # Where the work is, not whose demand it is.
            "stage": stage_on(row.stage, row.due_on, as_of, row.published_on),
            "amount_usd": float(row.amount_usd) if row.amount_usd else None,
        }
        found.append(Signal(**values, in_target=profile is None or profile.targets(row.level, row.country)))
    return found

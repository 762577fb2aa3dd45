"""A vendor, and a change that one made."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

Kind = Literal["competitor", "adjacent", "startup", "incumbent"]
Depth = Literal["light", "medium", "deep"]
Status = Literal["active", "dead", "acquired"]
ChangeType = Literal[
    "new_product", "price_change", "new_customer", "lost_customer", "leadership", "funding", "acquisition"
]


@dataclass(frozen=True)
class Vendor:
    id: str
    name: str
    kind: Kind
    website: str | None = None
    aliases: list[str] = field(default_factory=list)
    depth: Depth = "light"
    status: Status = "active"
    portfolio: bool = False
    capabilities: str = ""
    categories: list[str] = field(default_factory=list)
    funding_usd: Decimal | None = None
    head_count: int | None = None


@dataclass(frozen=True)
class Change:
    """`subject` is what changed (a plan, a customer, a role), so that the same change found twice is one."""

    type: ChangeType
    subject: str
    before: str | None
    after: str | None

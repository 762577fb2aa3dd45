"""The market for a need, from its contracts: who holds it, at what price, by which route, and what ends."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median
from typing import TypeVar

from intel_pipeline.market.model import Contract

# A contract that states no end counts as held for this long after its newest signal.
HELD_WITHOUT_END = timedelta(days=3 * 365)
# A renewal often reaches the council some months after the end.
HELD_AFTER_END = timedelta(days=365)
SIZES = ((50_000, "Under 50,000 people"), (250_000, "50,000 to 250,000"), (1_000_000, "250,000 to 1 million"))
LARGEST, STATES, UNSIZED = "Over 1 million", "States", "Size unknown"

Key = TypeVar("Key")


@dataclass(frozen=True)
class Holder:
    id: str
    name: str
    buyers: int
    contracts: int
    share: float  # Of the pairs of a buyer and a holder, so that shares add up to 1.


@dataclass(frozen=True)
class Price:
    count: int
    median: float
    low: float
    high: float


@dataclass(frozen=True)
class Market:
    """Holders are those of the day. Prices and routes are of every contract that is known."""

    contracts: int
    buyers: int
    holders: list[Holder]
    total: Price | None  # Of whole contracts, whatever their terms.
    yearly: Price | None
    yearly_by_size: dict[str, Price]
    total_by_size: dict[str, Price]
    total_by_year: dict[int, Price]  # By the year of the newest signal.
    routes: dict[str, int]
    cooperatives: dict[str, int]
    replaced: list[Contract]  # Newest first.


def market_of(contracts: Sequence[Contract], day: date) -> Market:
    return Market(
        contracts=len(contracts),
        buyers=len({one.buyer_id for one in contracts}),
        holders=holders(contracts, day),
        total=price(contracts),
        yearly=price(contracts, yearly=True),
        yearly_by_size=_prices_by(contracts, size_of, yearly=True),
        total_by_size=_prices_by(contracts, size_of),
        total_by_year=dict(
            sorted(_prices_by(contracts, lambda one: one.signed_on.year if one.signed_on else None).items())
        ),
        routes=dict(Counter(one.route or "unknown" for one in contracts).most_common()),
        cooperatives=dict(Counter(one.cooperative for one in contracts if one.cooperative).most_common()),
        replaced=sorted((one for one in contracts if one.replaced_on), key=lambda one: str(one.replaced_on))[::-1],
    )


def by_need(contracts: Iterable[Contract]) -> dict[str, list[Contract]]:
    """The needs with most contracts first. Federal buyers are another market, and are left out."""
    found = defaultdict(list)
    for contract in filter(is_state_or_local, contracts):
        for need in contract.needs:
            found[need].append(contract)
    return dict(sorted(found.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def is_state_or_local(contract: Contract) -> bool:
    return contract.level not in ("federal", "international")


def is_held(contract: Contract, day: date) -> bool:
    if contract.replaced_on and contract.replaced_on <= day:
        return False
    if contract.ends_on:
        return day - contract.ends_on <= HELD_AFTER_END
    return contract.signed_on is None or day - contract.signed_on <= HELD_WITHOUT_END


def holders(contracts: Iterable[Contract], day: date) -> list[Holder]:
    """Most buyers first. A resold product counts for its maker."""
    held = defaultdict(list)
    for one in contracts:
        if one.holder_id and one.holder and is_held(one, day):
            held[one.holder_id, one.holder].append(one.buyer_id)
    pairs = sum(len(set(buyers)) for buyers in held.values())
    found = [Holder(*key, len(set(ids)), len(ids), len(set(ids)) / pairs) for key, ids in held.items()]
    return sorted(found, key=lambda holder: (-holder.buyers, -holder.contracts, holder.name))


def price(contracts: Iterable[Contract], yearly: bool = False) -> Price | None:
    """A ceiling is no price."""
    paid = [
        amount for one in contracts if not one.is_ceiling and (amount := one.yearly_usd if yearly else one.amount_usd)
    ]
    return Price(len(paid), median(paid), min(paid), max(paid)) if paid else None


def ending(contracts: Iterable[Contract], first: date, last: date) -> list[Contract]:
    """Soonest first, both days included. One that is already replaced will not come up again."""
    found = [one for one in contracts if one.ends_on and first <= one.ends_on <= last and not one.replaced_on]
    return sorted(found, key=lambda one: (one.ends_on, one.id))


def size_of(contract: Contract) -> str:
    if contract.level == "state":
        return STATES
    if not contract.population:
        return UNSIZED
    return next((name for below, name in SIZES if contract.population < below), LARGEST)


def _prices_by(
    contracts: Iterable[Contract], key_of: Callable[[Contract], Key | None], yearly: bool = False
) -> dict[Key, Price]:
    groups = defaultdict(list)
    for one in sorted(contracts, key=lambda one: (one.level == "state", not one.population, one.population or 0)):
        if key := key_of(one):
            groups[key].append(one)
    return {key: paid for key, group in groups.items() if (paid := price(group, yearly))}

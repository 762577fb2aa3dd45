"""What buyers of the same thing paid, and which governments are like those that just bought it."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from math import log
from statistics import median

from intel_pipeline.leads.reach import Body
from intel_pipeline.market.model import Contract
from intel_pipeline.text.wording import counted, dollars

RECENT_AWARD = timedelta(days=365)
FEWEST_EXAMPLES = 2  # One government's purchase says little of another.
_COMPARABLE_FOR = timedelta(days=4 * 365)
_SIZE_RATIO = 3


def is_alike(buyer: Body, other: Contract) -> bool:
    """Of one level and about one size. Where a size is unknown, of one state."""
    if buyer.id == other.buyer_id or buyer.level is None or buyer.level != other.level:
        return False
    if buyer.population and other.population:
        return abs(log(buyer.population / other.population)) <= log(_SIZE_RATIO)
    return buyer.level == "state" or buyer.state == other.state


def comparable(buyer: Body, contracts: Iterable[Contract], day: date) -> list[Contract]:
    """Each other buyer's newest priced contract: those of buyers like this one, if there are any."""
    priced = (one for one in contracts if one.amount_usd and not one.is_ceiling and one.buyer_id != buyer.id)
    found = _newest_of_each(one for one in priced if one.signed_on and day - one.signed_on <= _COMPARABLE_FOR)
    return [one for one in found if is_alike(buyer, one)] or found


def median_paid(peers: Sequence[Contract]) -> float | None:
    return median(one.amount_usd or 0 for one in peers) if peers else None


def paid_in_words(buyer: Body, peers: Sequence[Contract]) -> str | None:
    if not peers:
        return None
    if len(peers) == 1:
        (one,) = peers
        vendor = (one.holder or "its vendor").rstrip(".")
        return f"{one.buyer_name} committed {dollars(one.amount_usd)} in all to {vendor}."
    sums = sorted(one.amount_usd or 0 for one in peers)
    who = counted(len(peers), "similar buyer" if is_alike(buyer, peers[0]) else "other buyer")
    return f"{who} committed a median of {dollars(median_paid(peers))} ({dollars(sums[0])} to {dollars(sums[-1])})."


def recent_awards(contracts: Iterable[Contract], day: date) -> list[Contract]:
    return _newest_of_each(one for one in contracts if one.awarded_on and day - one.awarded_on <= RECENT_AWARD)


def examples_for(buyer: Body, awards: Sequence[Contract]) -> list[Contract]:
    """The awards of governments like it, its own state's first. Empty where they are too few."""
    if buyer.level not in ("city", "county") and buyer.kind != "school_district":
        return []  # Two agencies or authorities of one size do different work.
    alike = sorted((one for one in awards if is_alike(buyer, one)), key=lambda one: one.state != buyer.state)
    return alike if len(alike) >= FEWEST_EXAMPLES else []


def size_gap(buyer: Body, examples: Sequence[Contract]) -> float:
    gaps = (abs(log(buyer.population / one.population)) for one in examples if one.population and buyer.population)
    return min(gaps, default=log(_SIZE_RATIO))


def _newest_of_each(contracts: Iterable[Contract]) -> list[Contract]:
    oldest_first = sorted(contracts, key=lambda one: (one.signed_on or date.min, one.id))
    return list({one.buyer_id: one for one in oldest_first}.values())[::-1]

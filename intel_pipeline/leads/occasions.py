"""What makes a pursuit worth a call on a day, whoever the startup is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from intel_pipeline.demand import Signal
from intel_pipeline.insights.holdings import JUST_BOUGHT, Holdings, purchases_of
from intel_pipeline.leads.model import Kind
from intel_pipeline.market.model import Contract, Decision, Pursuit
from intel_pipeline.market.standing import acted_on

YEAR = timedelta(days=365)
TOO_LATE = timedelta(days=14)  # A contract that ends sooner has its successor already.
SIGN_LASTS = {"discuss": timedelta(days=270), "fund": YEAR, "solicit": timedelta(days=180)}
_SHORTEST_NEW_TERM = 2 * YEAR  # Of a new system whose award states no end.
_SETTLING = timedelta(days=90)  # Even a short extension is left alone for so long.


@dataclass(frozen=True)
class Occasion:
    kind: Kind
    pursuit: Pursuit
    signal: Signal  # The bid, the sign, or the contract's newest item.
    contract: Contract | None = None  # The one that comes up.
    decision: Decision | None = None


def occasions_on(holdings: Holdings, day: date) -> Iterator[Occasion]:
    for pursuit in holdings.pursuits:
        for sign in reversed(pursuit.signals):
            if sign.can_be_won and holdings.is_wanted(sign) and _is_current(sign, day):
                yield Occasion("open_bid" if sign.stage == "open" else "early_sign", pursuit, sign)
        decision, purchases = pursuit.next_decision, purchases_of(pursuit)
        if decision and purchases and pursuit.status != "dropped" and TOO_LATE <= decision.day - day <= YEAR:
            ending = [one for one in purchases if one.ends_on == decision.day]
            contract = holdings.contract_of((ending or purchases)[-1].id)
            if contract and contract.holder and not contract.replaced_on and (ending or decision.is_estimate):
                yield Occasion("contract_ending", pursuit, (ending or purchases)[-1], contract, decision)


def settles(purchase: Signal, holdings: Holdings, day: date) -> bool:
    """Whether it closes its buyer's need on `day`: it is fresh, or has more than a year to run."""
    contract = holdings.contract_of(purchase.id)
    if contract and contract.replaced_on:
        return False
    end, age = purchase.ends_on, day - acted_on(purchase)
    is_bridge = purchase.action == "renew" and end is not None and end - day <= JUST_BOUGHT
    if age <= (_SETTLING if is_bridge else JUST_BOUGHT):
        return end is None or end >= day
    if end:
        return end - day > YEAR
    has_more = contract is not None and contract.signal_ids[-1] != purchase.id
    return purchase.action == "award" and not has_more and age <= _SHORTEST_NEW_TERM - YEAR


def is_settled(occasion: Occasion, purchases: Sequence[Signal]) -> bool:
    """`purchases` settle the same need at the same buyer. Bids that it seeks after them are still sought."""
    sign = occasion.signal
    seeks_bids = occasion.kind != "contract_ending" and (sign.signal_type == "rfp" or sign.action == "solicit")
    if seeks_bids:
        return any(acted_on(one) >= acted_on(sign) and one.action != "renew" for one in purchases)
    return bool(purchases)


def _is_current(sign: Signal, day: date) -> bool:
    if sign.signal_type == "rfp":
        return sign.live and bool(sign.due_on or sign.published_on)
    return day - acted_on(sign) <= SIGN_LASTS.get(sign.action or "", SIGN_LASTS["discuss"])

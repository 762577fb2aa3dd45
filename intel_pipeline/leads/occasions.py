"""What makes a pursuit worth a call on a day, whoever the startup is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from intel_pipeline.demand import Signal
from intel_pipeline.insights.holdings import JUST_BOUGHT, Holdings, purchases_of
from intel_pipeline.insights.needs.motions import comes_up_again, is_work
from intel_pipeline.leads.model import Kind
from intel_pipeline.market.model import Contract, Decision, Pursuit
from intel_pipeline.market.rhythm import GRACE
from intel_pipeline.market.standing import acted_on
from intel_pipeline.text.words import stems

YEAR = timedelta(days=365)
TOO_LATE = timedelta(days=14)  # A contract that ends sooner has its successor already.
SIGN_LASTS = {"discuss": timedelta(days=270), "fund": YEAR, "solicit": timedelta(days=180)}
_ANY_DEPARTMENT = re.compile(r"\b(?:departments?|dept|division|office|bureau|of|the|and)\b", re.IGNORECASE)
_MINOR_SHARE = 0.2
JUST_RENEWED = timedelta(days=90)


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
            if (
                (sign.can_be_won or (sign.live and sign.opening))
                and holdings.is_wanted(sign)
                and _is_current(sign, day)
            ):
                yield Occasion("open_bid" if sign.stage == "open" else "early_sign", pursuit, sign)
        if pursuit.status != "dropped":
            yield from _endings(pursuit, holdings, day)


def _endings(pursuit: Pursuit, holdings: Holdings, day: date) -> Iterator[Occasion]:
    """Its next decision, and the end of each contract that runs beside that one."""
    decision, purchases = pursuit.next_decision, purchases_of(pursuit)
    found = []
    if decision and purchases and _is_in_time(decision, day):
        ending = [one for one in purchases if one.ends_on == decision.day]
        if ending or decision.is_estimate:
            found.append(((ending or list(filter(comes_up_again, purchases)) or purchases)[-1], decision))
    for index, one in enumerate(purchases):
        is_last = all(_departments_differ(one, later) for later in purchases[index + 1 :])
        if is_last and one.ends_on and not (decision and decision.day == one.ends_on):
            found.append((one, Decision(one.ends_on, False, "its contract ends")))
    for basis, its in found:
        contract = holdings.contract_of(basis.id)
        if contract and contract.holder and not contract.replaced_on and _is_in_time(its, day):
            yield Occasion("contract_ending", pursuit, basis, contract, its)


def settles(purchase: Signal, holdings: Holdings, day: date) -> bool:
    """Whether it closes its buyer's need on `day`: it is fresh, or has more than a year to run."""
    contract = holdings.contract_of(purchase.id)
    if contract and contract.replaced_on:
        return False
    end, age = purchase.ends_on, day - acted_on(purchase)
    if age <= (JUST_RENEWED if purchase.action == "renew" else JUST_BOUGHT):
        return end is None or end >= day
    if end:
        return end - day > YEAR
    return purchase.action == "award" and age <= YEAR  # A new system is seldom bought for less than two years.


def is_unrelated(purchase: Signal, pursuit: Pursuit, occasion: Occasion, day: date) -> bool:
    """Too small to have been the same thing, part of another need's story, or only work on what is in use.

    A fresh purchase gets no such doubt.
    """
    is_upkeep = (
        is_work(purchase) and "implement" not in purchase.title.lower() and (purchase.ends_on or day) <= day + YEAR
    )
    if is_upkeep and day - acted_on(purchase) > JUST_RENEWED:
        return True
    is_small = 0 < (purchase.amount_usd or 0) < _MINOR_SHARE * (occasion.signal.amount_usd or 0)
    is_another = bool(pursuit.needs) and pursuit.needs[0] not in (*occasion.signal.needs, *occasion.pursuit.needs)
    return (is_small or is_another) and day - acted_on(purchase) > JUST_BOUGHT


def runs_beside(purchase: Signal, occasion: Occasion, day: date) -> bool:
    """It is another department's, or the buyer has long kept both. A fresh purchase may replace any other."""
    age, signal = day - acted_on(purchase), occasion.signal
    if occasion.contract and purchase.vendor != signal.vendor and age > YEAR and acted_on(purchase) < acted_on(signal):
        return True
    return age > JUST_BOUGHT and _departments_differ(purchase, signal)


def _departments_differ(one: Signal, other: Signal) -> bool:
    """By their telling words, so that "Police" is the "Division of Police". An unknown one may be any."""
    ours, theirs = (set(stems(_ANY_DEPARTMENT.sub(" ", its.department or ""))) for its in (one, other))
    return not (ours <= theirs or theirs <= ours)


def is_settled(occasion: Occasion, purchases: Sequence[Signal]) -> bool:
    """`purchases` settle the same need at the same buyer. Bids that it seeks after them are still sought."""
    sign = occasion.signal
    seeks_bids = occasion.kind != "contract_ending" and (sign.signal_type == "rfp" or sign.action == "solicit")
    if seeks_bids:
        return any(acted_on(one) >= acted_on(sign) and one.action != "renew" for one in purchases)
    return bool(purchases)


def _is_in_time(decision: Decision, day: date) -> bool:
    """An estimate that is near, or overdue, may be of a renewal that we did not see."""
    return (GRACE if decision.is_estimate else TOO_LATE) < decision.day - day <= YEAR


def _is_current(sign: Signal, day: date) -> bool:
    if sign.signal_type == "rfp":
        return sign.live and bool(sign.due_on or sign.published_on)
    return day - acted_on(sign) <= SIGN_LASTS.get(sign.action or "", SIGN_LASTS["discuss"])

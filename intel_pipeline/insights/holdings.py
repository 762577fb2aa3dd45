"""What each buyer already has, which decides whether a sign of demand can still be won."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy import Connection

from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import is_only_policy
from intel_pipeline.market.contracts import contracts_in
from intel_pipeline.market.model import Contract, Pursuit
from intel_pipeline.market.pursuits import read_pursuits
from intel_pipeline.market.standing import acted_on

JUST_BOUGHT = timedelta(days=180)


class Holdings:
    """A day's pursuits and contracts, found by the signals that they hold."""

    def __init__(self, pursuits: Sequence[Pursuit], contracts: Sequence[Contract]) -> None:
        self.pursuits, self.contracts = pursuits, contracts
        self.signals = {signal.id: signal for pursuit in pursuits for signal in pursuit.signals}
        self._pursuits = {signal.id: pursuit for pursuit in pursuits for signal in pursuit.signals}
        self._contracts = {id: contract for contract in contracts for id in contract.signal_ids}
        self._bought: dict[tuple[str, str], list[Signal]] = defaultdict(list)
        for pursuit in pursuits:
            for purchase in purchases_of(pursuit):
                for subject in (pursuit.id, *purchase.needs[:1]):
                    self._bought[pursuit.buyer_id, subject].append(purchase)

    def pursuit_of(self, signal_id: str) -> Pursuit | None:
        return self._pursuits.get(signal_id)

    def contract_of(self, signal_id: str) -> Contract | None:
        return self._contracts.get(signal_id)

    def last_purchase(self, signal: Signal) -> Signal | None:
        """The buyer's newest, in the signal's pursuit or for its need."""
        return max(self._purchases_like(signal), key=acted_on, default=None)

    def is_wanted(self, signal: Signal) -> bool:
        """Whether it asks for something that its buyer has not bought since, or only just before.

        A bid that is still open, or leave to seek bids, stands whatever was bought before it.
        """
        if not signal.still_wanted or is_only_policy(signal):
            return False
        if signal.live and signal.due_on:
            return True
        seeks_bids = signal.signal_type == "rfp" or signal.action == "solicit"
        since = acted_on(signal) if seeks_bids else min(acted_on(signal), signal.as_of - JUST_BOUGHT)
        # A renewal may only bridge the time until a replacement, so it answers neither bids nor a buyer's own words.
        renewals_count = not (seeks_bids or signal.internal)
        return not any(
            acted_on(purchase) >= since and (renewals_count or purchase.action != "renew")
            for purchase in self._purchases_like(signal)
        )

    def _purchases_like(self, signal: Signal) -> list[Signal]:
        pursuit = self.pursuit_of(signal.id)
        subjects = [*([pursuit.id] if pursuit else []), *signal.needs[:1]]
        return [one for subject in subjects for one in self._bought.get((signal.buyer_id or "", subject), ())]


def read_holdings(conn: Connection, day: date) -> Holdings:
    pursuits = read_pursuits(conn, day)
    return Holdings(pursuits, contracts_in(conn, {pursuit.id: pursuit.signals for pursuit in pursuits}))


def purchases_of(pursuit: Pursuit) -> list[Signal]:
    """Those that were made or await a vote, oldest first."""
    stands = (
        one for one in pursuit.signals if one.stage != "cancelled" and one.outcome in (None, "pending", "approved")
    )
    return sorted((one for one in stands if one.is_purchase), key=acted_on)

"""Where a pursuit stands on a day: its status, its incumbent and its next decision."""

from collections.abc import Sequence
from datetime import date, timedelta

from intel_pipeline.demand import LIVE_STAGES, Signal
from intel_pipeline.market.model import Decision
from intel_pipeline.market.rhythm import LAPSED_AFTER, RENEWAL_LEAD, estimate
from intel_pipeline.records import Status
from intel_pipeline.signals.stage import stage_on

_REMEMBERED = timedelta(days=365)  # An older early sign says less than the contract that still runs.
_VOTE_LEAD = timedelta(days=30)  # How long before an end a council mostly acts.
_EARLY: dict[str | None, Status] = {"fund": "funded", "solicit": "soliciting"}


def acted_on(signal: Signal) -> date:
    """A matter's latest meeting, the start of a register's latest term, or the day that a bid was posted."""
    return signal.day if signal.signal_type == "rfp" else max(signal.day, signal.version_on or date.min)


def status_of(signals: Sequence[Signal], day: date) -> Status:
    """A contract has ended when its stated end, or else the longest usual term, has passed with no renewal."""
    purchases, signs = _purchases(signals), _signs_since_purchase(signals)
    recent = [one for one in signs if not purchases or day - acted_on(one) <= _REMEMBERED]
    reached = {_early_status(one) for one in recent}
    if "soliciting" in reached or _open_bids(signals, day):
        return "soliciting"
    if purchases and (_stated_end(purchases) or _latest_likely_end(purchases[-1])) >= day:
        return "under_contract"
    if recent:
        return "funded" if "funded" in reached else "discussed"
    return "ended" if purchases else "dropped"


def incumbent_of(signals: Sequence[Signal], day: date) -> str | None:
    """The vendor of the newest purchase that names one, as written. It stays the incumbent when its contract ends."""
    named = [one for one in _purchases(signals) if one.vendor]
    begun = [one for one in named if acted_on(one) <= day]
    return (begun or named)[-1].vendor if named else None


def next_decision(signals: Sequence[Signal], day: date) -> Decision | None:
    """An open bid's deadline, else the stated end, else an estimate. It is never before `day`."""
    if deadlines := [one.due_on for one in _open_bids(signals, day) if one.due_on]:
        return Decision(min(deadlines), False, "responses are due")
    purchases = _purchases(signals)
    end = _stated_end(purchases)
    if end and purchases[-1].signal_type != "agenda_item":
        # A register shows every renewal, so a contract that it lets end has no rhythm to go by.
        return Decision(_soonest_end(purchases, day) or end, False, "its contract ends") if end >= day else None
    dated = [(acted_on(one), one) for one in purchases if one.published_on]
    guess = estimate(dated, day) if dated else None
    if end is None or end < day:
        return guess
    if guess and guess.day < end - RENEWAL_LEAD and purchases[-1].action == "renew":
        reason = f"its contract ends, and the next year of it may come to a vote about {guess.day:%B %Y}"
        return Decision(end, False, reason, guess.day)
    return Decision(end, False, "its contract ends", max(day, end - _VOTE_LEAD))


def _fell_through(signal: Signal) -> bool:
    return signal.stage == "cancelled" or signal.outcome in ("rejected", "withdrawn")


def _purchases(signals: Sequence[Signal]) -> list[Signal]:
    """Those that were made, oldest first. Many sources never give the vote, so a pending one counts."""
    made = (one for one in signals if one.is_purchase and not _fell_through(one) and one.outcome != "deferred")
    return sorted(made, key=acted_on)


def _signs_since_purchase(signals: Sequence[Signal]) -> list[Signal]:
    """What has not yet led to a purchase. A refusal ends all that came before it."""
    purchases, signs = _purchases(signals), list[Signal]()
    for one in sorted(signals, key=acted_on):
        if _fell_through(one):
            signs.clear()
        elif not purchases or acted_on(one) > acted_on(purchases[-1]):
            signs.append(one)
    return signs


def _early_status(signal: Signal) -> Status:
    return "soliciting" if signal.signal_type == "rfp" else _EARLY.get(signal.action, "discussed")


def _open_bids(signals: Sequence[Signal], day: date) -> list[Signal]:
    bids = (one for one in signals if one.signal_type == "rfp")
    return [one for one in bids if stage_on(one.stage, one.due_on, day, one.published_on) in LIVE_STAGES]


def _stated_end(purchases: Sequence[Signal]) -> date | None:
    """The latest end. A later purchase that states none amends the contract in mid-term, and renews it near its end."""
    ends = [(one.ends_on, acted_on(one)) for one in purchases if one.ends_on]
    if not ends:
        return None
    end, stated_on = max(ends)
    newest = purchases[-1]
    is_renewed = newest.ends_on is None and acted_on(newest) > stated_on and end - acted_on(newest) <= RENEWAL_LEAD
    return None if is_renewed else end


def _latest_likely_end(purchase: Signal) -> date:
    return acted_on(purchase) + LAPSED_AFTER if purchase.published_on else date.max


def _soonest_end(purchases: Sequence[Signal], day: date) -> date | None:
    """Of a register's contracts that run side by side. One that a newer contract is about to follow is settled."""
    newest = acted_on(purchases[-1])
    running = ((one.ends_on, one) for one in purchases if one.signal_type == "award" and one.ends_on)
    ends = (end for end, one in running if end >= day and (acted_on(one) == newest or end - newest > RENEWAL_LEAD))
    return min(ends, default=None)

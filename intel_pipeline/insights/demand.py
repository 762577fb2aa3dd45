"""The demand that insights are made from, and the buyers behind it."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from sqlalchemy import Connection

from intel_pipeline.demand import Signal, load_signals
from intel_pipeline.insights.model import WINDOWS
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.vendors.profile import CompanyProfile


def recent_demand(conn: Connection, day: date, profile: CompanyProfile) -> list[Signal]:
    """The demand published in the longest window, oldest first."""
    signal = signals_as_of(day)
    recent = signal.c.published_on.between(day - timedelta(days=max(WINDOWS) - 1), day)
    return load_signals(conn, signal, signal.c.is_demand & recent, day, profile)


def one_per_buyer(signals: Iterable[Signal]) -> list[Signal]:
    """Each buyer's most useful signal, the first to approach first; then the signals that name no buyer."""
    ranked = sorted(signals, key=_usefulness)
    first: dict[str, Signal] = {}
    for signal in ranked:
        if signal.buyer_id:
            first.setdefault(signal.buyer_id, signal)
    return [*first.values(), *(signal for signal in ranked if not signal.buyer_id)]


def buyer_count(signals: Iterable[Signal]) -> int:
    return len({signal.buyer_id for signal in signals if signal.buyer_id})


def buyers_by_window(signals: Sequence[Signal]) -> dict[str, int]:
    return {str(days): buyer_count(signal for signal in signals if signal.within(days)) for days in WINDOWS}


def states_of(signals: Iterable[Signal]) -> list[str]:
    return sorted({signal.state for signal in signals if signal.state})


def weighted_demand(signals: Iterable[Signal]) -> float:
    """Each buyer once, at its weight. The signals of one source that name no buyer count as one."""
    weights: dict[tuple[str, str], float] = {}
    for signal in signals:
        who = ("buyer", signal.buyer_id) if signal.buyer_id else ("source", signal.source)
        weights[who] = max(weights.get(who, 0), signal.weight)
    return round(sum(weights.values()), 2)


def _usefulness(signal: Signal) -> tuple[object, ...]:
    deadline = signal.due_on if signal.live else None
    newest = -signal.day.toordinal()
    return not signal.in_target, not signal.live, deadline or date.max, signal.internal, newest, signal.id

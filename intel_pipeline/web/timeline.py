"""Lays a pursuit out along its years. Places are percentages, so it fits any width and its text keeps its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from intel_pipeline.demand import Signal
from intel_pipeline.market.standing import acted_on

_MOST_YEAR_LABELS = 7
_MOST_YEARS_AHEAD = 10
_LANES = {"discuss": "Talk", "fund": "Money", "solicit": "Bids", "award": "Awards", "renew": "Renewals"}


@dataclass(frozen=True)
class Mark:
    number: int  # In the list of signals, from 1.
    signal: Signal
    place: float
    term_end: float | None


@dataclass(frozen=True)
class Timeline:
    lanes: dict[str, list[Mark]]
    years: dict[int, float]
    today: float
    decision: float | None


def lay_out(signals: Sequence[Signal], today: date, decision_on: date | None) -> Timeline | None:
    """None where no signal has a date."""
    dated = [(number, one) for number, one in enumerate(signals, 1) if one.published_on]
    if not dated:
        return None
    days = [today, *(day for _, one in dated for day in (one.day, acted_on(one)))]
    # An end such as 9999 means none, and would squeeze the story into a corner.
    ends = filter(None, [decision_on, *(one.ends_on for _, one in dated)])
    days += [end for end in ends if min(days) < end and end.year <= today.year + _MOST_YEARS_AHEAD]
    first, last = date(min(days).year, 1, 1), date(max(days).year, 12, 31)

    def place(day: date) -> float:
        return round(2 + 96 * (min(day, last) - first) / (last - first), 2)

    lanes: dict[str, list[Mark]] = {name: [] for name in _LANES.values()}
    for number, one in dated:
        term_end = place(one.ends_on) if one.is_purchase and one.ends_on and one.ends_on > one.day else None
        lanes[_LANES[step_of(one)]].append(Mark(number, one, place(one.day), term_end))
    years = range(first.year, last.year + 1, (last.year - first.year) // _MOST_YEAR_LABELS + 1)
    return Timeline(
        lanes={name: marks for name, marks in lanes.items() if marks},
        years={year: place(date(year, 1, 1)) for year in years},
        today=place(today),
        decision=place(decision_on) if decision_on and first <= decision_on <= last else None,
    )


def step_of(signal: Signal) -> str:
    """The action of an agenda item, or the nearest one for a bid or a register's row."""
    if signal.is_purchase:
        return "renew" if signal.action == "renew" else "award"
    return "solicit" if signal.signal_type == "rfp" else signal.action or "discuss"

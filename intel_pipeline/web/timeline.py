"""Lays a pursuit out along its years. Places are percentages, so it fits any width and its text keeps its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import inf

from intel_pipeline.demand import Signal
from intel_pipeline.market.standing import acted_on

_MOST_YEAR_LABELS = 7
_MOST_YEARS_AHEAD = 10
_NEAREST = 7  # In percent: a dot's width on a phone.
_MOST_ROWS = 6
_TOP, _LANE_HEAD, _ROW = 14, 22, 24  # In pixels.
_LANES = {"discuss": "Talk", "fund": "Money", "solicit": "Bids", "award": "Awards", "renew": "Renewals"}


@dataclass(frozen=True)
class Mark:
    number: int  # In the list of signals, from 1.
    signal: Signal
    place: float
    term_end: float | None
    depth: int  # Pixels from the top.


@dataclass(frozen=True)
class Timeline:
    lanes: dict[str, list[Mark]]
    years: dict[int, float]
    today: float
    decision: float | None
    height: int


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
        return round(4 + 92 * (min(day, last) - first) / (last - first), 2)

    def term_end(one: Signal) -> float | None:
        return place(one.ends_on) if one.is_purchase and one.ends_on and one.ends_on > one.day else None

    lanes, height = {}, _TOP
    for step, name in _LANES.items():
        if its := [(number, one) for number, one in dated if step_of(one) == step]:
            depths = [height + _LANE_HEAD + _ROW * row + _ROW // 2 for row in _rows([place(one.day) for _, one in its])]
            lanes[name] = [
                Mark(number, one, place(one.day), term_end(one), depth)
                for (number, one), depth in zip(its, depths, strict=True)
            ]
            height = max(depths) + _ROW // 2
    years = range(first.year, last.year + 1, (last.year - first.year) // _MOST_YEAR_LABELS + 1)
    return Timeline(
        lanes=lanes,
        years={year: place(date(year, 1, 1)) for year in years},
        today=place(today),
        decision=place(decision_on) if decision_on and first <= decision_on <= last else None,
        height=height + 4,
    )


def _rows(places: Sequence[float]) -> list[int]:
    """For each dot the first row in which it hides no other, or else the row with most room."""
    latest = [-inf] * _MOST_ROWS
    rows = []
    for place in places:
        room = [min(place - last, _NEAREST) for last in latest]
        rows.append(room.index(max(room)))
        latest[rows[-1]] = place
    return rows


def step_of(signal: Signal) -> str:
    """The action of an agenda item, or the nearest one for a bid or a register's row."""
    if signal.is_purchase:
        return "renew" if signal.action == "renew" else "award"
    return "solicit" if signal.signal_type == "rfp" else signal.action or "discuss"

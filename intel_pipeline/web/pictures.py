"""The sums and scales behind the pictures of pictures.html."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil, floor, log10

from intel_pipeline.market.shares import Price

_MOST_TICKS = 4
_UNITS = ((10**9, "B"), (10**6, "M"), (10**3, "k"), (1, ""))


@dataclass(frozen=True)
class Month:
    first: date
    last: date
    count: int


def by_month(days: Iterable[date | None], first: date, last: date) -> list[Month]:
    """Every month from `first` to `last`. Those at the two ends are cut to these days."""
    known, months = [day for day in days if day], []
    while first <= last:
        following = (first.replace(day=1) + timedelta(days=31)).replace(day=1)
        end = min(following - timedelta(days=1), last)
        months.append(Month(first, end, sum(first <= day <= end for day in known)))
        first = following
    return months


class PriceScale:
    """In powers of ten, as one need's prices run from thousands to millions. Places are percentages."""

    def __init__(self, paid: Price) -> None:
        self._lowest = floor(_power(paid.low))
        self._highest = max(ceil(_power(paid.high)), self._lowest + 1)

    def place(self, amount: float) -> float:
        return round(7 + 86 * (_power(amount) - self._lowest) / (self._highest - self._lowest), 2)

    def ticks(self) -> dict[str, float]:
        step = ceil((self._highest - self._lowest) / _MOST_TICKS)
        return {_short(10**power): self.place(10**power) for power in range(self._lowest, self._highest + 1, step)}


def _power(amount: float) -> float:
    return log10(max(amount, 1))


def _short(amount: int) -> str:
    unit, letter = next(one for one in _UNITS if amount >= one[0])
    return f"${amount // unit}{letter}"

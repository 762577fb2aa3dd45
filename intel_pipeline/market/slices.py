"""The contracts behind one figure of a need's market, picked by the functions that made the figure."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from intel_pipeline.market.model import Contract
from intel_pipeline.market.shares import is_held, is_state_or_local, price, size_of

Basis = Literal["yearly", "total"]


@dataclass(frozen=True)
class Slice:
    """Like the market, it holds state and local contracts alone."""

    day: date
    holder: str = ""  # A vendor's id.
    paid: Basis | None = None
    size: str = ""
    year: int | None = None
    unreplaced: bool = False

    def of(self, contracts: Iterable[Contract]) -> list[Contract]:
        return [one for one in contracts if is_state_or_local(one) and self._holds(one)]

    def describe(self) -> str:
        parts = (
            "Only state and local contracts",
            self.holder and "that this vendor holds now",
            self.paid and {"yearly": "with a price for a year", "total": "with a price"}[self.paid],
            self.size and f"of one size of government ({self.size})",
            self.year and f"whose newest item is of {self.year}",
            self.unreplaced and "that are not replaced",
        )
        return " ".join(part for part in parts if part) + "."

    def _holds(self, one: Contract) -> bool:
        return (
            (not self.holder or (one.holder_id == self.holder and is_held(one, self.day)))
            and (not self.paid or price([one], yearly=self.paid == "yearly") is not None)
            and (not self.size or size_of(one) == self.size)
            and (not self.year or (one.signed_on is not None and one.signed_on.year == self.year))
            and not (self.unreplaced and one.replaced_on)
        )

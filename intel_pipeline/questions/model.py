"""An answer before it has any markup. All text in it is plain, so whoever shows it must escape it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

Ask = Literal["holder", "price", "ending", "outcome", "leads", "call", "customers", "bids", "general"]


@dataclass(frozen=True)
class Citation:
    signal_id: str
    title: str
    buyer: str | None
    day: date | None
    url: str | None  # The original page. Without one, the console has our copy at /signals/ID.
    internal: bool = False
    buyer_id: str | None = None


@dataclass(frozen=True)
class Row:
    cells: list[str]
    cites: list[int]  # Numbers of the answer's citations, which count from 1.


@dataclass(frozen=True)
class Table:
    heading: str
    columns: list[str]
    rows: list[Row]
    total: int  # Of which `rows` are the first.


@dataclass(frozen=True)
class Choice:
    """One of the governments that a name may mean, with the question that asks about it alone."""

    label: str
    question: str
    buyer_id: str | None = None


@dataclass(frozen=True)
class Answer:
    question: str
    asked: Ask
    found: bool  # False where `text` says that nothing is held, or offers `choices`.
    text: str  # The answer itself, in a few sentences.
    read_as: str  # How the question was read, in a sentence.
    tables: list[Table] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)  # What we do not cover, and how the search was loosened.
    choices: list[Choice] = field(default_factory=list)
    startup_id: str | None = None  # Set where it lists that startup's stored leads.

    @property
    def signal_ids(self) -> list[str]:
        return [one.signal_id for one in self.citations]

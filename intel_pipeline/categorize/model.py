"""The records that the classifier reads and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

UNFIT_BELOW = 0.65

Method = Literal["local", "codes", "translated", "llm", "correction"]


@dataclass(frozen=True)
class Need:
    """One thing that governments buy, and the words that name it."""

    slug: str
    name: str
    category: str
    phrases: tuple[str, ...] = ()
    products: tuple[str, ...] = ()


@dataclass(frozen=True)
class Category:
    """Its terms, products and solutions include those that the taxonomy file lists under its needs."""

    slug: str
    name: str
    description: str
    examples: Sequence[str] = ()
    terms: Sequence[str] = ()
    products: Sequence[str] = ()
    general: bool = False
    solutions: Sequence[str] = ()
    needs: Sequence[Need] = ()

    def __post_init__(self) -> None:
        # Tuples keep a category hashable, whatever the caller gave.
        for name in ("examples", "terms", "products", "solutions", "needs"):
            object.__setattr__(self, name, tuple(getattr(self, name)))


@dataclass(frozen=True)
class Document:
    title: str
    text: str = ""
    buyer: str | None = None
    codes: Sequence[str] = ()
    language: str | None = None


@dataclass(frozen=True)
class Prediction:
    """`confidence` is the chance that the whole answer is right: the relevance and the first category."""

    relevant: bool
    categories: list[str]
    confidence: float
    method: Method = "local"
    likeliest: str | None = None  # The category that it would have if it were relevant.
    relevance: float = 1.0  # The chance that a relevant answer is relevant, whatever its category.

    @property
    def doubtful(self) -> bool:
        return self.confidence < UNFIT_BELOW

    @property
    def unfit(self) -> bool:
        return self.relevant and self.doubtful

    @property
    def category(self) -> str | None:
        return self.categories[0] if self.categories else None


@dataclass(frozen=True)
class Correction:
    """A person's answer for one document. No category means not relevant."""

    document: Document
    category: str | None
    internal: bool = False

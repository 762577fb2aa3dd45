"""A deriver is a function from records, and the facts of earlier derivers, to some more facts."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from intel_pipeline.facts.record import Record
from intel_pipeline.records import Source

log = logging.getLogger(__name__)

# A rule's confidence is a grade, and no measured chance: it found words that say so, or took the usual value.
READ, ASSUMED = 0.9, 0.5
LLM_CONFIDENCE = {"high": 0.9, "medium": 0.75, "low": 0.5}


class Fact(NamedTuple):
    value: Any
    origin: Literal["source", "rule", "model", "llm", "person"] = "rule"
    confidence: float = READ
    passage: str | None = None


Found = Mapping[str, Any]  # By column: a Fact, or a bare value that only goes with another.


@dataclass
class Draft:
    """A version whose facts are being made."""

    record: Record
    facts: dict[str, Any] = field(default_factory=dict)
    answer: Mapping[str, Any] = field(default_factory=dict)  # The language model's. It fills only what is empty.
    model_entities: Mapping[str, list[str]] = field(default_factory=dict)
    corrections: Mapping[str, Any] = field(default_factory=dict)
    relevant: bool | None = None  # Unknown until the version is categorised.
    attachments: Mapping[str, str] = field(default_factory=dict)  # By address, how each that was read begins.

    def by_llm(self, value: Any, passage: str | None = None) -> Fact:
        return Fact(value, "llm", LLM_CONFIDENCE[self.answer.get("certainty", "low")], passage)


Derive = Callable[[Connection, Sequence[Draft]], Iterable[Found]]


@dataclass(frozen=True)
class Deriver:
    """Its version covers the code of `derive`, and what `registry` takes from the registry's version and a source."""

    name: str
    derive: Derive
    writes: tuple[str, ...]
    reads: tuple[str, ...] = ()
    registry: Callable[[str, Source], object] = lambda governments, source: source.side


def stated(value: Any) -> Fact:
    return Fact(value, "source", 1.0)


def one_by_one(derive: Callable[[Draft], Found]) -> Derive:
    """For a rule that needs no other record. One that it cannot read gets empty facts, and stops no batch."""

    @wraps(derive)
    def derive_each(_conn: Connection, drafts: Sequence[Draft]) -> Iterator[Found]:
        for draft in drafts:
            try:
                yield derive(draft)
            except (ValueError, ArithmeticError) as error:
                log.warning("%s cannot read a notice of %s: %s", derive.__name__, draft.record.source.slug, error)
                yield {}

    return derive_each

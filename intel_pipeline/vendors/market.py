"""Judges from a company's own words whether it sells technology to governments."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import yaml
from sqlalchemy import Engine

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.categorize.head import sigmoid

CLEARLY_IN = 0.7
CLEARLY_OUT = 0.4

_PITCHES = Path(__file__).parent / "data" / "pitches.yaml"
_READ_CHARACTERS = 900
_NEAREST = 3
_MOST_MENTIONS = 2
_MEANING_SCALE = 10  # Brings a difference of cosines to the size of the counts.


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


_PUBLIC_BUYER = _any_of(
    r"gov(?:ernments?|tech)?|cities|counties|municipal\w*|public[ -](?:works|transi\w+|schools?|housing|defenders?)"
    r"|(?:federal|local|civic) agenc\w+|(?:city|county|town) (?:halls?|staff|plan\w+|councils?|building|officials"
    r"|managers?)|local authorities|law enforcement|police|sheriffs?|patrol officers|first responders"
    r"|fire ?(?:departments|fighters)|911|ems|prosecutors|corrections|school districts|water utilities|elections?"
    r"|traffic (?:lights|signals)|housing authorit\w+"
)
_SELLS_TO_SELLERS = _any_of(
    r"(?:government|federal|gov) (?:contract\w+|affairs|relations)|govcon|sell(?:ing)? (?:in)?to (?:the )?government"
    r"|lobby(?:ing|ists)|advocacy|political campaigns"
)
_DEFENCE = _any_of(r"defen[cs]e(?:tech)?|military|soldiers?|warfare|warfighters?|weapons?|missiles?|counter[ -]uas")
# The few words that say whom a product is for.
_AUDIENCE = re.compile(r"\b(?:for|help(?:s|ing)?|enabl\w+|lets|used by)(?=((?: [\w'’-]+){1,4}))", re.IGNORECASE)

# Log-odds, in the order of `evidence_of`. A pitch that names another market all but settles it.
# `benchmarks/entrants.py` fits the start and the other weights.
_START = -2.00
_WEIGHTS = (-5.0, 1.97, 2.16, -1.06, 1.87, 1.52)


@dataclass(frozen=True)
class Company:
    name: str
    pitch: str
    description: str = ""

    @property
    def words(self) -> str:
        return f"{self.pitch.rstrip('.… ')}. {self.description}"[:_READ_CHARACTERS].strip(". ")


def chances_in_market(db: Engine, companies: Sequence[Company]) -> list[float]:
    if not companies:
        return []
    return chances_from(evidence_of(companies, partial(embed_stored, db))).tolist()


def chances_from(evidence: np.ndarray) -> np.ndarray:
    return sigmoid(_START + evidence @ _WEIGHTS)


def evidence_of(companies: Sequence[Company], embed: Callable[[Sequence[str]], np.ndarray]) -> np.ndarray:
    """A row a company: the markets that it names, then how its words and its audience lean by meaning."""
    examples = {side: embed(texts) for side, texts in yaml.safe_load(_PITCHES.read_bytes()).items()}

    def leaning(texts: Sequence[str], inside: str, outside: str) -> np.ndarray:
        vectors = embed(texts)
        return _MEANING_SCALE * (_likeness(vectors, examples[inside]) - _likeness(vectors, examples[outside]))

    audiences = [[company.pitch, *map(str.strip, _AUDIENCE.findall(company.words))] for company in companies]
    leanings = leaning(list(chain(*audiences)), "public_buyers", "other_buyers")
    by_company = np.split(leanings, np.cumsum([len(phrases) for phrases in audiences])[:-1])
    return np.column_stack(
        [
            [_named_markets(company) for company in companies],
            leaning([company.words for company in companies], "in_market", "not_in_market"),
            [max(0, phrases.max()) for phrases in by_company],
        ]
    )


def _likeness(vectors: np.ndarray, examples: np.ndarray) -> np.ndarray:
    return np.sort(vectors @ examples.T, axis=1)[:, -_NEAREST:].mean(axis=1)


def _named_markets(company: Company) -> tuple[int, ...]:
    description = company.description[:_READ_CHARACTERS]
    # "Government contractors" names no government.
    in_pitch, in_text = (
        _PUBLIC_BUYER.findall(_SELLS_TO_SELLERS.sub("", text)) for text in (company.pitch, description)
    )
    others_in_pitch, others_in_text = (
        len(_SELLS_TO_SELLERS.findall(text) + _DEFENCE.findall(text)) for text in (company.pitch, description)
    )
    return bool(others_in_pitch), bool(in_pitch), min(len(in_text), _MOST_MENTIONS), min(others_in_text, _MOST_MENTIONS)

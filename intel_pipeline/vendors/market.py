"""Judges from a company's own words whether it sells technology to governments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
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


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


_PUBLIC_BUYER = _any_of(
    r"gov(?:ernments?|tech)?|cities|counties|municipal\w*|public[ -](?:sector|servants|safety|works|agenc\w+|transi\w+"
    r"|transport\w*|librar\w+|schools?|health|housing|defenders?)|(?:state|federal|local|transit|civic) agenc\w+"
    r"|(?:city|county|town) (?:halls?|staff|clerks?|plan\w+|councils?|building|officials|managers?)|local authorities"
    r"|law enforcement|police|sheriffs?|patrol officers|first responders|fire ?(?:departments|fighters)|911|311|ems"
    r"|ambulance|prosecutors|justice system|corrections|school districts|water utilities|elections?|tolling"
    r"|traffic (?:lights|signals)|constituents?|tax assessors|building departments|foia"
    r"|housing (?:authorit\w+|vouchers)"
)
_SELLS_TO_SELLERS = _any_of(
    r"(?:government|federal|defen[cs]e|gov) (?:contract\w+|affairs|relations|funding|grants|benefits|opportunities)"
    r"|govcon|sell(?:ing)? (?:in)?to (?:the )?government|win(?:ning)? \w+ contracts|lobby(?:ing|ists)|advocacy"
    r"|(?:political|progressive) campaigns|(?:requests|subpoenas) from governments"
)
_DEFENCE = _any_of(
    r"defen[cs]e(?:tech)?|military|soldiers?|battlefield|warfare|warfighters?|weapons?|missiles?"
    r"|counter[ -](?:uas|drone)"
)

# Log-odds. Who the pitch's first line names counts for most; the meaning settles the rest.
_START = -2.2
_BUYER_IN_PITCH = 3.0
_EACH_BUYER_IN_TEXT = 1.5
_MOST_BUYERS_IN_TEXT = 2
_ANOTHER_MARKET_IN_PITCH = -5.0
_EACH_OTHER_MARKET_IN_TEXT = -1.2
_MEANING = 12.0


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
    pitches = yaml.safe_load(_PITCHES.read_bytes())
    vectors = embed_stored(db, [company.words for company in companies])
    inside, outside = (_likeness(vectors, embed_stored(db, pitches[side])) for side in ("in_market", "not_in_market"))
    said = np.array([_named_markets(company) for company in companies])
    return [float(chance) for chance in sigmoid(_START + said + _MEANING * (inside - outside))]


def _likeness(vectors: np.ndarray, examples: np.ndarray) -> np.ndarray:
    return np.sort(vectors @ examples.T, axis=1)[:, -_NEAREST:].mean(axis=1)


def _named_markets(company: Company) -> float:
    description = company.description[:_READ_CHARACTERS]
    # "Government contractors" names no government.
    in_pitch, in_text = (
        _PUBLIC_BUYER.findall(_SELLS_TO_SELLERS.sub("", text)) for text in (company.pitch, description)
    )
    others_in_pitch, others_in_text = (
        len(_SELLS_TO_SELLERS.findall(text) + _DEFENCE.findall(text)) for text in (company.pitch, description)
    )
    return (
        _BUYER_IN_PITCH * bool(in_pitch)
        + _EACH_BUYER_IN_TEXT * min(len(in_text), _MOST_BUYERS_IN_TEXT)
        + _ANOTHER_MARKET_IN_PITCH * bool(others_in_pitch)
        + _EACH_OTHER_MARKET_IN_TEXT * others_in_text
    )

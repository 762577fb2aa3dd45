"""Has the language model word the monthly brief, and checks each number and citation that it gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field
from sqlalchemy import Engine

from intel_pipeline.llm.gateway import ask
from intel_pipeline.store.database import settings_of

OPENING = ""
_NUMBER = re.compile(
    r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty"
    r"|dozens?|hundreds?|thousands?|[mb]illions?|doubl\w+|tripl\w+|half)\b|%|https?:|www\.",
    re.IGNORECASE,
)
_INSTRUCTIONS = (
    "These findings sum up a month of weekly syntheses on what governments want to buy. For a product team, write an "
    "opening of two sentences, and for each finding whose id starts with `opportunity` two sentences on why it is a "
    "good product bet. Cite findings by id in `cites`. Use only numbers of the findings you cite, written as digits."
)


@dataclass(frozen=True)
class Finding:
    id: str
    text: str
    internal: bool = False
    title: str = ""


class Passage(BaseModel):
    text: str = Field(min_length=1, max_length=700)
    cites: list[str]


class Brief(BaseModel):
    opening: Passage
    bets: list[Passage]


def narrate(db: Engine, findings: Sequence[Finding]) -> dict[str, str]:
    """Text by the id of its first citation, and the opening under OPENING. Empty if any check fails."""
    shareable = {
        one.id: f"{one.title}. {one.text}" for one in findings if not one.internal or settings_of(db).llm_send_internal
    }
    brief = (
        ask(db, Brief, _INSTRUCTIONS, shareable, module="reports", strong=True, max_output_tokens=1200)
        if shareable
        else None
    )
    if brief is None or not all(is_supported(passage, shareable) for passage in [brief.opening, *brief.bets]):
        return {}
    return {passage.cites[0]: passage.text for passage in brief.bets} | {OPENING: brief.opening.text}


def is_supported(passage: Passage, facts: dict[str, str]) -> bool:
    """It cites only what exists, and holds no number or link that its citations lack."""
    if not passage.cites or not facts.keys() >= set(passage.cites):
        return False
    cited = " ".join(facts[id] for id in passage.cites)
    return set(_NUMBER.findall(passage.text.lower())) <= set(_NUMBER.findall(cited.lower()))

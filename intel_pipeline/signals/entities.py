"""The things that a notice names. Rules read every notice; spaCy, which is slow, reads the relevant ones."""

import re
from collections.abc import Iterable, Sequence

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.signals.language import find_mentions
from intel_pipeline.signals.lexicon import ROLE_WORDS
from intel_pipeline.signals.products import find_products

Entities = dict[str, list[str]]

_RULE_CHARACTERS = 3000
_MODEL_CHARACTERS = 600
_MOST_OF_A_KIND = 10
_AMOUNT = re.compile(r"[$€£] ?\d[\d,]{0,15}(?:\.\d{1,2})?(?: ?(?:k|m|million|billion)\b)?", re.IGNORECASE)
_FISCAL_YEAR = re.compile(r"\b(?:FY|[Ff]iscal [Yy]ear) ?'?(?:20)?(\d\d)\b")
_ROLE = re.compile(r"\b(?:[A-Z][a-z]+ ){1,2}([A-Z][a-z]+)\b|\b(C(?:I|T|F|IS)O)\b")
_COMPANY = re.compile(r"\b(?:[A-Z][\w&'-]{1,25} ){0,3}[A-Z][\w&'-]{1,25},? (?:Inc|INC|LLC|Ltd|LTD|Corp|Corporation)\b")
_DUE = re.compile(r"\b(?:due|deadline|no later than|clos(?:es|ing))\b(.{0,60})", re.IGNORECASE)
_KINDS = {"ORG": "organisations", "GPE": "places", "LOC": "places"}


def rule_entities(words: str, vendor: str | None) -> Entities:
    words = words[:_RULE_CHARACTERS]
    roles = (match[0] for match in _ROLE.finditer(words) if match[2] or match[1].lower() in ROLE_WORDS)
    return _tidy(
        vendors=[*filter(None, [vendor]), *_COMPANY.findall(words)],
        products=find_products(words),
        roles=(role.removeprefix("The ") for role in roles),
        amounts=(amount.rstrip(",") for amount in _AMOUNT.findall(words)),
        fiscal_years=(f"FY20{year}" for year in _FISCAL_YEAR.findall(words)),
        deadlines=(found.day.isoformat() for after in _DUE.findall(words) for found in find_dates(after)[:1]),
    )


def model_entities(texts: Sequence[str]) -> list[Entities]:
    openings = [text[:_MODEL_CHARACTERS] for text in texts]
    mentions = find_mentions(openings)
    return [
        {"organisations": [], "places": []}
        | _tidy(
            **{
                kind: [
                    found.text
                    for found in mentions[opening]
                    if _KINDS.get(found.label) == kind and "[" not in found.text
                ]
                for kind in set(_KINDS.values())
            }
        )
        for opening in openings
    ]


def _tidy(**found: Iterable[str]) -> Entities:
    distinct = {kind: list(dict.fromkeys(names))[:_MOST_OF_A_KIND] for kind, names in found.items()}
    return {kind: names for kind, names in distinct.items() if names}

"""The things that a notice names."""

import re
from collections.abc import Iterable

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.facts.deriver import Deriver, Draft, Fact, Found, one_by_one
from intel_pipeline.signals.lexicon import ROLE_WORDS
from intel_pipeline.signals.products import find_products

Entities = dict[str, list[str]]

_RULE_CHARACTERS = 3000
_MOST_OF_A_KIND = 10
_AMOUNT = re.compile(r"[$€£] ?\d[\d,]{0,15}(?:\.\d{1,2})?(?: ?(?:k|m|million|billion)\b)?", re.IGNORECASE)
_FISCAL_YEAR = re.compile(r"\b(?:FY|[Ff]iscal [Yy]ear) ?'?(?:20)?(\d\d)\b")
_ROLE = re.compile(r"\b(?:[A-Z][a-z]+ ){1,2}([A-Z][a-z]+)\b|\b(C(?:I|T|F|IS)O)\b")
_COMPANY = re.compile(r"\b(?:[A-Z][\w&'-]{1,25} ){0,3}[A-Z][\w&'-]{1,25},? (?:Inc|INC|LLC|Ltd|LTD|Corp|Corporation)\b")
_DUE = re.compile(r"\b(?:due|deadline|no later than|clos(?:es|ing))\b(.{0,60})", re.IGNORECASE)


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


def _tidy(**found: Iterable[str]) -> Entities:
    distinct = {kind: list(dict.fromkeys(names))[:_MOST_OF_A_KIND] for kind, names in found.items()}
    return {kind: names for kind, names in distinct.items() if names}


def _derive(draft: Draft) -> Found:
    return {"entities": Fact(rule_entities(draft.record.words, draft.facts["vendor"]) | dict(draft.model_entities))}


ENTITIES = Deriver("entities", one_by_one(_derive), writes=("entities",), reads=("vendor",))

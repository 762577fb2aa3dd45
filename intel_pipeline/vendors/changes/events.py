"""Reads the event, if any, that one sentence of a vendor's page or of the news announces."""

import re

from intel_pipeline.vendors.changes.headlines import headline_chances
from intel_pipeline.vendors.changes.terms import EXECUTIVE, GOVERNMENT
from intel_pipeline.vendors.model import ChangeType

_LIKELY = 0.55
_FEWEST_WORDS = 3


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})", re.IGNORECASE)


_INVITATION = _pattern(
    r"webinar|conference|booth|summit|register|podcast|episode|white ?paper|e-?book|guide\b|checklist|how to|tips\b"
    r"|\d+ ways|we['’]re hiring|careers|newsletter|cookies?\b|privacy policy|maintenance|holiday|new (?:look"
    r"|website|logo)"
)
_ACQUISITION = _pattern(
    r"acquires\b|(?:has|have|we|we['’]ve|was|been|to|will) acquired?\b|acquired by|acquisition (?:of|by)"
    r"|merge[sd]? with"
    r"|merger\b|(?:is|are|['’]re) (?:now part of|joining(?= [A-Z]))|now part of|joins? (?:forces|the \w+ family)|buys\b"
)
_FUNDING = _pattern(
    r"(?:rais(?:e[sd]|ing)|secure[sd]|close[sd]|lands|receive[sd]|announc\w+)\b.{0,60}\b"
    r"(?:funding|round|series [a-f]\b|seed\b|investment|financing)|series [a-f] (?:funding|round|led)"
    r"|rais(?:e[sd]) [$€£][\d.]+ ?(?:m|million|b)\b|[$€£][\d.]+ ?(?:m|million) (?:series [a-f]|seed)\b"
)
_APPOINTMENT = _pattern(
    r"appoint|name[sd]\b|hire[sd]\b|welcom|join(?:s|ed|ing)\b|promot|steps? down|stepping down|succeed|retir|resign"
    r"|takes? over|new (?:c[efotrpmi]o|chief|president)"
)
_LOSS = _pattern(
    r"(?:ends?|ended|cancel\w*|terminat\w+)\b.{0,30}\b(?:contract|deal|partnership)|drops?\b|ditch|not renew"
)


def announced(sentence: str, model: str) -> ChangeType | None:
    """`model` is the embedding model."""
    if _ACQUISITION.search(sentence):
        return "acquisition"
    if _FUNDING.search(sentence):
        return "funding"
    if not _INVITATION.search(sentence):
        if EXECUTIVE.search(sentence) and _APPOINTMENT.search(sentence):
            return "leadership"
        if GOVERNMENT.search(sentence) and _LOSS.search(sentence):
            return "lost_customer"
    if _chance("new_customer", sentence, model) >= _LIKELY:
        return "new_customer"
    return "new_product" if _chance("new_product", sentence, model) >= _LIKELY else None


def is_banner(sentence: str, model: str) -> bool:
    """Whether it promotes a report or an event, or greets someone."""
    return _chance("banner", sentence, model) >= _LIKELY


def _chance(kind: str, sentence: str, model: str) -> float:
    is_sentence = len(sentence.split()) >= _FEWEST_WORDS or sentence.casefold().startswith("introducing ")
    return headline_chances(sentence, model)[kind] if is_sentence else 0

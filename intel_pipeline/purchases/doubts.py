"""Which agenda items are worth a language model's reading."""

import re

from intel_pipeline.purchases.amounts import agenda_amount
from intel_pipeline.purchases.payees import read_vendors
from intel_pipeline.purchases.terms import read_term

_CONTRACT = re.compile(r"(?i)\b(?:contract|agreement|purchase order)s?\b")
_TERM = re.compile(r"(?i)\b(?:term of|(?<!long-)term (?:is|will|shall)|period of|\w+[- ]year term)\b")


def is_in_doubt(words: str) -> bool:
    """Whether it speaks of a contract's vendor, money or term, and the rules could not read that."""
    if not _CONTRACT.search(words):
        return False
    term = read_term(words, None)
    lacks_term = _TERM.search(words) and not (term.months or term.end)
    return bool(lacks_term or read_vendors(words) is None or ("$" in words and agenda_amount(words) is None))

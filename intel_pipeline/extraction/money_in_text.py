"""Amounts that sentences state, and whether an amount is a ceiling: the most that may be spent."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from intel_pipeline.extraction.money import parse_money

_READ_CHARACTERS = 5000
_CONTEXT = 90
_OPENING = 400
_SURELY_A_CEILING = Decimal(10) ** 9
_ROUNDING = Decimal("0.05")  # "$1.2M" stands for 1,234,000 too.
_AMOUNT = re.compile(
    r"(?:[$€£]|\b(?:USD|EUR|GBP)) ?\d(?:[\d,.]{0,20}\d)?"
    r"(?P<scale>[ -]?(?:thousand|[mb]illion)\b| ?(?:k|mm?|bn)\b|b\b)?",
    re.IGNORECASE,
)
_LIMIT = (
    r"(?:(?:not|never)[ -](?:to[ -])?exceed(?:ing)?|cannot exceed|n\.?t\.?e|up[ -]to|no(?:t)? more than|at most"
    r"|max(?:imum)?|ceiling|cap(?:ped)?)"
)
# What may stand between the limit and its figure: "a maximum contract value of", "up to Ten Thousand Dollars (".
_OF_THE_AMOUNT = (
    r"(?:an?|the|of|is|at|be|will|shall|total|aggregate|annual|combined|shared|estimated|potential|additional|allowable"
    r"|contract|agreement|amount|sum|value|cost|price|budget|compensation|obligation|expenditure|approximately|about"
    r"|us|and|dollars|cents|hundred|thousand|million|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|[a-z]+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
_LIMIT_BEFORE = re.compile(rf"\b{_LIMIT}\b\.?(?:[ :(),-]+{_OF_THE_AMOUNT}\b)*[ :(),-]*$", re.IGNORECASE)
_LIMIT_AFTER = re.compile(
    rf" ?\(?(?:{_LIMIT}|or less)(?: (?:amount|value|contract))?(?: ?[).,;]| ?$| (?:for|over|with)\b)", re.IGNORECASE
)
_LIMIT_WORD = re.compile(rf"\b(?:{_LIMIT}|or less)\b", re.IGNORECASE)
_RATE_AFTER = re.compile(r" ?(?:/|per |an? )(?!year|annum|yr|fiscal)[a-z]| each\b", re.IGNORECASE)
# Contracts whose stated value is by their nature a limit on later orders.
_VEHICLE = re.compile(
    r"\b(?:id/?iq|indefinite[- ](?:delivery|quantity)|multiple[- ]award|bpa(?![- ]free)|blanket purchase"
    r"|gwac|matoc|macc|framework agreement|not[- ]to[- ]exceed (?:contract|agreement|basis))\b",
    re.IGNORECASE,
)
_ORDER = re.compile(r"\b(?:(?:task|delivery|call) order(?! contract)|bpa call|call[- ]off)\b", re.IGNORECASE)
_VALUE_IS_LIMIT = re.compile(
    rf"\b(?:amount|value|figure|price)(?: shown| stated| given)? is (?:an?|the)(?: \w+)? {_LIMIT}\b", re.IGNORECASE
)


@dataclass(frozen=True)
class StatedAmount:
    written: str
    usd: Decimal
    is_ceiling: bool
    is_rounded: bool
    start: int  # In the text with single spaces.
    end: int

    def stands_for(self, usd: Decimal) -> bool:
        return abs(self.usd - usd) < (usd * _ROUNDING if self.is_rounded else 1)


def find_amounts(text: str, on: date | None = None) -> list[StatedAmount]:
    """The sums that a text states with a currency, in order. A price by the hour or the piece is none."""
    text, found = " ".join(text[:_READ_CHARACTERS].split()), []
    for figure in _AMOUNT.finditer(text):
        money = parse_money(figure[0].replace("-", " "), on=on)
        if money and not _RATE_AFTER.match(text, figure.end()):
            before = text[max(0, figure.start() - _CONTEXT) : figure.start()]
            limited = _LIMIT_BEFORE.search(before) or _LIMIT_AFTER.match(text, figure.end())
            found.append(StatedAmount(figure[0], money.usd, bool(limited), bool(figure["scale"]), *figure.span()))
    return found


def is_ceiling(usd: Decimal, written: str, notice_type: str, words: str, on: date | None = None) -> bool:
    """Whether a limit is said of this very amount, or the contract is of a kind whose value is one."""
    if usd >= _SURELY_A_CEILING or _LIMIT_WORD.search(written):
        return True
    if any(one.is_ceiling and one.stands_for(usd) for one in find_amounts(words, on)):
        return True
    opening = f"{notice_type}. {words[:_OPENING]}"
    is_vehicle = _VEHICLE.search(opening) or "framework" in notice_type.lower()
    return bool(_VALUE_IS_LIMIT.search(opening) or (is_vehicle and not _ORDER.search(opening)))

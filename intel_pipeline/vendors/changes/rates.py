"""Reads the rates in a line of text: each an amount, with the period and the unit that it is charged by."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal

from intel_pipeline.vendors.changes.terms import MONEY, amount_of

UNLISTED = re.compile(
    r"(?:(?P<free>free(?: forever)?)|custom(?: pric\w+| quote)?|(?:contact|call|talk to) (?:us|sales|for)\b.{0,20}"
    r"|(?:get|request) (?:a quote|pricing)|(?:price )?on request|let['’]s talk)[.!]?",
    re.IGNORECASE,
)

_PERIODS = {"mo": "month", "mt": "month", "y": "year", "an": "year", "q": "quarter", "w": "week", "d": "day"}
_PERIODS |= {"h": "hour", "on": "once"}
_NOUN = r"months?|mo|mth|years?|yr|annum|quarter|qtr|week|wk|day|hour|hr"
_ADVERB = r"monthly|yearly|annual(?:ly)?|quarterly|weekly|daily|hourly|one[- ](?:time|off)|once"
_BILLED = r"billed|paid|charged|invoiced|payable"
_PER_PERIOD = re.compile(rf"(?:/ ?|\b(?:per|an?|each|every) )({_NOUN})\b(?! of| free)", re.IGNORECASE)
_PERIOD_ADVERB = re.compile(rf"\b({_ADVERB})\b", re.IGNORECASE)
_UNIT = re.compile(
    rf"(?:/ ?|\b(?:per|each) )(?!(?:{_NOUN})\b)(?:(?:active|named|additional|extra) )?((?:[\d,]+ )?[a-z]+)", re.I
)
# The words, straight after an amount, that say how it is charged.
TERMS = re.compile(
    rf"(?:[ ,(*]{{0,3}}(?:USD\b|(?:(?:{_BILLED}) )?(?:{_PER_PERIOD.pattern}|(?:{_ADVERB})\b)|{_UNIT.pattern})\)?)+",
    re.IGNORECASE,
)
_AMOUNT = re.compile(rf"{MONEY.pattern}|\b\d{{1,2}}(?:\.\d{{1,2}})?%(?= ?\+| per | of each |/)", re.IGNORECASE)
_SHORT_RANGE = re.compile(r"([$€£])([\d,.]{1,16}) ?[–-] ?(?=\d[\d,.]{0,15}(?:$|/| per | a ))")
_NO_CHARGE_BEFORE = re.compile(
    r"\b(?:sav(?:e[sd]?|ings?)|was|were|regularly|normally|instead of|down from|worth|valued at|win|raised|processe[sd]"
    r"|collected|recovered|discount|budgets?|revenues?)"
    r"(?: (?:you|us|a|an|of|up to|over|under|about|more than|nearly|extra))*:? $",
    re.IGNORECASE,
)
_NO_CHARGE_AFTER = re.compile(
    r" ?(?:in )?(?:off|saved|savings?|discount|gift|credits?|value|rebate|raised|processed|collected)\b(?! card fee)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;|·•]|[.!?,] |\b(?:or|and|plus)\b")
_SAME_UNITS = {"seat": "user", "license": "user", "licence": "user", "person": "user"}
_CURRENCIES = {"€": "EUR", "EUR": "EUR", "£": "GBP", "GBP": "GBP", "CA$": "CAD", "A$": "AUD", "%": "%"}
_DEAREST = 1_000_000  # Sums in millions are boasts.


@dataclass(frozen=True)
class Rate:
    amount: Decimal | None  # None where one must ask.
    currency: str = ""
    period: str = ""
    unit: str = ""
    written: str = field(default="", compare=False)  # The amount as the page gives it.
    lead: str = field(default="", compare=False)  # The words before it.

    def __str__(self) -> str:
        period = "once" if self.period == "once" else self.period and f"per {self.period}"
        return " ".join(filter(None, (self.written, self.unit and f"per {self.unit}", period)))

    def agrees_with(self, other: "Rate") -> bool:
        """Terms that one of the two leaves unsaid are no difference."""
        if (self.amount, self.currency) != (other.amount, other.currency):
            return False
        terms = {(rate.period, rate.unit) for rate in (self, other)}
        return not self.amount or len(terms) == 1 or ("", "") in terms

    def under(self, label: str) -> "Rate":
        """With the terms that it lacks taken from a label, such as its column's "Per user, monthly"."""
        if not self.amount:
            return self
        return replace(self, period=self.period or _period(label), unit=self.unit or _unit(label))


def rates_in(text: str) -> list[Rate]:
    """Discounts, former prices and boasts are left out."""
    if unlisted := UNLISTED.fullmatch(last := re.split(r": | [–—-] ", text)[-1]):
        return [Rate(Decimal(0) if unlisted["free"] else None, written=last, lead=text.removesuffix(last))]
    text = _SHORT_RANGE.sub(r"\1\2 to \1", text)
    rates, start = [], 0
    for money in _AMOUNT.finditer(text):
        terms = TERMS.match(text, money.end())
        lead, end = text[start : money.start()], (terms or money).end()
        amount = amount_of(money[0])
        if amount >= _DEAREST or _NO_CHARGE_BEFORE.search(lead) or _NO_CHARGE_AFTER.match(text, end):
            continue
        start = end
        currency = next((code for sign, code in _CURRENCIES.items() if sign in money[0].upper()), "USD")
        written = re.sub(r"(?<=[$€£]) (?=\d)", "", money[0])
        rate = Rate(amount, currency if amount else "", written=written, lead=lead).under(terms[0] if terms else "")
        rates.append(rate if rate.period else rate.under(_CLAUSE_END.split(lead)[-1]))
    return rates


def without_terms(label: str) -> str:
    return _UNIT.sub("", _PERIOD_ADVERB.sub("", _PER_PERIOD.sub("", label)))


def _period(words: str) -> str:
    """That of "$49 a month, billed annually" is the month."""
    found = _PER_PERIOD.search(words) or _PERIOD_ADVERB.search(words)
    return next(period for start, period in _PERIODS.items() if found[1].lower().startswith(start)) if found else ""


def _unit(words: str) -> str:
    unit = found[1].lower().removesuffix("s") if (found := _UNIT.search(words)) else ""
    return _SAME_UNITS.get(unit, unit)

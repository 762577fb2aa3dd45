"""Amounts as people write them, in US dollars."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING

from price_parser.parser import parse_number

if TYPE_CHECKING:
    from currency_converter import CurrencyConverter

LARGEST_USD = Decimal(10) ** 12
_CENT = Decimal("0.01")
_LONGEST_TEXT = 200
_SCALES = {"k": 3, "thousand": 3, "lakh": 5, "m": 6, "mm": 6, "mn": 6, "mil": 6, "million": 6, "crore": 7}
_SCALES |= {"b": 9, "bn": 9, "billion": 9}
_SYMBOLS = {"US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD", "S$": "SGD"}
_SYMBOLS |= {"HK$": "HKD", "R$": "BRL", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "Rs": "INR", "RM": "MYR"}
_CODES = "USD EUR GBP CAD AUD NZD SGD HKD JPY INR MYR CHF SEK NOK DKK PLN CZK HUF RON BGN HRK BAM KWD BRL MXN ZAR CNY"
_CURRENCY = re.compile(
    rf"(?<![A-Za-z])(?:{'|'.join([*map(re.escape, _SYMBOLS), *_CODES.split()])})(?![A-Za-z]{{2}})", re.IGNORECASE
)
_BAM_PER_EURO = Decimal("1.95583")  # Pegged, and absent from the European Central Bank's rates.
_FIGURE = re.compile(
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:\.\d+)?e\+?\d{1,2}|\d(?:[\d.,]*\d)?)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})s?\b)?",
    re.IGNORECASE,
)
_RANGE_WORD = re.compile(r"\s*(?:[-–—]|to|and)\s*", re.IGNORECASE)
_NOT_MONEY = re.compile(r"^\W*[-−(]\s*[$€£]?\s*\d[\d.,]*\)?$|\d\s*%|\d[/-]\d\d?[/-]\d")
_AMOUNT_WORDS = re.compile(
    r"\b(?:up|to|and|between|from|not|exceed|nte|approx\w*|about|est\w*|max\w*|min\w*|over|under|less|more|than"
    r"|total|budget|value|dollars?|euros?|pounds?|per|a|year|annual\w*|or|excl\w*|incl\w*|vat)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Money:
    """`usd` is the amount, or the low end of a range that runs to `max_usd`."""

    usd: Decimal
    max_usd: Decimal | None = None


def parse_money(text: str | None, currency: str | None = None, on: date | None = None) -> Money | None:
    """The amount at the exchange rate of `on`. None for nonsense: zero, negative, absurd, or no known currency."""
    written = " ".join((text or "").split())
    if len(written) > _LONGEST_TEXT or _NOT_MONEY.search(written):
        return None
    named = _CURRENCY.search(written)
    bare = re.sub("[$]", "", _CURRENCY.sub(" ", written))
    if not named and "$" not in written and re.search(r"[^\W\d_]", _AMOUNT_WORDS.sub("", _FIGURE.sub("", bare))):
        return None  # "See section 4" holds a number, but no amount.
    code = _currency_code(named[0] if named else currency)
    amounts = [_to_usd(figure, code, on) for figure in _figures(bare)]
    usable = sorted({amount for amount in amounts if amount and amount < LARGEST_USD})
    return Money(*usable) if usable else None


def _currency_code(currency: str | None) -> str:
    written = (currency or "").strip().upper()
    symbols = {symbol.upper(): code for symbol, code in _SYMBOLS.items()}
    return "USD" if written in ("", "$") else symbols.get(written, written)


def _figures(text: str) -> list[Decimal]:
    found = list(_FIGURE.finditer(text))[:2]
    if len(found) < 2 or not _RANGE_WORD.fullmatch(text[found[0].end() : found[1].start()]):
        return [_value(figure["digits"], figure["scale"]) for figure in found[:1]]
    low, high = (_value(figure["digits"], figure["scale"]) for figure in found)
    # In "1-2 million" the scale belongs to both ends.
    scaled_low = _value(found[0]["digits"], found[0]["scale"] or found[1]["scale"])
    return [scaled_low if scaled_low <= high else low, high]


def _value(digits: str, scale: str | None) -> Decimal:
    if "e" in digits.lower():
        number = Decimal(digits)
    else:
        point = "." if scale or re.fullmatch(r"(?:\d{4,}|0)\.\d+|.*,\d{3}\.\d+", digits) else None
        if re.fullmatch(r"\d+,\d\d?", digits):
            point = ","
        number = parse_number(re.sub("[ '’]", "", digits), decimal_separator=point) or Decimal(0)
    return number * 10 ** _SCALES.get((scale or "").lower(), 0)


def _to_usd(amount: Decimal, code: str, on: date | None) -> Decimal | None:
    if amount >= LARGEST_USD * 1000:
        return None
    if code == "BAM":
        amount, code = amount / _BAM_PER_EURO, "EUR"
    if code != "USD":
        if code not in _rates().currencies:
            return None
        amount = _rates().convert(amount, code, "USD", date=on)
    return amount.quantize(_CENT)


@cache
def _rates() -> "CurrencyConverter":
    from currency_converter import CurrencyConverter

    return CurrencyConverter(
        decimal=True,
        fallback_on_wrong_date=True,
        fallback_on_missing_rate=True,
        fallback_on_missing_rate_method="last_known",
    )

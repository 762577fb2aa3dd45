"""A figure, a range or a bound that fills a cell: "$50,000", "25k-150k", "under 1m", "100k+"."""

import re
import unicodedata
from decimal import Decimal

from intel_pipeline.extraction.money import parse_money

Span = tuple[Decimal | None, Decimal | None]

_LONGEST_TEXT = 100
_DIGITS = r"\d{1,3}(?:[ ,.'’]\d{3})+(?:[.,]\d\d?)?|\d+(?:[.,]\d+)?(?:e\+?\d\d?)?"
_FIGURE = rf"((?:us\$|usd ?|\$ ?)?(?:{_DIGITS})(?: ?(?:k|mm?|mil|thousand|million))?(?: ?(?:usd|\$|dollars))?)"
_UNITS = re.compile(r"(?:(?:/ ?|\bper |\ba )(?:year|yr|annum)|\b(?:annually|arr|acv|people|residents))\b")
_ONE = re.compile(rf"(?:~ ?|about |around |approx\.? )?{_FIGURE}")
_RANGE = re.compile(rf"(?:from |between )?{_FIGURE} ?(?:[-–—−]|to|and|\.\.) ?{_FIGURE}(\+?)")
_AT_MOST = re.compile(rf"(?:<=?|≤|up to|under|below|less than|at most|max\.?) ?{_FIGURE}|{_FIGURE} or less")
_AT_LEAST = re.compile(
    rf"(?:>=?|≥|from|over|above|more than|at least|min\.?) ?{_FIGURE}|{_FIGURE} ?(?:\+|and up|or more)"
)


def read_span(text: str) -> Span | None:
    """The low and the high end, where None is open. None if any of the text is not understood."""
    if len(text) > _LONGEST_TEXT:
        return None
    written = " ".join(_UNITS.sub("", unicodedata.normalize("NFKC", text).casefold()).split())
    try:
        if found := _ONE.fullmatch(written):
            return _value(found[1]), _value(found[1])
        if found := _AT_MOST.fullmatch(written):
            return None, _value(found[1] or found[2])
        if found := _AT_LEAST.fullmatch(written):
            return _value(found[1] or found[2]), None
        if found := _RANGE.fullmatch(written):
            low, high = _value(found[1]), _value(found[2])
            if low and (high is None or low > high):
                return None
            # Read together, so that the "k" of "25-150k" reaches both ends.
            return low and _value(f"{found[1]}-{found[2]}"), None if found[3] else high
    except OverflowError:
        return None
    return None


def _value(figure: str) -> Decimal | None:
    """None for zero."""
    if money := parse_money(re.sub(r"usd|us\$|dollars", "", figure)):
        return money.usd
    if re.search("[1-9]", figure):
        raise OverflowError(figure)
    return None

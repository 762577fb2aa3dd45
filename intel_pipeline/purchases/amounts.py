"""What an agenda item commits in all: for an amendment the increase, and never one fund's share."""

import re
from dataclasses import replace
from decimal import Decimal

from intel_pipeline.extraction.money_in_text import StatedAmount, find_amounts
from intel_pipeline.purchases.said import Said, after, before, said

_CLOSING_TOTAL = re.compile(r"\( ?(\$ ?[\d,.]{1,22}) ?\)\W{0,3}$")
_FILLER = r"(?:[^$;]{0,70})$"
_INCREASE = re.compile(
    r"(?i)\b(?:(?:increas|rais|augment)\w+\b.{0,140}\bby\b[^$]{0,45}"
    r"|(?:increase|addition) (?:of|in the amount of)[^$]{0,40}"
    r"|additional(?: (?:amount|funds?|funding|compensation|cost|expenditures?|sum|spending|authority)\b[^$]{0,40})? ?"
    r"|add(?:ing|s)?(?: (?:funds|funding|capacity)\b[^$]{0,30})? ?)$"
)
_INCREASE_AFTER = re.compile(r"(?i)\)? (?:in additional|increase|additional)\b")
_FROM, _TO = re.compile(r"(?i)\b(?:increas|rais)\w+\b[^$]*\bfrom\b[^$]{0,30}$"), re.compile(r"(?i),? to\b[^$]{0,50}")
_TOTAL = re.compile(rf"(?i)\b(?:total(?:l?ing)?|aggregate|combined|cumulative|overall)\b{_FILLER}")
_NEW_TOTAL = re.compile(
    rf"(?i)\b(?:(?:new|revised|amended|adjusted) (?:\S+ ){{0,3}}(?:total|amount|value|aggregate|maximum)"
    rf"|bringing)\b{_FILLER}"
)
_YEARLY = re.compile(r"(?i)\b(?:annual(?:ly)?|yearly|per year|first year|year (?:one|1))\b[^$,]{0,35}$")
_YEARLY_AFTER = re.compile(r"(?i)\)? ?(?:annually|per (?:fiscal |contract )?(?:year|annum)|a year|each year|/ ?y)")
_ASIDE = re.compile(
    r"(?i)\b(?:(?:original|previous|prior|current|existing)(?:ly)? (?:\S+ ){0,2}(?:amount|value|total|cost|approved)"
    r"[^$]{0,30}|(?:was|were) [^$]{0,90}|(?:more|less|greater) than (?<!no more than )(?<!not more than )|in excess of "
    r"|(?:over|under|above|below|exceeds|exceeding(?<!not exceeding)) "
    r"|(?:penalt|fine[sd]?\b|sav(?:e|ing)|revenue|threshold"
    r"|contingency|match\b)[^$]{0,35})$"
)
_FISCAL_YEAR_AFTER = re.compile(r"(?i) (?:for|in) (?:fy|fiscal year|year) ?\d")
_LISTED_PURCHASE = re.compile(
    r"(?im)^(?:(?:\d{1,2}|[a-z])[.)]|[^\w\s$(]) ?.{0,120}\b(?:agreement|contract|order|subscription) (?:with|to)\b.*"
)
_AMENDS = re.compile(r"(?i)\b(?:amend|change order|modif|addend|supplement)")
_NO_MONEY = re.compile(
    r"(?i)\bno (?:additional|new|further) (?:fund(?:s|ing)|costs?|money|compensation)\b"
    r"|\bno[- ]cost (?:time )?(?:extension|amendment)"
    r"|\b(?:no|without(?: an?y?)?) (?:change|increase) (?:in|to) (?:the )?(?:\S+ ){0,3}(?:amount|value|cost"
    r"|compensation)"
)


def agenda_amount(words: str) -> Said | None:
    """A `StatedAmount`: the total in brackets that ends the title, else an increase, a total, or the first sum."""
    stated = find_amounts(words.replace("\n", "¶"))  # Of the same length, so places hold.
    if not stated:
        return None
    title = words.partition("\n")[0]
    if closing := _CLOSING_TOTAL.search(title):  # "($0.00)" says that nothing is spent.
        chosen = next((one for one in stated if one.start == closing.start(1)), None)
    else:
        chosen = _increase(words, stated) or _sum_of_parts(words, stated) or _whole(words, stated)
    if chosen is None:
        return None
    is_ceiling = chosen.is_ceiling or any(one.is_ceiling and one.stands_for(chosen.usd) for one in stated)
    return said(replace(chosen, is_ceiling=is_ceiling), words, chosen.start, chosen.end)


def _increase(words: str, stated: list[StatedAmount]) -> StatedAmount | None:
    for one, following in zip(stated, [*stated[1:], None], strict=True):
        lead = before(words, one.start)
        if _ASIDE.search(lead) and not _FROM.search(lead):
            continue
        if _INCREASE.search(lead) or _INCREASE_AFTER.match(words, one.end):
            is_an_extra = one is not stated[0] and re.search(r"(?i)contingenc|option", lead + after(words, one.end, 18))
            if not is_an_extra:
                return one
        is_raised = following and _FROM.search(lead) and _TO.fullmatch(words, one.end, following.start)
        if following and is_raised and following.usd > one.usd:
            written = words[one.start : following.end]
            return replace(one, usd=following.usd - one.usd, written=written, end=following.end)
    return None


def _sum_of_parts(words: str, stated: list[StatedAmount]) -> StatedAmount | None:
    """Of listed purchases, or of fiscal years, where no sum stands for them all."""
    parts = [one for one in stated if _FISCAL_YEAR_AFTER.match(words, one.end)]
    if len(parts) < 2:
        lines = (range(*line.span()) for line in _LISTED_PURCHASE.finditer(words))
        wholes = (_whole(words, [one for one in stated if one.start in line]) for line in lines)
        parts = list({one.usd: one for one in wholes if one}.values())
    total = sum((one.usd for one in parts), Decimal())
    if len(parts) < 2 or any(one.usd >= total for one in stated):
        return None
    return replace(parts[0], usd=total, written=" + ".join(one.written for one in parts), end=parts[-1].end)


def _whole(words: str, stated: list[StatedAmount]) -> StatedAmount | None:
    leads = {one: before(words, one.start) for one in stated}
    own = [one for one in stated if not _NEW_TOTAL.search(leads[one])]
    own = [one for one in own if _TOTAL.search(leads[one][-40:]) or not _ASIDE.search(leads[one])]
    if not own:
        return None
    first = own[0]
    if _NO_MONEY.search(words, 0, first.end + 200) and first.start > words.find("\n"):
        return None
    if _AMENDS.search(leads[first]) and not _is_yearly(words, first) and "contingenc" not in words.lower():
        return first  # A total that follows is the whole contract's.
    for one in own:
        if _TOTAL.search(leads[one]) and not _is_yearly(words, one) and one.usd >= first.usd:
            return one
    return first


def _is_yearly(words: str, one: StatedAmount) -> bool:
    return bool(_YEARLY.search(before(words, one.start)) or _YEARLY_AFTER.match(words, one.end))

"""Reads a page's price list: which plan has which rates, in cards, tables, lists or prose."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from intel_pipeline.vendors.changes.rates import TERMS, UNLISTED, Rate, rates_in, without_terms
from intel_pipeline.vendors.changes.snapshot import Statement
from intel_pipeline.vendors.changes.terms import MONEY

PriceList = dict[str, list[Rate]]

_PRICING = re.compile(r"\b(?:pric(?:e|es|ing)|plans|subscriptions?|editions|tiers)\b", re.IGNORECASE)
_CHARGE = re.compile(r"\b(?:costs?|priced?|fees?|start(?:s|ing) (?:at|from))\b", re.IGNORECASE)
_NOTE = re.compile(r"\b(?:all (?:prices|plans|fees)|prices (?:are|shown))\b", re.IGNORECASE)
_NO_PLAN = re.compile(
    r"\b(?:the|our|plans?|tier|package|edition|pric(?:e|es|ed|ing)|costs?|is|are|at|from|for|only|just|now|or|and|to"
    r"|start(?:s|ing)|billed|pay|most popular|popular|recommended|best value|save \S+)\b|[^\w\s+&]",
    re.IGNORECASE,
)
_LABEL_END = re.compile(r"(?::| [–—-]) ")
_SPLIT_AMOUNT = re.compile(r"[$€£]\n\d|\bUSD\n\d|\d\n(?:[$€£]|USD|EUR|GBP|\.\d\d)$")
_LONGEST_NAME_WORDS = 5
_LONGEST_LINE_WORDS = 10
_REACH = 25  # Statements between a price and its plan's name.
_UNNAMED = "Price"


def price_list(page: Sequence[Statement], kind: str) -> PriceList:
    lines = _joined(page)
    note = next((line.text for line in lines if _NOTE.search(line.text) and not MONEY.search(line.text)), "")
    plans: PriceList = defaultdict(list)
    for place, line in enumerate(lines):
        for rate in rates_in(line.text):
            title = _title(lines, place)
            for label in line.cell_labels:
                rate = rate if MONEY.search(label) else rate.under(label)
            if _is_price(rate, line, title, kind):
                plans[_plan(rate, line, title)].append(rate if rate.period else rate.under(note))
    # Beside a price, "Contact sales" is a button.
    return {
        plan: list(dict.fromkeys([rate for rate in rates if rate.amount] or rates)) for plan, rates in plans.items()
    }


def _joined(page: Sequence[Statement]) -> list[Statement]:
    """A price that is set in several boxes, such as "$", "499" and "/month", as one statement."""
    lines: list[Statement] = []
    for statement in page:
        if lines and _continues(lines[-1], statement):
            text = re.sub(r"(?<=\d) (?=\.\d\d)", "", f"{lines[-1].text} {statement.text}")
            lines[-1] = replace(lines[-1], text=text)
        elif not statement.is_product_link:
            lines.append(statement)
    return lines


def _continues(line: Statement, following: Statement) -> bool:
    if _SPLIT_AMOUNT.search(f"{line.text}\n{following.text}"):
        return True
    terms = TERMS.match(following.text)
    if not terms or not MONEY.search(line.text):
        return False
    # "Monthly" may be the next plan's name, and "Monthly reports" is a feature.
    is_adverb = not re.match(r"(?i)[/(]|(?:per|an?|each|every|billed|paid|USD)\b", following.text)
    in_same_card = _depth_shared(line, following) >= len(following.boxes) - 1 and not following.is_title
    return not is_adverb or (terms.end() == len(following.text) and in_same_card)


def _is_price(rate: Rate, line: Statement, title: Statement | None, kind: str) -> bool:
    in_pricing = kind == "pricing" or any(map(_PRICING.search, line.headings))
    is_short = len(line.text.split()) <= _LONGEST_LINE_WORDS
    if line.is_aside:
        # A plan's card may be styled as a promotion. A banner is a sentence, with no plan's title in its box.
        in_card = title is not None and title.is_title and _depth_shared(line, title) >= len(line.boxes) - 2
        return in_pricing and is_short and not rate.lead and bool(title and in_card and _name(title.text))
    if not rate.amount and not MONEY.search(line.text):
        return in_pricing or title is not None
    return bool(rate.period or rate.unit or _CHARGE.search(rate.lead) or (in_pricing and is_short))


def _plan(rate: Rate, line: Statement, title: Statement | None) -> str:
    in_table = " ".join(filter(None, map(_name, line.cell_labels)))
    in_line = _name(_LABEL_END.split(rate.lead.lstrip(",;. "))[0])
    in_line = in_line if in_line[:1].isupper() else ""
    if in_table or (in_line and (_LABEL_END.search(rate.lead) or title is None or not title.is_title)):
        return in_table or in_line
    return (title and _name(title.text)) or in_line or _UNNAMED


def _title(lines: Sequence[Statement], place: int) -> Statement | None:
    """The name in the smallest box around a price: a heading if there is one, and above the price before below it."""
    line = lines[place]
    near = range(max(0, place - _REACH), min(len(lines), place + _REACH))
    names = [other for other in near if other != place and _can_name_a_plan(lines[other], line)]

    def closeness(other: int) -> tuple[int, bool, bool, int]:
        return _depth_shared(line, lines[other]), other < place, lines[other].is_title, -abs(other - place)

    headings = [other for other in names if lines[other].is_title and _heads(lines, other, place)]
    best = max(headings or names, key=closeness, default=None)
    return None if best is None else lines[best]


def _heads(lines: Sequence[Statement], heading: int, place: int) -> bool:
    """Whether the box that a heading shares with a price holds no price of another card."""
    depth = _depth_shared(lines[heading], lines[place])
    near = lines[max(0, place - _REACH) : place + _REACH]
    inside = [line for line in near if MONEY.search(line.text) and _depth_shared(line, lines[place]) >= depth]
    is_alone = all(_depth_shared(line, lines[place]) >= len(lines[place].boxes) - 1 for line in inside)
    return is_alone and (heading < place or len(inside) <= 1)


def _can_name_a_plan(other: Statement, line: Statement) -> bool:
    if not other.boxes or (other.is_aside and not line.is_aside):  # A logo has no box.
        return False
    is_feature = other.is_name and _depth_shared(other, line) < len(other.boxes)
    is_label = other.is_title or not (is_feature or UNLISTED.fullmatch(other.text) or other.text[-1] in ".!?")
    return is_label and other.text[0].isupper() and bool(_name(other.text))


def _name(text: str) -> str:
    """What is left of a label without the words that any price has."""
    words = _NO_PLAN.sub(" ", without_terms(text)).split()
    return "" if MONEY.search(text) or len(words) > _LONGEST_NAME_WORDS else " ".join(words)


def _depth_shared(one: Statement, other: Statement) -> int:
    return len(set(one.boxes) & set(other.boxes))

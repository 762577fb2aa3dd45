"""When a contract starts and ends, and its base term without the options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from intel_pipeline.extraction.dates_in_text import FoundDate, find_dates
from intel_pipeline.purchases.said import Said, after, before, said

LONGEST_MONTHS = 360
_RATIFIED_WITHIN = timedelta(days=45)
_SAME_END = timedelta(days=62)
_UNITS = "one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_VALUES = {word: value for value, word in enumerate([*_UNITS, *_TEENS], 1)} | _TENS | {"an": 1}
_COUNT = (
    rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_UNITS)}))?|{'|'.join(_TEENS + _UNITS)}|(?<![\d.,/])[1-9]\d{{0,2}})"
)
_OF_A_PURCHASE = re.compile(
    r"(?i)contract|agreement|purchas|subscription|licen[sc]|\bleas[ei]|\border|\bterm\b|renew|award|\$"
)
_LENGTH = re.compile(
    rf"(?i)\b(?P<count>{_COUNT}|an(?= additional))\)?(?: ?\(\d+\))?(?: (?:additional|more|consecutive|calendar|full))?"
    rf"[- ]{{1,2}}(?P<unit>year|yr|month)s?\b"
    rf"(?:(?:,|,? and) (?P<months>{_COUNT})(?: \(\d+\))?[- ]months?\b)?"
)
_TERM_BEFORE = re.compile(
    r"(?i)\b(?:(?:term|period|duration|length)\b[^,$]{0,45}\b(?:of|is|be|for)|term:|period|term|for|over"
    r"|(?:exten[ds]|renew)\w* [^,$]{0,60}\bby)(?: (?:an?|the|up to|additional|initial|another|approximately"
    r"|not to exceed))* \(?$"
)
_TERM_AFTER = re.compile(
    r"(?i)\)?,? (?:[\w-]+,? ){0,4}?(?:term|period|contract|agreement|subscription|licen[sc]e|lease|extension|renewal"
    r"|purchase order)s?\b"
)
_OPTION = re.compile(r"(?i)\b(?:option(?:s|al)?|renewable|may (?:be )?(?:renew|exten)\w+|provisions? for|possible)\b")
_EXERCISED = re.compile(
    r"(?i)\bexercis|\bno options?\b|option to purchase|\brepresents\b|\b(?:initial|base) (?:\w+ ){0,3}\(?$"
)
_OPTION_AFTER = re.compile(r"(?i),? (?:(?:renewal|extension) )?(?:option(?:s|al)?|renewals|extensions|terms|periods)\b")
_ONE_OF_MANY = re.compile(
    rf"(?i)(?:\b{_COUNT}\)?,?(?: (?:additional|consecutive|successive|optional))* |\beach (?:\w+ ){{0,3}}"
    r"|\b(?:(?:second|third|fourth|fifth|final|last|\d\w\w) year|year \w+(?: \(\d\))?) of (?:\w+ ){1,2}"
    r"|\b(?:past|last|after|every|within|first) )\(?$"
)
_HISTORY = re.compile(
    r"(?i)\b(?:original(?:ly)?|previous(?:ly)?|was|were|(?:has|have|having) been|authorized the|approved an?"
    r"|advertised|published"
    r"|compliance|certifi(?:cation|cate)|vendor (?:number|#)|insurance|warranty|incurred)\b"
)
_THIS_ITEM = re.compile(r"(?i)\b(?:exten[ds]\w*|new (?:end|expiration|term)|revised)\b")
_ON = r"(?: (?:on|of|is|be|date|or about|or after|approximately|no (?:earlier|later) than|and including|to))*[:,]? ?$"
_RUNS_TO = re.compile(rf"(?i)\b(?:through|thru|until|end(?:s|ing)?|terminat\w+|conclud\w+){_ON}")
_EXPIRES = re.compile(rf"(?i)\b(?:expir\w+|exp\.){_ON}")
_EXTENDED_TO = re.compile(r"(?i)\b(?:exten[ds]\w*|term|renew\w*|expiration|end date)\b.* to $")
_RANGE = re.compile(r"(?i),? ?(?:to|through|thru|until|and|[-–—]|(?:and )?(?:end|expir|terminat)\w+(?: on)?) ?")
_STARTS = re.compile(rf"(?i)\b(?:begin\w*|commenc\w+|start\w*|effective|entered(?: into)?|from|retroactive){_ON}")
_RUNNING_OUT = re.compile(r"(?i)\b(?:current|existing|set to|due to|schedules?|state term|cooperative)\b")
_OF_PAST_WORK = re.compile(r"(?i)\b(?:rendered|performed|received|provided|invoices?|expenses|costs) (?:\w+ ){0,4}$")
_LISTED_PART = re.compile(r"\n(?=(?:\d{1,2}|[A-Za-z])[.)] |[^\w\s$(\"“] )")


@dataclass(frozen=True)
class Term:
    start: Said | None = None
    months: Said | None = None
    end: Said | None = None
    is_end_written: bool = False  # Else it is counted from the months.
    is_one_of_several: bool = False  # The item lists agreements that end apart, so it has no one term.


def read_term(words: str, day: date | None) -> Term:
    """`day` is the meeting's. The end is the stated one, else the stated start or that day plus the base term."""
    if not _OF_A_PURCHASE.search(words):
        return Term()
    terms = (_one_term(part, day) for part in _LISTED_PART.split(words)[1:] if _OF_A_PURCHASE.search(part))
    ends = [term.end.value for term in terms if term.end]
    if ends and max(ends) - min(ends) > _SAME_END:
        return Term(is_one_of_several=True)
    return _one_term(words, day)


def _one_term(words: str, day: date | None) -> Term:
    dates = [one for one in find_dates(words) if day is None or abs(one.day.year - day.year) <= LONGEST_MONTHS / 12]
    months = next(_lengths(words), None)
    ends = [one for one in _ends(words, dates) if day is None or one[1].day > day - _RATIFIED_WITHIN]
    for opened, closed in ends:
        if opened and day and _bounds_past_work(words, opened, closed, months, day):
            continue
        if opened or not _EXPIRES.search(lead := before(words, closed.start)) or _is_own_expiry(lead, months):
            start = _dated(words, opened) if opened else _start(words, dates, closed.day)
            end = _dated(words, closed)
            if start and not months and (length := months_between(start.value, closed.day)):
                months = Said(length, end.passage)
            return Term(start, months, end, True)
    start = _start(words, dates, date.max)
    first_day = start.value if start else day
    if months is None or first_day is None:
        return Term(start, months)
    return Term(start, months, Said(first_day + relativedelta(months=months.value), months.passage))


def months_between(start: date, end: date) -> int | None:
    """To the nearest month. None where that is no contract's term."""
    months = round((end - start).days * 12 / 365.25)
    return months if 0 < months <= LONGEST_MONTHS else None


def months_in(words: str) -> int | None:
    """Of the first length of time in these words."""
    found = _LENGTH.search(words)
    return _months(found) if found else None


def _months(found: re.Match[str]) -> int | None:
    months = _number(found["count"]) * (1 if found["unit"].lower() == "month" else 12) + _number(found["months"] or "0")
    return months if months <= LONGEST_MONTHS else None


def _number(written: str) -> int:
    return sum(_VALUES.get(word) or int(word) for word in re.split("[- ]", written.casefold()))


def _lengths(words: str) -> Iterator[Said]:
    for found in _LENGTH.finditer(words):
        lead, rest = before(words, found.start()), after(words, found.end(), 80)
        is_option = (_OPTION.search(lead) or _OPTION_AFTER.match(rest)) and not _EXERCISED.search(lead)
        if is_option or _ONE_OF_MANY.search(lead) or _is_history(lead):
            continue
        if (_TERM_BEFORE.search(lead) or _TERM_AFTER.match(rest)) and (months := _months(found)):
            yield said(months, words, *found.span())


def _ends(words: str, dates: list[FoundDate]) -> Iterator[tuple[FoundDate | None, FoundDate]]:
    """Each date that closes a period, with the one that opens it."""
    for earlier, one in zip([None, *dates], dates, strict=False):
        lead = before(words, one.start)
        is_range = earlier and earlier.day < one.day and _RANGE.fullmatch(words, earlier.end, one.start)
        if is_range and is_range[0].strip(", ").lower() == "and" and "between" not in lead.lower():
            continue
        is_option = _OPTION.search(lead[-90:]) and not _EXERCISED.search(lead) and not is_range
        if is_option or _is_history(lead):
            continue
        if is_range:
            yield earlier, one
        elif _RUNS_TO.search(lead) or _EXPIRES.search(lead) or _EXTENDED_TO.search(lead):
            yield None, one


def _bounds_past_work(words: str, opened: FoundDate, closed: FoundDate, months: Said | None, day: date) -> bool:
    """A period that is all but over at the meeting, and is one of payments or shorter than the stated term."""
    if closed.day > day + _RATIFIED_WITHIN:
        return False
    is_shorter = months is not None and opened.day + relativedelta(months=months.value) - closed.day > _SAME_END
    return is_shorter or bool(_OF_PAST_WORK.search(before(words, opened.start)))


def _is_own_expiry(lead: str, months: Said | None) -> bool:
    """An expiry may be that of the contract being replaced, or of the schedule that is bought from."""
    if re.search(r"(?i)\b(?:new|revised|exten[ds]\w*|and) (?:\w+ ){0,3}expir", lead):
        return True
    follows_the_term = re.search(
        r"(?i)\b(?:year|month)s?(?: \w+){0,2},? (?:expiring|(?:to|which|that) expires?)\b", lead
    )
    return (months is None or bool(follows_the_term)) and not _RUNNING_OUT.search(lead)


def _is_history(lead: str) -> bool:
    past = [*_HISTORY.finditer(lead)]
    return bool(past) and not _THIS_ITEM.search(lead, past[-1].end())


def _start(words: str, dates: list[FoundDate], end: date) -> Said | None:
    for one in dates:
        lead = before(words, one.start)
        if one.day < end and _STARTS.search(lead) and not _is_history(lead) and not lead.lower().endswith("ed from "):
            return _dated(words, one)
    return None


def _dated(words: str, found: FoundDate) -> Said:
    return said(found.day, words, found.start, found.end)

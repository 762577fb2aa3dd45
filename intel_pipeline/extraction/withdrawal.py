"""How clerks say that a meeting is off, or that an item is withdrawn: in a status, in a remark, or by striking it."""

import re
from datetime import date

from bs4 import BeautifulSoup, Tag

from intel_pipeline.extraction.text import to_line

_OFF_STATUS = re.compile(r"(?i)cancel|defer|postpon|reschedul|supersed|no quorum")
_OFF_REMARK = re.compile(
    r"(?i)\bcancell?ed\b|\bpostponed\b(?! from)|notice of (?:meeting )?cancell?ation|cancell?ation(?: notice|\W*$)"
    r"|meeting cancell?ation|^\W*cancell?ation of\b.*\bmeeting|\b(?:deferred|rescheduled)(?: (?:to|for|until)\b|\W*$)"
    r"|^\W*(?:deferred|rescheduled) ?[-–:*)]|^\W*no meeting\b"
)
# After one of these, the remark is about a part of the meeting, another meeting, or what might happen.
_OF_SOMETHING_ELSE = re.compile(
    r"(?i)\b(?:items?|if|unless|(?:may|might|could) be|not (?:been )?(?:cancel|postpon)\w+|previously|originally"
    r"|in (?:lieu|place) of|replaces?|make-?up|which|that"
    r"|(?:closed|executive) session|public comment|broadcast|livestream)\b"
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_DAY = re.compile(rf"(?i)\b(?:({'|'.join(_MONTHS)})[a-z]{{0,6}}\.? |(\d\d?)/)(\d\d?)(?!\d)")
_NOT_ONE_MEETINGS_DAY = re.compile(
    r"(?i)\b(?:posted|updated?|revised|amended|as of|through|thru|week of)\b|\d ?[-–:&]|\d and\b"
)
_ENDED = r"withdrawn?|cancell?ed|stricken|struck|deleted|dropped|superseded|rescinded|removed|pulled"
_PUT_OFF = r"defer(?:red)?|postponed?|tabled|continued?"
_LOST = r"fail(?:ed|s)?|denied|deny|rejected|defeated|disapproved|vetoed|died|end of session|not (?:adopted|approved)"
_GOES_ON = re.compile(
    r"(?i)^\W*(?:approved|adopted|passed|enacted)\b|from (?:the )?(?:consent|table)|separate|for discussion"
    r"|(?:continued|deferred|postponed) from|overrid"
)
_ENDED_OUTCOME = re.compile(rf"(?i)\b(?:{_ENDED}|{_LOST})\b")
_PUT_OFF_OUTCOME = re.compile(rf"(?i)\b(?:{_PUT_OFF})\b")
_MARK = rf"(?:{_ENDED}|deferred|postponed|tabled|continued(?= (?:to|until)\b)|(?-i:DROP))"
_SUBJECT = r"(?:(?:this )?(?:agenda )?item(?: no\.)?(?: [\d.]+\w?)? (?:(?:has been|was|is|will be|to be) )?)"
# What follows a mark, and not the first word of a name such as "Deferred Compensation".
_ENDING = (
    r"(?=\s*(?:$|[:*)\].,]|[-–—](?:\s|$))|\s+(?:by|per|at the request|until|indefinitely"
    r"|from (?:the |this )?(?:agenda|consideration))\b"
    r"|\s+to (?:be |a (?:date|future|later)|(?:the )?(?:next|\d|[a-z]+\.? \d)))"
)
_MARKED = re.compile(
    rf"(?i)(?:^|[(\[*]|\s[-–—]+\s|[.:]\s)\s?(?:{_SUBJECT}?{_MARK}{_ENDING}|request to (?:withdraw|continue) ?[(*])"
)
_SHOUTED = re.compile(
    r"^\W*(?:WITHDRAWN|CANCELL?ED|POSTPONED|PULLED|REMOVED|DEFERRED|TABLED|STRICKEN) [A-Z][a-z]"
    r"|[a-z\d.)] (?:WITHDRAWN|CANCELL?ED|POSTPONED|PULLED|REMOVED|DEFERRED|TABLED|STRICKEN|DROP)" + f"(?i:{_ENDING})"
)
_SAID_OF_THE_ITEM = re.compile(rf"(?i)(?:^|[.*(]\s?)(?:{_SUBJECT}{_MARK}){_ENDING}|^\W*{_MARK}{_ENDING}")
_MAY_BE_STRUCK = re.compile(r"(?i)<(?:s|del|strike)[\s>]|line-through")
_STRUCK = "s, del, strike, [style*='line-through' i]"


def meeting_is_off(status: object, *remarks: object, day: date | None = None) -> bool:
    """`remarks` are the meeting's name and comments. One that moves the meeting to `day` itself calls nothing off."""
    own_day = (
        day and rf"(?i)\b(?:to|for|until) (?:\w+,? )?(?:{day:%b}\w*\.? 0?{day.day}|0?{day.month}/0?{day.day})(?!\d)"
    )
    texts = [to_line(str(remark or "")[:2000]) for remark in remarks]
    if own_day and any(re.search(own_day, text) for text in texts):
        return "cancel" in str(status).lower()
    sentences = (sentence for text in texts for sentence in re.split(r"(?<=\w{5})[.;] ", text))
    return bool(_OFF_STATUS.search(str(status or ""))) or any(
        (found := _OFF_REMARK.search(sentence)) and not _is_of_something_else(sentence[: found.end()], day)
        for sentence in sentences
    )


def _is_of_something_else(remark: str, day: date | None) -> bool:
    """One that names a single day, which is not the meeting's, is about another meeting."""
    days = [
        (_MONTHS.index(name.lower()) + 1 if name else int(month), int(number))
        for name, month, number in _DAY.findall(remark)
    ]
    if day and len(days) == 1 and days[0] != (day.month, day.day) and not _NOT_ONE_MEETINGS_DAY.search(remark):
        return True
    return bool(_OF_SOMETHING_ELSE.search(remark))


def ends_matter(outcome: str) -> bool:
    """Whether a status or a council's action says that the matter was withdrawn or lost, and not just put off."""
    return bool(_ENDED_OUTCOME.search(outcome)) and not _GOES_ON.search(outcome)


def item_is_withdrawn(title: str, text: str = "", outcome: str = "") -> bool:
    """By the council's action, else by a clerk's mark in the title, or at the start or end of the text."""
    outcome = outcome[:200]
    if _GOES_ON.match(outcome):
        return False
    if ends_matter(outcome) or (_PUT_OFF_OUTCOME.search(outcome) and not _GOES_ON.search(outcome)):
        return True
    title, opening, close = (" ".join(part.split()) for part in (title[:1000], text[:200], text[-200:]))
    return bool(_MARKED.search(title) or _SAID_OF_THE_ITEM.search(opening)) or any(
        _SHOUTED.search(part) for part in (title, f". {close}")
    )


def is_struck_out(whole: str, left: str) -> bool:
    """Whether striking, which left `left` of `whole`, took the item away, and did not just reword it."""
    words = re.findall(r"[^\W\d]{3,}", left)
    if left == whole or not words:
        return left != whole
    return len(left) < len(whole) / 2 and (left.isupper() or item_is_withdrawn(" ".join(words)))


def struck_parts(page: Tag) -> list[Tag]:
    return list(page.select(_STRUCK))


def without_struck(markup: str) -> str:
    if not _MAY_BE_STRUCK.search(markup):
        return markup
    page = BeautifulSoup(markup, "lxml")
    for part in struck_parts(page):
        part.extract()
    return str(page)


def read_title(markup: str) -> tuple[str, bool]:
    """A title's words, and whether it is struck out. Where only some are, those are left out."""
    left = to_line(without_struck(markup))
    if not _MAY_BE_STRUCK.search(markup):
        return left, False
    whole = to_line(f"<p>{markup}</p>")
    return (whole, True) if is_struck_out(whole, left) else (left, False)

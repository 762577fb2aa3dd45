"""The words that tell a title from a label, an address or a button. Structure decides; these tip the balance."""

import re
from functools import lru_cache

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.junk import is_bare_reference


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


PROCUREMENT = _any_of(
    r"\b(bids?|tenders?|rf[pqix]s?|ifb|itb|eoi|solicitations?|proposals?|quotations?|procurements?|contracts?"
    r"|awards?|lettings?|grants?|opportunit\w+|supply|licita\w+|ausschreibung\w*|marchés?|hange\w*|nabav\w+)\b"
)
MEETING = _any_of(r"\b(meetings?|agendas?|minutes|hearings?|committees?|council|board|commission|session|workshop)\b")

OVER = _any_of(r"\b(closed|awarded|expired|past|previous|archived?)\b")
STILL_OPEN = _any_of(r"\b(open|current|active)\b")

TITLE_LABEL = _any_of(r"title|titre|t[ií]tulo|subject|objet|heading|headline|naziv|nimetus|tajuk|件名")
RECORD_LABEL = _any_of(r"^(?:(?:bid|solicitation|tender|opportunity|rf[pq]|notice)s?\W*)+$")
NAME_LABEL = _any_of(r"name|description|project|meeting|event|committee|body|summary|\bwork\b|item|service")
BUYER_LABEL = _any_of(r"agency|department|organi[sz]|buyer|entity|authority|ministry|issuer|issued by")
OTHER_LABEL = _any_of(
    r"locat|venue|address|place|\bwhere|\broom|status|contact|categor|\btags?\b|author|e-?mail|phone|county"
    r"|region|amount|value|\btime\b|download|document|attachment|excerpt|teaser|vendor|supplier|awarded|\bmeta\b"
)
ID_LABEL = _any_of(r"\b(no|nr|id|num|number|ref|reference|code)\b|#")
DEADLINE_LABEL = _any_of(
    r"clos(e|ing)|\bdue\b|deadline|expir|submi|respon[sd]|\bend date|last date|until|cierre|limite|frist"
    r"|tähtaeg|\brok\b|tutup|締切"
)
PUBLISHED_LABEL = _any_of(
    r"post(ed|ing)|publi(sh|ca)|issue|releas|advertis|creat|added|open date|objav|avalda|iklan|公示"
)
SIDE_DATE_LABEL = _any_of(r"brief|pre-? ?(bid|proposal)|question|site visit|updated|modified|amended")
BID_OPENING_LABEL = _any_of(r"opening")

_THINGS = (
    r"(?:bids?|tenders?|rf[pq]s?|solicitations?|opportunit(?:y|ies)|postings?|notices?|meetings?|events?|results?"
    r"|records?|items?|entries|listings?|proposals?|contracts?|projects?|data)"
)
NOTHING_LISTED = re.compile(
    rf"(?:\b(?:there (?:are|is|were)|we have|has) (?:currently |presently )?no|^\W*(?:sorry\W+|currently\W+)?(?:no|0)"
    rf"|\bnot (?:currently )?(?:have )?any) (?:[\w/-]+,? ){{0,3}}{_THINGS}\b",
    re.IGNORECASE,
)

_CALENDAR_WORDS = _any_of(
    r"\b\d{1,2}([:.]\d\d){0,2} ?[ap]\.?m\b\.?|\b\d{1,2}(:\d\d){1,2}\b|\b(noon|at|to|on|from|posted|amended|[ecmp][sd]?t"
    r"|(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?"
    r"|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\b"
)
BUTTON_WORDS = frozenset(
    """a accessible active addendum agenda agendas and apply approved audio available awarded calendar canceled
    cancelled click closed detail details doc document documents docx download draft file for full here html
    info information kb learn link listen live materials mb media minutes more no not notice now open or packet
    pdf presentation public read recording register see status summary tba tbd the transcript video view watch webcast
    yes""".split()
)
_PLACE = _any_of(
    r"\b\d+ (\w+\.? ){1,4}(st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|way|lane|plaza|pkwy|hwy)\b"
    r"|\b(room|suite|floor|chambers?|city hall|town hall|auditorium|zoom|virtual|teleconference)\b"
    r"|(?-i:\b[A-Z]{2},? \d{5}\b)|@"
)
_FIELD_NAME = _any_of(r":$|^(\w+ ){0,3}(date|deadline|due|time)\b.{0,12}$|^(posted|published|closes|updated)$")


@lru_cache(maxsize=20_000)
def plain_words(text: str) -> tuple[str, ...]:
    """The words left once dates, times and codes are taken out."""
    for found in reversed(find_dates(text)):
        text = f"{text[: found.start]} {text[found.end :]}"
    text = _CALENDAR_WORDS.sub(" ", text).lower()
    # Chinese and Japanese put no spaces between words: two characters stand for one.
    return tuple(re.findall(r"[\u3040-\u9fff]{2}|\b[^\W\d_]{2,}\b", text))


def is_on_topic(text: str) -> bool:
    return bool(PROCUREMENT.search(text) or MEETING.search(text))


def is_button(text: str) -> bool:
    words = plain_words(text)
    return bool(words) and all(word in BUTTON_WORDS or word == "meeting" for word in words)


def is_place(text: str) -> bool:
    is_subject = MEETING.search(text) or PROCUREMENT.search(text)
    return bool(_PLACE.search(text[:60])) and not is_subject and len(text) < 200


def is_field_name(text: str) -> bool:
    return bool(_FIELD_NAME.search(text))


def is_code(text: str) -> bool:
    return len(text) <= 40 and bool(re.search(r"\d", text)) and len(plain_words(text)) <= 3


def is_wording(text: str) -> bool:
    """False for a date, a number, a status or a button."""
    return bool(plain_words(text)) and not is_button(text) and not is_bare_reference(text)


def says_bids_are_over(heading: str) -> bool:
    return bool(PROCUREMENT.search(heading) and OVER.search(heading) and not STILL_OPEN.search(heading))

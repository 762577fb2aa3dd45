"""Reads a question for what it asks, of whom, about what and when."""

import re
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection

from intel_pipeline.errors import UserError
from intel_pipeline.questions.asks import Limits, take_limits, what_is_asked, without_idiom
from intel_pipeline.questions.model import Ask
from intel_pipeline.questions.periods import GAP, Period, take_period
from intel_pipeline.questions.places import Namesakes, Place, place_of_buyer, take_places
from intel_pipeline.questions.subject import Subject, read_subject, topics_of
from intel_pipeline.questions.words import OF_BUYING
from intel_pipeline.text.wording import listed
from intel_pipeline.text.words import stems

MAX_QUESTION = 500
NO_SUBJECT = "The question names no topic, vendor, buyer or place. Try: permitting software in Oregon."
OFF_TOPIC = (
    "We answer only about what governments buy and decide. Ask for a vendor, a contract or a bid, or give a bare topic."
)
_ASKED: dict[Ask, str] = {
    "holder": "who holds it",
    "price": "what it costs",
    "ending": "what ends",
    "outcome": "what became of it",
    "leads": "who should be called",
    "call": "what to know before a call",
    "customers": "who buys it",
    "bids": "what is out to bid",
    "general": "what we hold",
}
_KINDS = {
    "cities": ("city", "town", "village", "borough", "township"),
    "counties": ("county",),
    "states": ("state", "state_agency"),
    "school districts": ("school_district",),
    "universities": ("university",),
}
_IS_A_SENTENCE = re.compile(r"(?i)\b(?:what|which|how|anything)\b")
_WHO_OR_WHAT_IS = re.compile(r"(?i)^\W*(?:who|what|where|why)(?:['’]s|(?: \w+)? (?:is|are|was|were))\b")
# "Who is doing snow removal", "who was hired" and "what is there on housing" ask for more than what something is.
_SAYS_MORE = re.compile(r"(?i)\w{2}(?:ing|ed)\b|\b(?:on|about|with|for|behind|under|there|new|latest|recent)\b")
_IS_ABOUT = re.compile(r"(?i)\b(?:about|regarding|re|software|system|tech\w*)\b|\|\s*(?:on|of)\b")
_KIND = re.compile(rf"(?i)(?<!smart )(?<!united )\b(?:{'|'.join(_KINDS)})\b")


@dataclass(frozen=True)
class Reading:
    asked: Ask
    subject: Subject
    places: list[Place]
    period: Period | None
    limits: Limits
    among: str | None = None  # A kind of buyer, in the plural.
    is_off_topic: bool = False

    @property
    def is_empty(self) -> bool:
        return self.asked in ("general", "call", "outcome") and not (self.subject or self.places or self.period)

    @property
    def kinds(self) -> tuple[str, ...]:
        return _KINDS[self.among] if self.among else ()

    @property
    def where(self) -> str:
        names = [f"the State of {one.name}" if one.is_state_government else one.name for one in self.places]
        return " in ".join(filter(None, [self.among, listed(names)]))

    def __str__(self) -> str:
        if self.is_off_topic:
            return "Read as: no question about a purchase."
        limits = self.limits
        parts = {
            "vendor or product": listed(self.subject.names),
            "topic": listed(self.subject.phrases),
            "need": listed([need.name for need in self.subject.needs]),
            "buyer" if any(one.buyer_id for one in self.places) else "place": self.where,
            "not searched for": listed(self.subject.others),
            "period": self.period,
            "at least": limits.least_usd and f"${limits.least_usd:,.0f}",
            "at most": limits.most_usd and f"${limits.most_usd:,.0f}",
            "route": limits.route and limits.route.replace("_", " "),
        }
        said = (f"{name}: {value}" for name, value in parts.items() if value)
        return f"Read as: {'; '.join([_ASKED[self.asked], *said])}."


def read(conn: Connection, question: str, today: date, sees_internal: bool, buyer_id: str | None = None) -> Reading:
    """With `buyer_id`, it is about that buyer whatever else has the same name. Without, namesakes are raised."""
    if not question.strip() or len(question) > MAX_QUESTION:
        raise UserError(f"Ask about a topic, a buyer or a place, in at most {MAX_QUESTION} characters.")
    topics = topics_of(conn)
    if buyer_id:
        places = [place_of_buyer(conn, buyer_id, sees_internal)]
        rest = _without(conn, question, places[0])
    else:
        rest, places = take_places(conn, question, sees_internal, topics.is_brand)
    rest, period = take_period(rest, today)
    rest, limits = take_limits(without_idiom(rest))
    asked = what_is_asked(rest)
    subject = read_subject(conn, rest, topics, is_all_subject=asked == "general" and not _IS_A_SENTENCE.search(rest))
    if asked in ("general", "outcome", "price") and not subject and not (asked == "general" and places):
        subject = read_subject(conn, rest, topics, is_all_subject=True)
    if asked == "call" and not (subject.names or subject.needs or subject.categories or _IS_ABOUT.search(rest)):
        subject = Subject(others=(*subject.phrases, *subject.others))
    if asked == "leads":
        period = None  # "Who should I call this week" asks about today.
    if asked == "call" and period and period.last >= today and (today - period.first).days < 31:
        period = None  # It is the day of the call.
    has_buyer = any(place.buyer_id for place in places)
    among = None if has_buyer else _KIND.search(rest)
    if asked == "general" and has_buyer and not subject:
        asked = "call"
    elif asked == "customers" and not subject.names:
        asked = "holder"
    elif asked == "holder" and subject.names and not (subject.phrases or places):
        asked = "customers"
    if asked == "bids" and not (subject or period or places):
        limits = replace(limits, only_open=True)
    is_off_topic = asked in ("holder", "general") and not period and _asks_what_it_is(rest, subject, bool(places))
    return Reading(asked, subject, places, period, limits, among[0].lower() if among else None, is_off_topic)


def _asks_what_it_is(text: str, subject: Subject, has_place: bool) -> bool:
    """ "Who is the mayor?" has no word of buying, and the records that name a mayor do not answer it."""
    is_ours = subject.names or subject.needs or subject.categories or subject.is_technology
    is_of_the_place = has_place and not (subject.phrases or subject.others)
    if is_ours or is_of_the_place or _SAYS_MORE.search(text):
        return False
    return bool(_WHO_OR_WHAT_IS.match(text)) and OF_BUYING.isdisjoint(stems(text))


def _without(conn: Connection, question: str, buyer: Place) -> str:
    if buyer.name in question:
        return question.replace(buyer.name, GAP)
    try:
        return take_places(conn, question, sees_internal=False)[0]
    except Namesakes as several:
        return question.replace(several.name, GAP)

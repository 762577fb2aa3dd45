"""Reads a question for what it asks, of whom, about what and when."""

import re
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection

from intel_pipeline.errors import UserError
from intel_pipeline.questions.asks import Limits, take_limits, what_is_asked
from intel_pipeline.questions.model import Ask
from intel_pipeline.questions.periods import GAP, Period, take_period
from intel_pipeline.questions.places import Namesakes, Place, place_of_buyer, take_places
from intel_pipeline.questions.subject import Subject, read_subject, topics_of
from intel_pipeline.text.wording import listed

MAX_QUESTION = 500
NO_SUBJECT = "The question names no topic, vendor, buyer or place. Try: permitting software in Oregon."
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
    rest, limits = take_limits(rest)
    asked = what_is_asked(rest)
    subject = read_subject(conn, rest, topics, is_all_subject=asked == "general" and not _IS_A_SENTENCE.search(rest))
    if asked in ("general", "outcome", "price") and not subject and not (asked == "general" and places):
        subject = read_subject(conn, rest, topics, is_all_subject=True)
    if asked == "call" and not (subject.names or subject.needs or subject.categories or _IS_ABOUT.search(rest)):
        subject = Subject(others=(*subject.phrases, *subject.others))
    if asked == "leads":
        period = None  # "Who should I call this week" asks about today.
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
    return Reading(asked, subject, places, period, limits, among[0].lower() if among else None)


def _without(conn: Connection, question: str, buyer: Place) -> str:
    if buyer.name in question:
        return question.replace(buyer.name, GAP)
    try:
        return take_places(conn, question, sees_internal=False)[0]
    except Namesakes as several:
        return question.replace(several.name, GAP)

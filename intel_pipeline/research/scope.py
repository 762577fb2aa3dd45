"""What a question is about: a topic, a buyer or place, and a period. Equal scopes get the same answer."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import Connection

from intel_pipeline.errors import UserError
from intel_pipeline.research.periods import take_period
from intel_pipeline.research.places import take_place
from intel_pipeline.sources.hashing import digest
from intel_pipeline.text.words import stem

MAX_QUESTION = 500
LIFETIMES = {"bids": timedelta(days=1), "pricing": timedelta(days=30), "general": timedelta(days=7)}
_BIDS = re.compile(
    (
        r"\b(?:open|current|live|active) (?=(?:\w+ ){0,3}(?:bids?|rf[pqi]s?|solicitations?|tenders?))|\b(?:bids?"
        r"|rf[pqi]s?|solicitations?|tenders?)\b"
    ),
    re.I,
)
_PRICING = re.compile(r"\b(?:pric(?:es?|ing)|costs?|how much|paid|pay for|pays? )\b", re.I)
_ASKING = frozenset(
    """a about all an and any anything are at been being buy buying bought by call can could did do does doing for from
    give going government has have how i in into is it its know latest list look looking me need new of on or our
    please procurement procuring purchase purchased purchasing recent recently research show tell that the their there
    they this to us want wanted was we were what whats which who with s find information info""".split()
)
# "Parking" is not "parks".
_NOUNS = frozenset("parking housing building training booking accounting meeting marketing".split())
_GENERIC = frozenset(
    "software system platform solution tool service product technology vendor city town county agency".split()
)


@dataclass(frozen=True)
class Scope:
    topic: str  # The question's own words for it.
    kind: Literal["bids", "pricing", "general"]
    place: str  # For a title.
    buyer_id: str | None
    state: str | None
    period: str  # As it was asked, so that "last 90 days" is one question on two days.
    first_day: date
    last_day: date

    @property
    def subject_key(self) -> str:
        return digest(sorted(topic_roots(self.topic)), self.kind, self.buyer_id, self.state)[:24]

    @property
    def key(self) -> str:
        return digest(self.subject_key, self.period)[:24]

    @property
    def search_words(self) -> str:
        return " ".join(word for word in self.topic.split() if stem(word) not in _GENERIC) or self.topic


SCOPE_AS_JSON = TypeAdapter(Scope)


def read_question(conn: Connection, question: str, today: date) -> Scope:
    if not question.strip() or len(question) > MAX_QUESTION:
        raise UserError(f"Ask about a topic, a buyer or a place, in at most {MAX_QUESTION} characters.")
    rest, period, first_day, last_day = take_period(question, today)
    rest, place = take_place(conn, rest)
    kind: Literal["bids", "pricing", "general"] = (
        "bids" if _BIDS.search(rest) else "pricing" if _PRICING.search(rest) else "general"
    )
    words = re.findall(r"[^\W_]+", _PRICING.sub(" ", _BIDS.sub(" ", rest)))
    topic = " ".join(
        word.lower() for word in words if word == "IT" or (stem(word) not in _ASKING and word.lower() not in _ASKING)
    )
    if not (topic or place.name or kind == "bids"):
        raise UserError("The question names no topic, buyer or place. Try: permitting software in Oregon.")
    return Scope(topic, kind, place.name, place.buyer_id, place.state, period, first_day, last_day)


def topic_roots(topic: str) -> set[str]:
    """The same for "permit systems" and "permitting software"."""
    stems = {stem(word) for word in topic.split()}
    return {
        re.sub(r"(?:(?<=([bdgmnpt]))\1)?(?:ing|ed|e)$", "", word) if len(word) > 5 and word not in _NOUNS else word
        for word in stems - _GENERIC or stems
    }

"""What a question asks to have collected: a topic, a buyer or place, and a period. Equal scopes share a run."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import Connection

from intel_pipeline.errors import UserError
from intel_pipeline.questions.places import Place
from intel_pipeline.questions.reading import NO_SUBJECT, read
from intel_pipeline.questions.words import GENERIC, NOUNS_IN_ING
from intel_pipeline.sources.hashing import digest
from intel_pipeline.text.words import stem

USUAL_PERIOD = timedelta(days=730)
Kind = Literal["bids", "pricing", "general"]
# How long after a run the same subject is not collected again.
LIFETIMES = {"bids": timedelta(days=1), "pricing": timedelta(days=30), "general": timedelta(days=7)}
_KINDS: dict[str, Kind] = {"bids": "bids", "price": "pricing"}


@dataclass(frozen=True)
class Scope:
    topic: str  # The question's own words for it.
    kind: Kind
    place: str
    buyer_id: str | None
    state: str | None
    period: str
    first_day: date  # Of publication. What ends next year was published before today.
    last_day: date
    chosen_buyer_id: str | None = None  # Where the asker gave the buyer by its id.

    @property
    def subject_key(self) -> str:
        return digest(sorted(topic_roots(self.topic)), self.kind, self.buyer_id, self.state)[:24]

    @property
    def key(self) -> str:
        return digest(self.subject_key, self.period)[:24]

    @property
    def search_words(self) -> str:
        return " ".join(word for word in self.topic.split() if stem(word) not in GENERIC) or self.topic


SCOPE_AS_JSON = TypeAdapter(Scope)


def read_question(conn: Connection, question: str, today: date, buyer_id: str | None = None) -> Scope:
    reading = read(conn, question, today, sees_internal=True, buyer_id=buyer_id)
    if reading.is_empty:
        raise UserError(NO_SUBJECT)
    period, place = reading.period, next(iter(reading.places), Place())
    first_day, last_day = today - USUAL_PERIOD, today
    if period and period.first <= today and reading.asked != "ending":
        first_day, last_day = max(period.first, min(date(2000, 1, 1), period.last)), min(period.last, today)
    topic = " ".join([*reading.subject.names, *reading.subject.phrases]).lower()
    kind, named = _KINDS.get(reading.asked, "general"), str(period or "recent")
    return Scope(topic, kind, place.name, place.buyer_id, place.state, named, first_day, last_day, buyer_id)


def topic_roots(topic: str) -> set[str]:
    """The same for "permit systems" and "permitting software"."""
    stems = {stem(word) for word in topic.split()}
    return {
        re.sub(r"(?:(?<=([bdgmnpt]))\1)?(?:ing|ed|e)$", "", word)
        if len(word) > 5 and word not in NOUNS_IN_ING
        else word
        for word in stems - GENERIC or stems
    }

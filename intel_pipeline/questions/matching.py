"""Finds the signals that bear on a question, by ever looser searches. None of them leaves its place or its names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property, reduce
from itertools import islice
from operator import add
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Subquery,
    and_,
    case,
    cast,
    false,
    func,
    literal,
    or_,
    select,
    true,
)

from intel_pipeline import clock, embedder
from intel_pipeline.demand import LIVE_STAGES, Signal, load_signals
from intel_pipeline.exports.words import record_holds_words, title_holds_words
from intel_pipeline.questions.reading import Reading
from intel_pipeline.questions.subject import telling_words, topics_of
from intel_pipeline.questions.words import NOUNS_IN_ING
from intel_pipeline.signals.stage import OPEN_WITHOUT_DEADLINE
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.full_text import typed_words, words_in
from intel_pipeline.store.tables.contracts import contracts
from intel_pipeline.store.tables.labels import embeddings
from intel_pipeline.store.tables.signals import MATTER, buyers, notice_versions
from intel_pipeline.store.views import current_signals, signals_as_of
from intel_pipeline.text.wording import listed
from intel_pipeline.vendors.identity import vendor_key

MOST_SIGNALS = 200
# In cosine distance. Past these, a neighbour is mostly another product.
FARTHEST = 0.45
FARTHEST_WITH_A_WORD = 0.55
_SOFTWARE = "software or system or platform or app or online or subscription"
_TECHNICAL = f"{_SOFTWARE} or electronic or equipment"

Condition = ColumnElement[bool]


@dataclass(frozen=True)
class Step:
    condition: Condition
    note: str = ""  # How it was loosened.


@dataclass(frozen=True)
class Found:
    signals: list[Signal]  # The best first.
    closeness: dict[str, int]  # By id.
    note: str = ""

    @property
    def is_cut(self) -> bool:
        return len(self.signals) >= MOST_SIGNALS


class Matcher:
    def __init__(self, conn: Connection, reading: Reading, day: date, sees_internal: bool) -> None:
        self.conn, self.reading, self.day, self.sees_internal = conn, reading, day, sees_internal
        # Today's view also holds the items of meetings still to come.
        self.signal: Subquery = signals_as_of(day) if day < clock.today() else current_signals()

    def finds(self, *wanted: Condition, order: ColumnElement[Any] | None = None) -> Iterator[Found]:
        """What each step finds among governments' records, from the strictest step on."""
        return self._finds([self.signal.c.side == "demand", *wanted], order)

    def first(self, *wanted: Condition, order: ColumnElement[Any] | None = None) -> Found:
        return next(self.finds(*wanted, order=order), Found([], {}))

    def news_and_internal(self, *wanted: Condition) -> Found:
        is_aside = self.signal.c.side.in_(["news", "internal"])
        finds = self._finds([is_aside, *wanted], None, most_steps=1 if self.sees_internal else 0)
        return next(finds, Found([], {}))

    def load(self, ids: Sequence[str]) -> list[Signal]:
        is_public = true() if self.sees_internal else self.signal.c.side == "demand"
        found = load_signals(self.conn, self.signal, self.signal.c.id.in_(ids) & is_public, self.day) if ids else []
        return [replace(one, stage="open") if self._closed_later(one) else one for one in found]

    def is_open(self) -> Condition:
        signal = self.signal.c
        closes_on = func.coalesce(signal.due_on, signal.published_on + OPEN_WITHOUT_DEADLINE.days, self.day)
        closed_later = (signal.stage == "closed") & signal.due_on.between(self.day, clock.today() - timedelta(days=1))
        return (signal.stage.in_([*LIVE_STAGES, "standing"]) & (closes_on >= self.day)) | closed_later

    def in_place(self) -> Condition:
        signal, places = self.signal.c, []
        for place in self.reading.places:
            in_state = (signal.state == place.state) & signal.level.is_distinct_from("federal")
            of_state = in_state & (signal.level == "state") if place.is_state_government else in_state
            places.append(signal.buyer_id == place.buyer_id if place.buyer_id else of_state)
        kinds = self.reading.kinds
        is_of_kind = signal.buyer_id.in_(select(buyers.c.id).where(buyers.c.kind.in_(kinds))) if kinds else true()
        return (or_(*places) if places else true()) & is_of_kind

    def published_in_period(self) -> Condition:
        period = self.reading.period
        return self.signal.c.published_on.between(period.first, period.last) if period else true()

    def _finds(
        self, wanted: list[Condition], order: ColumnElement[Any] | None, most_steps: int = 99
    ) -> Iterator[Found]:
        signal, closeness = self.signal.c, self._closeness().label("closeness")
        order_by = [] if order is None else [order]
        if self.reading.limits.largest_first:
            order_by = [signal.amount_usd.desc().nulls_last()]
        order_by += [signal.relevant.desc().nulls_last(), signal.published_at.desc().nulls_last(), signal.id]
        for step in islice(self._steps(), most_steps):
            query = select(signal.id).where(self.in_place(), *self._limits(), *wanted, step.condition)
            if ids := self.conn.scalars(query.order_by(*order_by).limit(MOST_SIGNALS)).all():
                close = {
                    row.id: row.closeness
                    for row in self.conn.execute(select(signal.id, closeness).where(signal.id.in_(ids)))
                }
                loaded = {one.id: one for one in self.load(ids)}
                yield Found([loaded[one] for one in ids if one in loaded], close, step.note)

    def _closed_later(self, signal: Signal) -> bool:
        """A bid that was first collected after its deadline was still open on an earlier day."""
        return signal.stage == "closed" and signal.due_on is not None and self.day <= signal.due_on < clock.today()

    def _limits(self) -> Iterator[Condition]:
        signal, limits = self.signal.c, self.reading.limits
        if limits.least_usd:
            yield signal.amount_usd >= limits.least_usd
        if limits.most_usd:
            yield signal.amount_usd <= limits.most_usd
        if limits.route:
            yield signal.route == limits.route

    def _steps(self) -> Iterator[Step]:
        subject, signal = self.reading.subject, self.signal.c
        if not subject:
            yield Step(signal.relevant.is_(True))
            yield Step(true(), "None of these records is about technology.")
        elif not subject.names:
            yield from self._topic_steps()
        else:
            named = and_(*(self._is_vendor(name) | self._in_heading([name]) for name in subject.names))
            mentioned = and_(*(self._is_vendor(name) | self._in_text([name]) for name in subject.names))
            in_passing = f"Only the text of these records names {listed(subject.names)}."
            topics = list(self._topic_steps(by_meaning=False)) if subject.phrases else [Step(true())]
            yield from (Step(named & topic.condition, topic.note) for topic in topics)
            yield from (Step(mentioned & topic.condition, topic.note or in_passing) for topic in topics)
            if subject.phrases:
                note = f"No record of {listed(subject.names)} names “{listed(subject.phrases)}”. These are its others."
                yield Step(named, note)

    def _topic_steps(self, by_meaning: bool = True) -> Iterator[Step]:
        subject, signal = self.reading.subject, self.signal.c
        words, asked = subject.words, f"“{', '.join(subject.phrases)}”"
        has_need = signal.needs.overlap([need.slug for need in subject.needs]) if subject.needs else false()
        in_heading = self._in_heading(words)
        # "Permit" is in many titles that have nothing to do with software.
        is_technical = signal.relevant | title_holds_words(self.signal, _TECHNICAL) if subject.is_technology else true()
        if subject.is_software and len(words) == 1 and not subject.needs:
            # "Police software" is software that the police buy, and not whatever has "police" in its title.
            is_theirs = _holds(signal.department, _quoted(words)) | self._in_text([f"{words[0]} department"])
            is_theirs |= signal.categories.overlap(list(subject.categories)) if subject.categories else false()
            yield Step((in_heading | is_theirs) & signal.relevant & title_holds_words(self.signal, _SOFTWARE))
        if subject.categories:
            yield Step(
                (in_heading & signal.relevant) | (signal.relevant & signal.categories.overlap(list(subject.categories)))
            )
        elif subject.needs and not subject.beyond_needs:
            yield Step((in_heading & signal.relevant) | has_need)
            yield Step(in_heading & is_technical)
        else:
            yield Step((in_heading & is_technical) | (has_need & self._in_text(subject.beyond_needs)))
        side_by_side = [" ".join(telling_words(phrase)) for phrase in subject.phrases]
        in_text = self._in_text(side_by_side if len(words) > 1 or subject.needs else subject.phrases)
        yield Step(in_text & signal.relevant, f"Only the text of these records names {asked}.")
        if subject.needs:
            needs = listed([need.name for need in subject.needs])
            # A maker's name gives a record its need, and a maker sells many things.
            phrases = [*words, *(phrase for need in subject.needs for phrase in need.phrases)]
            says_so = record_holds_words(self.signal, _any_of(phrases))
            yield Step(has_need & says_so, f"No record names {asked} in those words. These concern {needs}.")
            if products := [product for need in subject.needs for product in need.products]:
                names_a_product = record_holds_words(self.signal, _any_of(products))
                note = f"No record names {asked} in those words. These name a product for {needs}."
                yield Step(names_a_product & signal.relevant, note)
        phrases = sorted(subject.phrases, key=lambda phrase: -len(telling_words(phrase)))
        for phrase in phrases if len(phrases) > 1 else ():
            if len(its := telling_words(phrase)) > 1 or its == telling_words(phrases[0]):
                note = f"No record names all of {asked}. These name “{phrase}”."
                yield Step(self._in_heading(its) & (is_technical if len(its) > 1 else signal.relevant), note)
        for start in range(1, len(last := telling_words(phrases[0])) - 1):
            # The last words of a phrase say what the thing is, and the first only qualify it.
            note = f"No record names all of {asked}. These name “{' '.join(last[start:])}”."
            yield Step(self._in_heading([" ".join(last[start:])]) & is_technical, note)
        if not subject.is_technology:
            yield Step(self._in_text(side_by_side), f"Only the text of these records names {asked}.")
        if by_meaning:
            yield from self._meaning_steps(asked)

    def _meaning_steps(self, asked: str) -> Iterator[Step]:
        subject, signal = self.reading.subject, self.signal.c
        model, text = settings_of(self.conn).embedding_model, " ".join(subject.phrases).lower()
        if not subject.needs and (need := topics_of(self.conn).nearest(model, text)):
            yield Step(signal.needs.contains([need.slug]), f"We took {asked} to mean {need.name}.")
        distance = self._distance
        has_a_word = title_holds_words(self.signal, _any_of(subject.words))
        may_be_near = signal.relevant if subject.is_technology else signal.relevant | has_a_word
        farthest = case((has_a_word, FARTHEST_WITH_A_WORD), else_=FARTHEST)
        is_near = case((may_be_near, distance < farthest), else_=false())
        yield Step(is_near, f"No record names {asked} in those words. These are near in meaning.")

    @cached_property
    def _distance(self) -> ColumnElement[float]:
        """Of a signal's meaning from the subject's."""
        model, text = settings_of(self.conn).embedding_model, " ".join(self.reading.subject.phrases).lower()
        its = select(embeddings.c.vector.cosine_distance(embedder.embed(model, [text])[0]))
        return its.where(
            embeddings.c.text_hash == self.signal.c.text_hash, embeddings.c.model == model
        ).scalar_subquery()

    def _in_heading(self, phrases: Sequence[str]) -> Condition:
        """In its title, or in the product that its text names."""
        signal, typed = self.signal.c, _quoted(phrases)
        in_product = and_(signal.product.is_not(None), self._in_text(phrases), _holds(signal.product, typed))
        heading = func.concat_ws(" ", signal.title, signal.product)
        spelt_out = (heading.icontains(word) for word in phrases if word.lower() in NOUNS_IN_ING)
        return and_(title_holds_words(self.signal, typed) | in_product, *spelt_out)

    def _in_text(self, phrases: Sequence[str]) -> Condition:
        typed = _quoted(phrases)
        return record_holds_words(self.signal, typed) if typed else false()

    def _is_vendor(self, name: str) -> Condition:
        """It is paid or makes the product, under any of its names. A name with a digit may be a record's number."""
        signal = self.signal.c
        its = select(func.unnest(contracts.c.signal_ids)).where(contracts.c.vendor_keys.contains([vendor_key(name)]))
        is_paid = signal.vendor.regexp_match(rf"\m{re.escape(name)}\M", flags="i")
        if number := re.search(r"\S*\d-\d\S*|[A-Za-z]+-\d{3,}", name):
            is_paid |= signal.solicitation_number.contains(number[0]) | signal.native_id.contains(number[0])
            is_paid |= signal.version_id.in_(select(notice_versions.c.id).where(MATTER.in_([name, number[0]])))
        return is_paid | signal.id.in_(its)

    def _closeness(self) -> ColumnElement[int]:
        """A point for each of the question's words in its heading, one for its need, and one for its meaning."""
        subject, signal = self.reading.subject, self.signal.c
        heading = func.concat_ws(" ", signal.title, signal.product, signal.department)
        points = [_holds(heading, _quoted([word])) for word in [*subject.words, *subject.others][:6]]
        if subject.needs and not subject.beyond_needs:
            points.append(func.coalesce(signal.needs.overlap([need.slug for need in subject.needs]), False))
        if subject.phrases and not subject.names:
            points.append(func.coalesce(self._distance < FARTHEST_WITH_A_WORD, False))
        return reduce(add, (cast(point, Integer) for point in points), literal(0))


def _quoted(phrases: Sequence[str]) -> str:
    return " ".join(f'"{phrase}"' for phrase in phrases)


def _any_of(phrases: Sequence[str]) -> str:
    return " or ".join(f'"{phrase}"' for phrase in phrases)


def _holds(column: ColumnElement[Any], typed: str) -> Condition:
    return words_in(column).op("@@", is_comparison=True)(typed_words(typed))

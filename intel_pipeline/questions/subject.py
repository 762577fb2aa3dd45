"""What a question is about: its vendors and products, its needs, and its other words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from sqlalchemy import Connection, func, select

from intel_pipeline import embedder
from intel_pipeline.categorize.model import Need
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.questions.words import GENERIC, GRAMMAR, Word, words_in
from intel_pipeline.store.tables.readings import readings
from intel_pipeline.text.organisations import LEGAL_FORMS
from intel_pipeline.text.words import Phrases, stems
from intel_pipeline.vendors.registry import bundled_vendors

LEAST_LIKENESS = 0.55  # In cosine similarity.
# What follows one of these is a thing, and no figure of speech.
_LEADS_TO_A_THING = frozenset(
    """for on about of regarding buy buys buying bought use uses using supplies supply provides runs sell sells make
    pay pays paying paid holds has handles does from with put""".split()
)
_FOLLOWS_A_THING = re.compile(r"(?i)(?:contract|vendor|supplier|provider|bid|rf[pqi]|deal|incumbent|solicitation)s?$")
_ARTICLES = ("the", "a", "an", "its", "their", "any")
_EXAMPLE = re.compile(r"(?i)\b(?:like|such as|similar to|e\.g\.|competes? with)\s*$")
_COMPANY_ENDINGS = LEGAL_FORMS | {"technologies", "solutions", "systems"}


@dataclass(frozen=True)
class Subject:
    """A record must name each of `names`. `phrases` are searched for, and `others` only put the finds in order."""

    names: tuple[str, ...] = ()
    needs: tuple[Need, ...] = ()
    phrases: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    beyond_needs: tuple[str, ...] = ()  # The words of `phrases` that name no need.

    def __bool__(self) -> bool:
        return bool(self.names or self.phrases)

    def __str__(self) -> str:
        return ", ".join([*self.names, *self.phrases])

    @property
    def words(self) -> list[str]:
        return [word for phrase in self.phrases for word in telling_words(phrase)]

    @property
    def is_technology(self) -> bool:
        return any(word in GENERIC - {"service"} for phrase in self.phrases for word in stems(phrase))

    @property
    def is_software(self) -> bool:
        return any(word in ("software", "app", "platform") for phrase in self.phrases for word in stems(phrase))


class Topics:
    """The topic tree, as people name it."""

    def __init__(self, needs: Sequence[Need], categories: Sequence[tuple[str, str]]) -> None:
        """Each of `categories` is a slug and a name."""
        self.needs = list(needs)
        self.categories = {
            " ".join(stems(part)): slug for slug, name in categories for part in (name, *name.split(" and "))
        }
        self.products = {" ".join(stems(product)) for need in needs for product in need.products}
        self._named: dict[str, list[Need]] = defaultdict(list)
        for need in needs:
            for phrase in {" ".join(stems(one)) for one in (*need.phrases, re.sub("^an? ", "", need.name))}:
                self._named[phrase].append(need)
        self._vectors: dict[str, np.ndarray] = {}
        self._phrases = Phrases([*self._named, *self.products])

    def spans(self, words: Sequence[Word]) -> Iterator[tuple[range, list[Need]]]:
        """The words that name needs, with those needs. A product comes with none."""
        parts = [(at, part) for at, word in enumerate(words) for part in stems(word.text)]
        for start, end in self._phrases.spans([part for _, part in parts]):
            phrase = " ".join(part for _, part in parts[start:end])
            span = range(parts[start][0], parts[end - 1][0] + 1)
            if len(span) > 1 or not (words[span[0]].only_asks or words[span[0]].is_generic):
                yield span, [] if phrase in self.products else self._named[phrase]

    def nearest(self, model: str, text: str) -> Need | None:
        """The need that other words for it mean, if one is close."""
        if model not in self._vectors:
            described = [f"{need.name}: {', '.join(need.phrases[:8])}" for need in self.needs]
            self._vectors[model] = embedder.embed(model, described)
        likeness = self._vectors[model] @ embedder.embed(model, [text.lower()])[0] if self.needs else np.zeros(1)
        return self.needs[int(likeness.argmax())] if likeness.max() >= LEAST_LIKENESS else None

    def is_brand(self, name: str) -> bool:
        key = " ".join(stems(name))
        return key in self.products or key in self._named or key in _vendor_names()


def topics_of(conn: Connection) -> Topics:
    tree = load_taxonomy(conn)
    return _topics(tuple(need for one in tree for need in one.needs), tuple((one.slug, one.name) for one in tree))


def read_subject(conn: Connection, text: str, topics: Topics, is_all_subject: bool) -> Subject:
    """`text` has lost its place and period. With `is_all_subject`, no word of it is a figure of speech."""
    words = words_in(text)
    spans = list(topics.spans(words))
    of_needs = {at: needs for span, needs in spans for at in span if needs}
    of_products = {at for span, needs in spans for at in span if not needs}
    of_products |= _editions(words)
    of_needs = {at: needs for at, needs in of_needs.items() if at not in of_products}
    of_names = _names(conn, words, of_products, set(of_needs))
    in_phrases = {at for at, word in enumerate(words) if at in of_needs or not word.only_asks} - of_names
    in_phrases |= {at for at in range(len(words) - 1) if _qualifies(words, at) and at + 1 in in_phrases} - of_names

    phrases, others = list[range](), list[range]()
    for run in _runs(words, in_phrases):
        if len(words) == 1 or any(at in of_needs or not (words[at].is_generic or words[at].only_asks) for at in run):
            is_firm = is_all_subject or any(at in of_needs for at in run) or _is_a_thing(words, run)
            (phrases if is_firm else others).append(run)
    if not (phrases or of_names):
        phrases = [run for run in others if _may_be_a_thing(words, run)]
        others = [run for run in others if run not in phrases]
    names: list[range] = []
    for run in _runs(words, of_names):
        (others if phrases and _EXAMPLE.search(text[: words[run[0]].start]) else names).append(run)

    def spelt(run: range) -> str:
        return " ".join(words[at].text for at in run)

    beyond = (words[at] for run in phrases for at in run if at not in of_needs)
    whole = " ".join(part for run in phrases for word in telling_words(spelt(run)) for part in stems(word))
    is_category = whole in topics.categories and not of_needs
    return Subject(
        categories=(topics.categories[whole],) if is_category else (),
        names=tuple(_without_endings(spelt(run)) for run in names),
        needs=tuple(dict.fromkeys(need for needs in of_needs.values() for need in needs)),
        phrases=tuple(map(spelt, phrases)),
        others=tuple(map(spelt, others)),
        beyond_needs=tuple(word.text for word in beyond if not word.is_generic),
    )


def telling_words(phrase: str) -> list[str]:
    words = [word for word in words_in(phrase) if word.lower not in GRAMMAR]
    return [word.text for word in [word for word in words if not word.is_generic] or words]


def _names(conn: Connection, words: Sequence[Word], of_products: set[int], of_needs: set[int]) -> set[int]:
    """Known vendors and products, what else is written as a name, and file numbers."""
    rare = {at for at, word in enumerate(words) if at not in of_needs and not word.is_plain and len(word.text) > 1}
    rare -= {at for at in rare if words[at].lower in LEGAL_FORMS}
    unsure = {words[at].lower for at in rare - of_products if not words[at].is_capitalised}
    vendors = _vendors_among(conn, unsure)
    found = of_products | {
        at
        for at in rare
        if words[at].is_capitalised or words[at].lower in vendors or re.search(r"\d-\d", words[at].text)
    }
    for at, word in enumerate(words):
        if at in of_needs or (word.only_asks and word.lower not in _COMPANY_ENDINGS):
            continue
        goes_on = word.follows_on and at - 1 in found and not words[at - 1].is_possessive
        is_rest = word.lower in _COMPANY_ENDINGS or word.text.isdigit() or (word.is_capitalised and not word.is_generic)
        is_marked = at and words[at - 1].lower in ("in", "at", "from") and not word.is_generic
        if (goes_on and is_rest) or (word.is_capitalised and (is_marked or word.lower in _vendor_names())):
            found.add(at)
    return found


def _editions(words: Sequence[Word]) -> set[int]:
    """A year that is no period names a product's edition, with the word or two before it."""
    years = (at for at, word in enumerate(words) if re.fullmatch(r"20\d\d", word.text))
    return {at for year in years for at in range(max(year - 2, 0), year + 1) if not words[at].only_asks}


def _vendors_among(conn: Connection, words: set[str]) -> set[str]:
    """Those with which a vendor's name begins."""
    known = words & _vendor_names()
    if unknown := sorted(words - known):
        first_word = func.lower(func.rtrim(func.split_part(readings.c.vendor, " ", 1), ","))
        known |= set(
            conn.scalars(select(first_word).where(first_word.in_(unknown), readings.c.side == "demand").distinct())
        )
    return known


def _qualifies(words: Sequence[Word], at: int) -> bool:
    """ "Contract" and "school" only ask, but not in "contract tracking" or "school bus"."""
    is_noun = words[at].lower in ("contract", "school", "meeting", "work", "business", "customer", "vendor", "bid")
    following = words[at + 1]
    return is_noun and following.follows_on and following.is_plain and not following.lower.endswith(("ly", "ed"))


def _runs(words: Sequence[Word], chosen: set[int]) -> list[range]:
    runs: list[range] = []
    for at in sorted(chosen):
        if runs and runs[-1].stop == at and words[at].follows_on and not words[at - 1].is_possessive:
            runs[-1] = range(runs[-1].start, at + 1)
        else:
            runs.append(range(at, at + 1))
    return runs


def _is_a_thing(words: Sequence[Word], run: range) -> bool:
    before = [word for word in words[: run.start] if word.lower not in _ARTICLES]
    is_led = bool(before) and (before[-1].lower in _LEADS_TO_A_THING or before[-1].is_possessive)
    is_followed = run.stop < len(words) and bool(_FOLLOWS_A_THING.match(words[run.stop].text))
    return is_led or is_followed or len(run) > 1


def _may_be_a_thing(words: Sequence[Word], run: range) -> bool:
    """It follows an article, but not as in "at the moment", or in a question about "anything"."""
    before = [word.lower for word in words[: run.start]]
    is_idiom = before[-2:] in (["at", "the"], ["in", "the"], ["by", "the"]) or {"anything", "everything"} & {*before}
    return bool(before) and before[-1] in _ARTICLES and not is_idiom


def _without_endings(name: str) -> str:
    """Records write "Axon" and "Axon Enterprise, Inc." alike."""
    words = name.split()
    while len(words) > 1 and words[-1].lower() in LEGAL_FORMS:
        words.pop()
    return " ".join(words)


@lru_cache(maxsize=2)
def _topics(needs: tuple[Need, ...], categories: tuple[tuple[str, str], ...]) -> Topics:
    return Topics(needs, categories)


@cache
def _vendor_names() -> frozenset[str]:
    """The bundled registry's, since the home's would tell a founder of other startups."""
    names = [name for vendor in bundled_vendors() for name in (vendor.name, *vendor.aliases)]
    first_words = (word for name in names for word in words_in(name)[:1] if not word.is_plain)
    return frozenset({*(" ".join(stems(name)) for name in names), *(word.lower for word in first_words)})

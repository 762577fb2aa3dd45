"""What a phrase must show before sources search for it. A loop with no guards would feed on its own results."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

from sqlalchemy import Connection, and_, func, select

from intel_pipeline.categorize.keywords import is_boilerplate
from intel_pipeline.demand import Signal
from intel_pipeline.learning.mentions import RECENT_DAYS, contains, density, overlap, plain, signals_by_buyer
from intel_pipeline.signals.lexicon import is_dictionary_word, word_kind
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.text.sentences import sentences
from intel_pipeline.text.words import WORD

LEAST_BUYERS = 3
LEAST_SOURCES = 2
MOST_FROM_ONE_BUYER = 0.5
LEAST_DENSITY = 0.4
LEAST_RELEVANT_SHARE = 0.6


def independent(mentions: Sequence[Signal], phrases: Sequence[str]) -> list[Signal]:
    """The signals that count as evidence: demand or news, unless only a search for this same subject fetched it."""

    def prompted(mention: Signal) -> bool:
        searches = mention.found_by
        return bool(searches) and all(any(overlap(search, phrase) for phrase in phrases) for search in searches)

    return [one for one in mentions if (one.is_demand or one.side == "news") and not prompted(one)]


def objection(keyword: str, mentions: Sequence[Signal]) -> str | None:
    """Why these signals do not earn the keyword a place, or None if they do."""
    if is_boilerplate(keyword):
        return "procurement boilerplate"
    if why := too_narrow(mentions):
        return why
    if len({mention.source for mention in mentions}) < LEAST_SOURCES:
        return "only one source"
    if density([one.vector for one in mentions]) < LEAST_DENSITY:
        return "its signals are about different things"
    if is_personal_name(keyword):
        return "a person's name"
    if _buyers_in_own_words(plain(keyword), mentions) < LEAST_BUYERS:
        return f"fewer than {LEAST_BUYERS} buyers use it in their own words"
    return None


def too_narrow(mentions: Sequence[Signal], most_from_one: float = MOST_FROM_ONE_BUYER) -> str | None:
    by_buyer = signals_by_buyer(mentions)
    if len(by_buyer) < LEAST_BUYERS:
        return f"fewer than {LEAST_BUYERS} buyers"
    return "mostly one buyer" if max(by_buyer.values()) > most_from_one * by_buyer.total() else None


def is_personal_name(keyword: str) -> bool:
    words = WORD.findall(keyword.lower())
    kinds = [word_kind(word) for word in words]
    if len(words) == 1:
        return kinds[0] in ("given", "surname") and not is_dictionary_word(words[0])
    names = ("given", "surname", "unknown")
    return any(
        (first == "given" and second in names)
        or (first in names and second == "surname" and not is_dictionary_word(word))
        for (first, _), (second, word) in pairwise(zip(kinds, words, strict=True))
    )


def relevant_shares(conn: Connection, keywords: Sequence[str], day: date) -> dict[str, float]:
    """Of the recent signals that hold each keyword, the share that is relevant: what a search for it would bring."""
    if not keywords:
        return {}
    signal = signals_as_of(day)
    recent = select(signal.c.relevant, func.lower(signal.c.title + " " + signal.c.text).label("words")).where(
        signal.c.side == "demand",
        signal.c.relevant.is_not(None),
        signal.c.published_on >= day - timedelta(days=RECENT_DAYS - 1),
    )
    texts = recent.cte().prefix_with("MATERIALIZED")
    holds = [texts.c.words.regexp_match(search_pattern(keyword)) for keyword in keywords]
    shares = [
        func.count().filter(and_(found, texts.c.relevant)) / func.greatest(func.count().filter(found), 1)
        for found in holds
    ]
    row = conn.execute(select(*shares).select_from(texts)).one()
    return {keyword: round(float(share), 2) for keyword, share in zip(keywords, row, strict=True)}


def search_pattern(keyword: str) -> str:
    """A PostgreSQL pattern for lower-case text, which allows plurals and hyphens."""
    spellings = zip(WORD.findall(keyword.lower()), plain(keyword).split(), strict=True)
    return r"\m" + r"\W+".join(f"(?:{word}|{stem})(?:e?s)?" for word, stem in spellings) + r"\M"


def _buyers_in_own_words(keyword: str, mentions: Sequence[Signal]) -> int:
    """A sentence that a portal or a template puts in many buyers' notices speaks for one of them at most."""
    in_titles = set()
    by_sentence: dict[str, str] = {}
    for mention in mentions:
        if mention.buyer_id and contains(plain(mention.title), keyword):
            in_titles.add(mention.buyer_id)
        elif mention.buyer_id:
            parts = map(plain, sentences(mention.text))
            if first := next((sentence for sentence in parts if contains(sentence, keyword)), None):
                # Only the words around it: a template fills in names and dates elsewhere.
                before, _, after = f" {first} ".partition(f" {keyword} ")
                by_sentence.setdefault(" ".join([*before.split()[-3:], "|", *after.split()[:3]]), mention.buyer_id)
    return len(in_titles | set(by_sentence.values()))

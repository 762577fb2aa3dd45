"""Which concepts of the last 30 days would make good search keywords."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from sqlalchemy import Connection, Engine, func, select

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.demand import Signal
from intel_pipeline.learning import guards, watchlist
from intel_pipeline.learning.concepts import concepts_on
from intel_pipeline.learning.grouping import Group, group_phrases
from intel_pipeline.learning.mentions import (
    RECENT_DAYS,
    contains,
    density,
    examples,
    load_mentions,
    plain,
    signals_by_buyer,
)
from intel_pipeline.review.queue import decided_keys
from intel_pipeline.store.tables.learning import keyword_suggestions

MAX_CANDIDATES = 40  # Each costs a search through the month's signals.
RISING_WEIGHT = 3
CITED = 20


@dataclass(frozen=True)
class Suggestion:
    keyword: str
    evidence: dict[str, Any]


@dataclass(frozen=True)
class Judged:
    passed: list[Suggestion]  # Best first.
    refused: dict[str, str]  # Each with the guard that stopped it.


def judge_concepts(db: Engine, day: date) -> Judged:
    with db.connect() as conn:
        mentions = load_mentions(conn, day, RECENT_DAYS, with_text=True)
        rising = {plain(phrase) for c in concepts_on(conn, day) if c.trending or c.emerging for phrase in c.phrases}
        taken = settled_keywords(conn)

    def weight(group: Group) -> int:
        return len(signals_by_buyer(group.mentions)) * (RISING_WEIGHT if plain(group.phrases[0]) in rising else 1)

    groups = group_phrases(mentions, partial(embed_stored, db))
    passed, refused = list[Suggestion](), dict[str, str]()
    for group in sorted(groups, key=lambda group: (-weight(group), group.name)):
        keyword = group.name.lower()
        evidence = guards.independent(group.mentions, [keyword, *group.phrases])
        if why := guards.objection(keyword, evidence) or _repeats(group, taken):
            refused[keyword] = why
        elif len(passed) < MAX_CANDIDATES:
            passed.append(Suggestion(keyword, _evidence(group, evidence)))
    with db.connect() as conn:
        shares = guards.relevant_shares(conn, [suggestion.keyword for suggestion in passed], day)
    kept: list[Suggestion] = []
    for suggestion in passed:
        share = shares[suggestion.keyword]
        if share < guards.LEAST_RELEVANT_SHARE:
            refused[suggestion.keyword] = f"only {share:.0%} of the notices that hold it are relevant"
        elif same := next((other for other in kept if same_search(suggestion.keyword, other.keyword)), None):
            refused[suggestion.keyword] = f"the same subject as {same.keyword!r}"
        else:
            kept.append(Suggestion(suggestion.keyword, suggestion.evidence | {"relevant_share": share}))
    return Judged(kept, refused)


def settled_keywords(conn: Connection) -> set[str]:
    """Those that are watched, once were, or were turned down."""
    known = {entry.keyword for entry in watchlist.watched(conn)} | {c.keyword for c in watchlist.history(conn)}
    return known | decided_keys(conn, "keyword")


def latest_suggestions(conn: Connection) -> list[Suggestion]:
    """The newest week's, without those that were settled since."""
    newest = select(func.max(keyword_suggestions.c.week)).scalar_subquery()
    query = select(*keyword_suggestions.c["keyword", "evidence"]).where(keyword_suggestions.c.week == newest)
    settled = settled_keywords(conn)
    found = [Suggestion(*row) for row in conn.execute(query) if row.keyword not in settled]
    return sorted(found, key=lambda suggestion: (-suggestion.evidence["buyers"], suggestion.keyword))


def same_search(keyword: str, other: str) -> bool:
    """Equal, or one inside the other. A single broad word such as "data" does not stand for every phrase with it."""
    shorter, longer = sorted((plain(keyword), plain(other)), key=len)
    return shorter == longer or (" " in shorter and contains(longer, shorter))


def _repeats(group: Group, taken: set[str]) -> str | None:
    """A keyword that was settled must not come back under another of its concept's phrases."""
    phrases = {plain(phrase) for phrase in group.phrases}
    same = sorted(keyword for keyword in taken if plain(keyword) in phrases or same_search(keyword, group.name))
    return f"already settled as {same[0]!r}" if same else None


def _evidence(group: Group, mentions: list[Signal]) -> dict[str, Any]:
    newest = mentions[::-1]
    return {
        "signals": len(mentions),
        "buyers": len(signals_by_buyer(mentions)),
        "sources": sorted({mention.source for mention in mentions}),
        "examples": examples(newest),
        "phrases": group.phrases[:8],
        "density": density([one.vector for one in mentions]),
        "signal_ids": [mention.id for mention in newest[:CITED]],
    }

"""Concepts, the stored keyword clusters: phrases that mean the same, how often each is asked for, and since when."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date, timedelta
from functools import partial

from sqlalchemy import Connection, Engine, delete, desc, func, insert, select

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.demand import Signal
from intel_pipeline.learning.grouping import Group, group_phrases
from intel_pipeline.learning.mentions import RECENT_DAYS, density, load_mentions, plain, signals_by_buyer
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.insights import analyses, insights
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.learning import concepts

HISTORY_DAYS = 365
LEAST_BUYERS = 3
SPECIFIC_SHARE = 0.8
CITED_SIGNALS = 20


@dataclass(frozen=True)
class Concept:
    name: str
    phrases: list[str]
    first_seen: date
    last_seen: date
    signals: int  # In the last year.
    buyers: int
    velocity: float  # Signals a week in the last 30 days, less those in the 30 days before.
    density: float
    emerging: bool
    category: str | None  # Set if the concept is specific to one.
    signal_ids: list[str]  # The newest.
    trending: bool = False  # Not stored: the last analysis found it rising.


_STORED = [field.name for field in fields(Concept) if field.name in concepts.c]


def build_concepts(db: Engine, day: date) -> list[Concept]:
    """Work out the concepts as of `day` and store them, in place of that day's earlier ones."""
    with db.connect() as conn:
        mentions = load_mentions(conn, day, HISTORY_DAYS)
    groups = group_phrases(mentions, partial(embed_stored, db))
    with db.begin() as conn:
        first_uses = _first_uses(conn, groups, day)
        has_past = len(_recent(mentions, day)) < len(mentions)
        found = [_describe(group, day, first_uses, has_past) for group in groups]
        lock_transaction(conn, f"concepts:{day}")
        conn.execute(delete(concepts).where(concepts.c.day == day))
        if found:
            conn.execute(
                insert(concepts), [{"day": day} | {name: getattr(one, name) for name in _STORED} for one in found]
            )
        return concepts_on(conn, day)


def concepts_on(conn: Connection, day: date) -> list[Concept]:
    """The concepts of the last analysed day up to `day`: rising ones first, then by buyers."""
    newest = select(func.max(concepts.c.day)).where(concepts.c.day <= day).scalar_subquery()
    rising = _rising(conn, day)
    rows = conn.execute(select(*concepts.c[*_STORED]).where(concepts.c.day == newest)).mappings()
    found = [Concept(**row, trending=row["name"] in rising) for row in rows]
    return sorted(found, key=lambda one: (not (one.trending or one.emerging), -one.buyers, -one.signals, one.name))


def cluster_names(conn: Connection, day: date) -> dict[str, str]:
    """The concept of each plain phrase that has one."""
    return {plain(phrase): concept.name for concept in concepts_on(conn, day) for phrase in concept.phrases}


def _rising(conn: Connection, day: date) -> set[str]:
    """The topics of the rising trends, and those folded into them."""
    analysed = select(func.max(analyses.c.day)).where(analyses.c.day <= day).scalar_subquery()
    query = select(insights.c.details).where(insights.c.as_of == analysed, insights.c.direction.in_(["new", "rising"]))
    return {name for details in conn.scalars(query) for name in (details["topic"], *details["keywords"])}


def _describe(group: Group, day: date, first_uses: dict[str, date], has_past: bool) -> Concept:
    """With no earlier signals at all, nothing can be called new."""
    mentions = group.mentions
    recent = _recent(mentions, day)
    before = _recent(mentions, day - timedelta(days=RECENT_DAYS))
    first_seen = min(mentions[0].day, *(first_uses.get(plain(phrase), day) for phrase in group.phrases))
    has_spread = has_past and len(signals_by_buyer(recent)) >= LEAST_BUYERS
    return Concept(
        name=group.name,
        phrases=group.phrases,
        first_seen=first_seen,
        last_seen=mentions[-1].day,
        signals=len(mentions),
        buyers=len(signals_by_buyer(mentions)),
        velocity=round((len(recent) - len(before)) * 7 / RECENT_DAYS, 2),
        density=density([one.vector for one in mentions]),
        emerging=has_spread and (day - first_seen).days < RECENT_DAYS,
        category=_specific_category(mentions),
        signal_ids=[mention.id for mention in reversed(mentions[-CITED_SIGNALS:])],
    )


def _recent(mentions: Sequence[Signal], day: date) -> list[Signal]:
    return [mention for mention in mentions if 0 <= (day - mention.day).days < RECENT_DAYS]


def _specific_category(mentions: Sequence[Signal]) -> str | None:
    category, count = Counter(None if mention.unfit else mention.category for mention in mentions).most_common(1)[0]
    return category if count >= max(LEAST_BUYERS, SPECIFIC_SHARE * len(mentions)) else None


def _first_uses(conn: Connection, groups: Sequence[Group], day: date) -> dict[str, date]:
    """Uses from before the year that is clustered."""
    phrases = [phrase for group in groups for phrase in group.phrases]
    phrase, published = func.unnest(labels.c.keywords).label("phrase"), facts.c.published_on
    query = select(phrase, func.min(published).label("first"))
    query = query.join_from(labels, facts, facts.c.version_id == labels.c.version_id)
    query = query.where(labels.c.keywords.overlap(phrases), published <= day - timedelta(days=HISTORY_DAYS))
    uses = conn.execute(query.group_by("phrase").order_by(desc("first")))
    return {plain(used): first for used, first in uses}

"""Concepts: how often each is asked for, since when, and whether that is changing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from datetime import date, timedelta
from functools import partial

from sqlalchemy import Connection, Engine, delete, desc, func, insert, select

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.demand import Signal
from intel_pipeline.learning.grouping import Group, group_phrases
from intel_pipeline.learning.mentions import RECENT_DAYS, density, load_mentions, plain, signals_by_buyer
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.learning import concepts
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.views import local_day

HISTORY_DAYS = 365
LEAST_BUYERS = 3
TRENDING_BELOW_P = 0.01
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
    trending: bool
    emerging: bool
    category: str | None  # Set if the concept is specific to one.
    signal_ids: list[str]  # The newest.


def build_concepts(db: Engine, day: date) -> list[Concept]:
    """Work out the concepts as of `day` and store them, in place of that day's earlier ones."""
    with db.connect() as conn:
        mentions = load_mentions(conn, day, HISTORY_DAYS)
    groups = group_phrases(mentions, partial(embed_stored, db))
    with db.begin() as conn:
        first_uses = _first_uses(conn, groups, day)
        recent = len(_recent(mentions, day))
        recent_share = recent / len(mentions) if recent < len(mentions) else None
        found = [_describe(group, day, first_uses, recent_share) for group in groups]
        lock_transaction(conn, f"concepts:{day}")
        conn.execute(delete(concepts).where(concepts.c.day == day))
        if found:
            conn.execute(insert(concepts), [{"day": day, **asdict(concept)} for concept in found])
        return concepts_on(conn, day)


def concepts_on(conn: Connection, day: date) -> list[Concept]:
    """The concepts of the last analysed day up to `day`: rising ones first, then by buyers."""
    newest = select(func.max(concepts.c.day)).where(concepts.c.day <= day).scalar_subquery()
    query = select(*(concepts.c[field.name] for field in fields(Concept))).where(concepts.c.day == newest)
    query = query.order_by((concepts.c.trending | concepts.c.emerging).desc(), concepts.c.buyers.desc())
    return [Concept(*row) for row in conn.execute(query.order_by(concepts.c.signals.desc(), concepts.c.name))]


def _describe(group: Group, day: date, first_uses: dict[str, date], recent_share: float | None) -> Concept:
    """`recent_share` is the share of all signals that are recent. With no earlier ones, nothing can be called new."""
    mentions = group.mentions
    recent = _recent(mentions, day)
    before = _recent(mentions, day - timedelta(days=RECENT_DAYS))
    first_seen = min(mentions[0].day, *(first_uses.get(plain(phrase), day) for phrase in group.phrases))
    # A new search finds more of its own subject. That is no rise in demand.
    unprompted = [mention for mention in mentions if not mention.found_by]
    has_spread = recent_share is not None and len(signals_by_buyer(recent)) >= LEAST_BUYERS
    return Concept(
        name=group.name,
        phrases=group.phrases,
        first_seen=first_seen,
        last_seen=mentions[-1].day,
        signals=len(mentions),
        buyers=len(signals_by_buyer(mentions)),
        velocity=round((len(recent) - len(before)) * 7 / RECENT_DAYS, 2),
        density=density([one.vector for one in mentions]),
        trending=has_spread and _outruns(unprompted, day, recent_share or 0),
        emerging=has_spread and (day - first_seen).days < RECENT_DAYS,
        category=_specific_category(mentions),
        signal_ids=[mention.id for mention in reversed(mentions[-CITED_SIGNALS:])],
    )


def _recent(mentions: Sequence[Signal], day: date) -> list[Signal]:
    return [mention for mention in mentions if 0 <= (day - mention.day).days < RECENT_DAYS]


def _outruns(mentions: Sequence[Signal], day: date, recent_share: float) -> bool:
    """Whether more of them are recent than chance allows. A buyer counts once a week, however much it posts."""
    from scipy.stats import binom

    asks = list(
        {(mention.buyer_id or mention.source, (day - mention.day).days // 7): mention for mention in mentions}.values()
    )
    return bool(binom.sf(len(_recent(asks, day)) - 1, len(asks), recent_share) < TRENDING_BELOW_P)


def _specific_category(mentions: Sequence[Signal]) -> str | None:
    category, count = Counter(None if mention.unfit else mention.category for mention in mentions).most_common(1)[0]
    return category if count >= max(LEAST_BUYERS, SPECIFIC_SHARE * len(mentions)) else None


def _first_uses(conn: Connection, groups: Sequence[Group], day: date) -> dict[str, date]:
    """Uses from before the year that is clustered."""
    phrases = [phrase for group in groups for phrase in group.phrases]
    phrase, published = func.unnest(labels.c.keywords).label("phrase"), local_day(notice_versions.c.published_at)
    query = select(phrase, func.min(published).label("first")).join_from(labels, notice_versions)
    query = query.where(labels.c.keywords.overlap(phrases), published <= day - timedelta(days=HISTORY_DAYS))
    uses = conn.execute(query.group_by("phrase").order_by(desc("first")))
    return {plain(used): first for used, first in uses}

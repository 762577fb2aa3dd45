"""New categories, proposed from the relevant signals that fit none, and what approving one does."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
from sqlalchemy import Connection, Engine, func, or_, select

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.categorize.model import Category
from intel_pipeline.categorize.stage import relabel
from intel_pipeline.categorize.taxonomy import add_category, load_taxonomy, slug_of
from intel_pipeline.learning import guards, watchlist
from intel_pipeline.learning.mentions import (
    RECENT_DAYS,
    centre,
    density,
    examples,
    last_day_of,
    load_mentions,
    plain,
    signals_by_buyer,
)
from intel_pipeline.learning.naming import name_topic, terms_of
from intel_pipeline.learning.suggestions import settled_keywords
from intel_pipeline.learning.topics import LEAST_SIGNALS, Topic, find_topics
from intel_pipeline.review.queue import ReviewItem, propose
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.review import review_items
from intel_pipeline.store.tables.signals import notice_versions

PROPOSALS_PER_WEEK = 3
TRAINING_EXAMPLES = 30
SEARCH_TERMS = 3
SAME_TOPIC_COSINE = 0.8
MOST_FROM_ONE_BUYER = 0.75  # Looser than for keywords: a person always decides, and one large city may lead a topic.


@dataclass
class ProposalResult:
    unfit: int
    topics: int = 0
    proposed: int = 0
    status: str = ""
    preview: list[dict[str, Any]] = field(default_factory=list)


def propose_categories(db: Engine, week: date) -> ProposalResult:
    day = last_day_of(week)
    with db.connect() as conn:
        unfit = [mention for mention in load_mentions(conn, day, RECENT_DAYS, with_text=True) if mention.unfit]
    topics = find_topics(settings_of(db).embedding_model, unfit)
    result = ProposalResult(len(unfit), len(topics))
    with advisory_lock(db, "category-proposals"):
        for topic in topics:
            outcome = _consider(db, topic, day) if result.proposed < PROPOSALS_PER_WEEK else "over this week's cap"
            result.proposed += outcome == "proposed"
            result.preview.append({"phrases": topic.phrases[:3], "signals": len(topic.mentions), "outcome": outcome})
    result.status = "too few to cluster" if len(unfit) < LEAST_SIGNALS else "clustered"
    return result


def approve_category(db: Engine, item: ReviewItem) -> None:
    """Safe to repeat. The watchlist comes last, so that an approval that fails changes no search."""
    category = Category(**item.payload["category"])
    with db.begin() as conn:
        add_category(conn, category)
        doubtful = _versions_that_may_fit(conn, category)
    relabel(db, doubtful)
    evidence = {"category": category.slug, **item.evidence}
    with db.begin() as conn:
        settled = settled_keywords(conn)
        for term in item.evidence["search_terms"]:
            if term not in settled:
                watchlist.add(conn, term, watchlist.Cause(item.decided_by or "review", "category", evidence))


def _consider(db: Engine, topic: Topic, day: date) -> str:
    if why := guards.too_narrow(topic.mentions, MOST_FROM_ONE_BUYER):
        return why
    terms = terms_of(topic)
    if not terms:
        return "its buyers share no phrase"
    titles = list(dict.fromkeys(mention.title[:200] for mention in topic.mentions))[:TRAINING_EXAMPLES]
    earlier = _earlier_proposal(db, titles)
    if earlier and earlier.status != "open":
        return f"{earlier.status} before"
    with db.connect() as conn:
        taxonomy = load_taxonomy(conn)
        search_terms = _search_terms(conn, terms, day)
    named = name_topic(db, topic, terms, [category.name for category in taxonomy])
    slug = slug_of(named.name)
    if not slug or any(slug in (category.slug, slug_of(category.name)) for category in taxonomy):
        return f"{named.name} is a category already"
    buyers = len(signals_by_buyer(topic.mentions))
    evidence = {
        "description": named.description,
        "examples": examples(topic.mentions),
        "signals": len(topic.mentions),
        "buyers": buyers,
        "search_terms": search_terms,
        "density": density([one.vector for one in topic.mentions]),
        "signal_ids": [mention.id for mention in topic.mentions[:TRAINING_EXAMPLES]],
    }
    category = {"slug": slug, **named.model_dump(), "examples": titles, "terms": terms}
    title = f"New category: {named.name} ({len(topic.mentions)} signals from {buyers} buyers)"
    with db.begin() as conn:
        item = propose(conn, "category", earlier.key if earlier else slug, title, evidence, {"category": category}, 0.9)
    return "proposed" if item else "decided before"


def _earlier_proposal(db: Engine, titles: list[str]) -> Any:
    """A topic's members and name drift from week to week, so it is recognised by what its titles mean."""
    with db.connect() as conn:
        items = conn.execute(select(review_items).filter_by(kind="category").order_by(review_items.c.id)).all()
    if not items:
        return None
    centres = np.array([centre(embed_stored(db, item.payload["category"]["examples"])) for item in items])
    closeness = centres @ centre(embed_stored(db, titles))
    return items[closeness.argmax()] if closeness.max() >= SAME_TOPIC_COSINE else None


def _search_terms(conn: Connection, terms: list[str], day: date) -> list[str]:
    """Those that would mostly bring relevant notices. A single word is too broad beside a phrase."""
    shares = guards.relevant_shares(conn, terms, day)
    usable = [term for term in terms if shares[term] >= guards.LEAST_RELEVANT_SHARE]
    return ([term for term in usable if " " in plain(term)] or usable)[:SEARCH_TERMS]


def _versions_that_may_fit(conn: Connection, category: Category) -> list[int]:
    """Every doubtful one, and those that use the category's terms, wherever they were put."""
    words = func.lower(notice_versions.c.title + " " + notice_versions.c.text)
    uses_a_term = words.regexp_match("|".join(guards.search_pattern(term) for term in category.terms))
    query = select(labels.c.version_id).join_from(labels, notice_versions)
    return list(conn.scalars(query.where(or_(labels.c.relevant & labels.c.unfit, uses_a_term))))

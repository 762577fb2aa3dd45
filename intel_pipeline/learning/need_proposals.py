"""New needs for the topic tree, proposed from the keyword clusters that it does not name.

The tree reads the approved ones from the review queue, which makes the labels stale.
"""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date

from sqlalchemy import Engine

from intel_pipeline.categorize.model import Need
from intel_pipeline.categorize.taxonomy import load_taxonomy, slug_of
from intel_pipeline.demand import Signal
from intel_pipeline.learning import guards
from intel_pipeline.learning.concepts import Concept, concepts_on
from intel_pipeline.learning.mentions import contains, examples, last_day_of, load_mentions, plain, signals_by_buyer
from intel_pipeline.review.queue import decided_keys, open_items, propose, withdraw

MOST_OPEN = 3
DAYS = 90
WITHOUT_NEED_SHARE = 0.75


def propose_needs(db: Engine, week: date) -> int:
    """Returns how many wait for review. A cluster that was decided on does not return under another of its phrases."""
    day = last_day_of(week)
    with db.begin() as conn:
        demand = [signal for signal in load_mentions(conn, day, DAYS) if signal.is_demand]
        titles = {signal: plain(signal.title) for signal in demand}
        categories = {category.slug: category for category in load_taxonomy(conn)}
        needs = [need for category in categories.values() for need in category.needs]
        taken = decided_keys(conn, "need") | {slug for need in needs for slug in (need.slug, slug_of(need.name))}
        proposed: list[str] = []
        for concept in concepts_on(conn, day):
            slugs = {slug_of(phrase) for phrase in (concept.name, *concept.phrases)}
            if len(proposed) == MOST_OPEN or not concept.category or slugs & taken or not slug_of(concept.name):
                continue
            phrases = [plain(phrase) for phrase in (concept.name, *concept.phrases)]
            about = [signal for signal, title in titles.items() if any(contains(title, one) for one in phrases)]
            unnamed = [signal for signal in about if not signal.needs and signal.category == concept.category]
            if len(unnamed) < WITHOUT_NEED_SHARE * len(about) or guards.too_narrow(unnamed):
                continue
            if not guards.is_personal_name(concept.name):
                need = _need(concept, concept.category, unnamed)
                within = categories[need.category].name if need.category in categories else need.category
                title = f"New need in {within}: {need.name} ({len(signals_by_buyer(unnamed))} buyers)"
                ids = [signal.id for signal in unnamed[-20:]]
                evidence = {"phrases": need.phrases, "examples": examples(unnamed), "signal_ids": ids}
                propose(conn, "need", need.slug, title, evidence, {"need": asdict(need)}, 0.7)
                proposed.append(need.slug)
                titles = {signal: title for signal, title in titles.items() if signal not in unnamed}
        withdraw(conn, "need", [item.key for item in open_items(conn, "need") if item.key not in proposed])
    return len(proposed)


def _need(concept: Concept, category: str, signals: Sequence[Signal]) -> Need:
    """Its phrases are those that the titles use, without any that holds the name already."""
    name = plain(concept.name)
    others = [
        phrase
        for phrase in concept.phrases
        if not contains(plain(phrase), name) and any(contains(plain(one.title), plain(phrase)) for one in signals)
    ]
    return Need(slug_of(concept.name), concept.name, category, (concept.name, *others))

"""A listing's first rules: learned when it is added or, where its page could not be read then, when it is collected."""

from contextlib import suppress
from datetime import date

from sqlalchemy import Connection, Engine

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.extraction.fit import says_it_is_empty
from intel_pipeline.extraction.learner import LearnedRules
from intel_pipeline.healing import queries
from intel_pipeline.healing.live_page import live_reply, save_unread
from intel_pipeline.healing.reading import page_of
from intel_pipeline.healing.relearn import learn_from
from intel_pipeline.healing.requests import AUTOMATIC, latest_request
from intel_pipeline.healing.review import ask_about_rules, was_asked_about
from intel_pipeline.healing.versions import install, learned_rules
from intel_pipeline.records import Source
from intel_pipeline.sources.client import FetchError
from intel_pipeline.sources.collect import CollectResult, collect_day
from intel_pipeline.sources.connectors import declared_by, is_fetched
from intel_pipeline.sources.connectors.listing import Listing
from intel_pipeline.sources.messages import Reply, WrongShape
from intel_pipeline.sources.registry import add_source, get_source, validate


def add_and_learn(db: Engine, source: Source, by: str) -> str | None:
    """Add a source. A listing without selectors learns them from its page. Returns a note for the person."""
    validate(source)
    reply, learned, note = None, LearnedRules(), None
    if _lacks_rules(source):
        try:
            page = page_of(source, reply := live_reply(db, source))
            learned = learn_from(db, source, page)
            if learned.verdict == "refused" and not says_it_is_empty(page):
                hint = "If a script draws the list, add the option render=true."
                raise UserError(f"No list of records was found on that page: {learned.refusal}. {hint}")
        except (FetchError, WrongShape) as error:
            note = f"Its page could not be read ({error}), so its selectors are learned at its first collection."
    with db.begin() as conn:
        add_source(conn, source)
        return take_first_rules(conn, source, learned, by, reply) or note


def take_first_rules(
    conn: Connection, source: Source, learned: LearnedRules, by: str, reply: Reply | None = None
) -> str | None:
    """Installs them or asks about them, as the gate said. Returns a note for the person."""
    if learned.verdict == "sure":
        install(conn, source.slug, learned_rules(learned, by))
        return f"Learned selectors that read {len(learned.records)} records."
    if learned.verdict == "ask":
        item_id = ask_about_rules(conn, source, learned, fetch_id=save_unread(conn, source, reply) if reply else None)
        return (
            f"Its sample waits in review as item {item_id} ({learned.refusal}). Nothing is stored until it is approved."
        )
    return None


def learn_and_collect(
    db: Engine, slug: str, day: date, run_id: str | None = None, patient: bool = True, changes_only: bool = False
) -> CollectResult:
    """`collect_day`, after a listing that has never had rules has learned them."""
    with db.connect() as conn:
        source = get_source(conn, slug)
        is_due = source.status == "active" and day == clock.today() and _never_learned(conn, source)
    if is_due:
        with suppress(FetchError, WrongShape):  # The collection meets the same fault, and reports it.
            learned = learn_from(db, source, page_of(source, reply := live_reply(db, source)))
            with db.begin() as conn:
                take_first_rules(conn, source, learned, AUTOMATIC, reply)
    return collect_day(db, slug, day, run_id, patient, changes_only)


def _lacks_rules(source: Source) -> bool:
    return declared_by(source).learns_selectors and Listing(source).rules is None


def _never_learned(conn: Connection, source: Source) -> bool:
    if not (_lacks_rules(source) and is_fetched(source)):
        return False
    slug = source.slug
    return not (queries.rule_versions(conn, slug) or latest_request(conn, slug) or was_asked_about(conn, slug))

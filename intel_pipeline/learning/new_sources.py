"""Adds a source that a person named, with its selectors and the shared keywords."""

from sqlalchemy import Engine

from intel_pipeline.healing.first_rules import add_and_learn
from intel_pipeline.learning import watchlist
from intel_pipeline.records import Source


def add_new_source(db: Engine, source: Source, by: str) -> str | None:
    """Returns a note for the person, if there is one."""
    note = add_and_learn(db, source, by)
    with db.begin() as conn:
        watchlist.extend_to_new_sources(conn, watchlist.Cause(by, "new_source"))
    return note

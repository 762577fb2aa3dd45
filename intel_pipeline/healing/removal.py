"""Removing a source, and putting it back. Its row stays, for the records that cite it and to keep the catalogue out."""

from sqlalchemy import Connection

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.healing.incidents import close_for
from intel_pipeline.healing.review import open_question
from intel_pipeline.review.queue import record_decision
from intel_pipeline.sources.registry import get_source, set_status
from intel_pipeline.store.state import get_state, set_state

RECORDS_STAY = "What it has collected stays in signals, insights and reports."


def remove_source(conn: Connection, slug: str, by: str) -> None:
    """No request goes to it again, it leaves the lists, and what was open about it is closed."""
    source = get_source(conn, slug)
    if source.status == "removed":
        return
    set_state(conn, _before_removal(slug), [source.status, source.status_reason])
    set_status(conn, slug, "removed", f"removed by {by}")
    close_for(conn, slug, clock.today())
    if question := open_question(conn, slug):
        record_decision(conn, question, "rejected", by, "The source was removed.")


def restore_source(conn: Connection, slug: str) -> None:
    """It gets the status that it had, so a site that said no stays blocked."""
    if get_source(conn, slug).status != "removed":
        raise UserError(f"{slug} is not removed.")
    set_status(conn, slug, *get_state(conn, _before_removal(slug), ["active"]))


def _before_removal(slug: str) -> str:
    return f"before_removal:{slug}"

"""Which of a matter's agenda items speaks for it."""

from typing import Any

from sqlalchemy import ColumnElement, Label, Text, case, cast, func

from intel_pipeline.store.tables.facts import VERSION

# The values of `extra["withdrawn"]`.
MEETING_OFF = "the meeting was called off"
LEFT_THE_AGENDA = "it left the agenda"
STRUCK_OUT = "it was struck out"


def of_agenda_items(value: ColumnElement[Any]) -> ColumnElement[Any]:
    """Null for every other notice, whose `extra` is then never unpacked."""
    return case((VERSION.signal_type == "agenda_item", value))


def precedence(stamp: ColumnElement[Any]) -> list[Label[Any]]:
    """The highest speaks: the item of the latest meeting that is on, and of two at one meeting the one still listed.

    The record of a matter that has reached no agenda yields to any meeting's item, unless it says "withdrawn".
    """
    version = VERSION
    why = version.extra["withdrawn"].astext
    is_bare = version.extra.has_key("is_matter_record") & version.stage.is_(None)
    values = {
        "standing": case((is_bare, 0), (why == MEETING_OFF, 1), else_=2),
        "meeting_at": func.coalesce(version.extra["meeting_at"].astext, cast(stamp, Text)),
        "is_listed": why.is_distinct_from(LEFT_THE_AGENDA),
    }
    return [of_agenda_items(value).label(name) for name, value in values.items()]

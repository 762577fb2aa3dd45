"""Stores and categorises a small import without Dagster, whose loading would take longer than the work."""

from dataclasses import asdict
from datetime import date
from time import perf_counter, time_ns
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, Engine, delete

from intel_pipeline.categorize.stage import LabelResult, label_pending
from intel_pipeline.logs import log_context
from intel_pipeline.signals.write import WriteResult, normalize_staged
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.state import set_state
from intel_pipeline.store.tables.home import home_state
from intel_pipeline.vendors.listed import listed_names

MOST_ROWS = 100
_KEY = "unreported step"


class Step(NamedTuple):
    """An asset's work that was done outside a run, and that Dagster has yet to hear of."""

    asset: str
    slug: str
    day: date
    seconds: float
    figures: dict[str, Any]


def ingest_directly(db: Engine, slug: str, day: date) -> dict[str, dict[str, Any]]:
    """Does the assets' work on rows that are staged. Returns each asset's figures."""

    def note(asset: str, started: float, result: WriteResult | LabelResult) -> dict[str, dict[str, Any]]:
        step = Step(asset, slug, day, perf_counter() - started, asdict(result))
        with db.begin() as conn:
            set_state(conn, f"{_KEY} {time_ns()} {slug}", to_jsonable_python(step._asdict()))
        return {asset: step.figures}

    with log_context(source=slug):
        started = perf_counter()
        stored = note("normalized_signals", started, normalize_staged(db, slug, day, listed_names(settings_of(db))))
    started = perf_counter()
    return stored | note("categorized_signals", started, label_pending(db, day, day))


def take_unreported(conn: Connection) -> list[Step]:
    """Oldest first. They are forgotten when the transaction commits."""
    rows = conn.execute(delete(home_state).where(home_state.c.key.startswith(_KEY)).returning(home_state)).all()
    noted = (row.value for row in sorted(rows, key=lambda row: row.key))
    return [Step(**step | {"day": date.fromisoformat(step["day"])}) for step in noted]

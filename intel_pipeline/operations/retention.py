"""Deletes what has expired. Notices, and so every citation, stay."""

from datetime import timedelta

from sqlalchemy import Engine, delete, func

from intel_pipeline import clock
from intel_pipeline.leads.store import prune_leads
from intel_pipeline.llm.cache import prune_cache
from intel_pipeline.sources.pruning import prune_collection
from intel_pipeline.store.tables.access import credentials, sign_in_attempts
from intel_pipeline.store.tables.decisions import analysis_requests
from intel_pipeline.store.tables.metrics import metric_readings
from intel_pipeline.store.tables.outlets import startup_briefs


def prune(db: Engine) -> dict[str, int]:
    """Returns how many rows of each kind went."""
    now, read_at = clock.now(), metric_readings.c.read_at
    statements = {
        "sessions": delete(credentials).where(credentials.c.expires_at < now),
        "sign_in_attempts": delete(sign_in_attempts).where(sign_in_attempts.c.tried_at < now - timedelta(days=1)),
        "startup_briefs": delete(startup_briefs).where(startup_briefs.c.week < now.date() - timedelta(days=400)),
        "analysis_requests": delete(analysis_requests).where(
            analysis_requests.c.status == "served", analysis_requests.c.requested_at < now - timedelta(days=90)
        ),
        # After a week, one hour of each day's readings stands for the day.
        "metric_readings": delete(metric_readings).where(
            read_at < now - timedelta(days=7), func.extract("hour", read_at) != 12
        ),
    }
    with db.begin() as conn:
        pruned = {name: conn.execute(statement).rowcount for name, statement in statements.items()}
        return {**prune_collection(conn), "llm_cache": prune_cache(conn), "leads": prune_leads(conn), **pruned}

"""Deletes Dagster's old runs and events, but for what its UI shows of each asset's present state."""

from datetime import UTC, datetime
from typing import cast

import dagster as dg
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage
from sqlalchemy import text

# Dagster deletes a run only with its materialisations, which would show its partitions as missing. Hence SQL.
# Each statement stands alone, so the next night finishes a pruning that was cut short.
_STATEMENTS = {
    "runs": """
        DELETE FROM runs
        WHERE update_timestamp < :before AND status IN ('SUCCESS', 'FAILURE', 'CANCELED')
          AND id NOT IN (SELECT max(id) FROM runs WHERE status IN ('SUCCESS', 'FAILURE') GROUP BY pipeline_name)
    """,
    "events": """
        WITH old AS (
            SELECT id, run_id, timestamp,
                   asset_key IS NOT NULL
                   AND dagster_event_type IN ('ASSET_MATERIALIZATION', 'FRESHNESS_STATE_CHANGE')
                   AND id = max(id) OVER (PARTITION BY asset_key, dagster_event_type, partition) AS is_shown
            FROM event_logs
        ), gone AS (
            DELETE FROM event_logs USING old
            WHERE event_logs.id = old.id AND old.timestamp < :before AND old.is_shown IS NOT TRUE
              AND NOT EXISTS (SELECT FROM runs WHERE runs.run_id = old.run_id)
            RETURNING event_logs.id
        ), untagged AS (
            DELETE FROM asset_event_tags WHERE event_id IN (SELECT id FROM gone)
        )
        SELECT id FROM gone
    """,
    "check_results": """
        DELETE FROM asset_check_executions AS result
        WHERE create_timestamp < :before AND NOT EXISTS (SELECT FROM runs WHERE runs.run_id = result.run_id)
          AND id NOT IN (SELECT max(id) FROM asset_check_executions GROUP BY asset_key, check_name)
    """,
}


def prune_runs(instance: dg.DagsterInstance, before: datetime) -> dict[str, int]:
    """Keeps unfinished runs, and the newest of each job, partition and check. Returns how many of each kind went."""
    limit = {"before": before.astimezone(UTC).replace(tzinfo=None)}
    with cast(SqlEventLogStorage, instance.event_log_storage).index_connection() as conn:
        return {name: conn.execute(text(statement), limit).rowcount for name, statement in _STATEMENTS.items()}

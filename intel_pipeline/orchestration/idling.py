"""Keeps Dagster's services cheap while nothing happens. Dagster has no settings for these, so its pin matters here."""

from contextlib import suppress
from datetime import date

from dagster._core.errors import DagsterUserCodeUnreachableError
from dagster._core.remote_representation.code_location import GrpcServerCodeLocation
from dagster._core.workspace.context import IWorkspaceProcessContext
from dagster._daemon.controller import RELOAD_WORKSPACE_INTERVAL, DagsterDaemonController
from dagster._grpc import client

from intel_pipeline.clock import now
from intel_pipeline.orchestration.partitions import peek_first_source_day
from intel_pipeline.settings import Settings

# Dagster's are 30 and 5 seconds. Freshness is judged in days, and the second loop only retries runs that died.
DAEMON_LOOPS = {"FRESHNESS_DAEMON_INTERVAL_SECONDS": "600", "DAGSTER_EVENT_LOG_CONSUMER_DAEMON_INTERVAL_SECONDS": "15"}
_PING_SECONDS = 5  # Dagster's is 1. A code server ends after 20 seconds with none.


def ping_less_often() -> None:
    client.CLIENT_HEARTBEAT_INTERVAL = _PING_SECONDS


def quieten_daemon(settings: Settings) -> None:
    """The daemon keeps its connections, and its code server until that fails or the partitions' first day moves.

    Left alone, it connects anew for each query and imports the whole package in a new process every minute.
    """
    reload = DagsterDaemonController.check_workspace_freshness
    loaded_from: date = peek_first_source_day(settings)
    is_pooled = False

    def reload_if_stale(self: DagsterDaemonController, last_workspace_update_time: float) -> float:
        nonlocal loaded_from, is_pooled
        if not is_pooled:
            self._instance.optimize_for_webserver(statement_timeout=600_000, pool_recycle=600, max_overflow=-1)
            is_pooled = True
        if now().timestamp() - last_workspace_update_time <= RELOAD_WORKSPACE_INTERVAL:
            return last_workspace_update_time
        first_day = peek_first_source_day(settings)
        # A separate code server may have been given new code, and asking it again starts no process.
        if first_day == loaded_from and not settings.code_server and _code_answers(self._workspace_process_context):
            return now().timestamp()
        loaded_from = first_day
        return reload(self, last_workspace_update_time)

    DagsterDaemonController.check_workspace_freshness = reload_if_stale  # type: ignore[method-assign]


def _code_answers(workspace: IWorkspaceProcessContext) -> bool:
    (entry,) = workspace.create_request_context().get_code_location_entries().values()
    with suppress(DagsterUserCodeUnreachableError):
        return isinstance(entry.code_location, GrpcServerCodeLocation) and bool(entry.code_location.client.ping("up"))
    return False

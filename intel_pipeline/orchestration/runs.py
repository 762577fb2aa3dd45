"""Which runs are under way, and which only seem so because their process was killed."""

import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import dagster as dg
import psutil

SCHEDULER_OFF = dg.SkipReason("The scheduler is off (INTEL_SCHEDULER_ENABLED).")
RUNNING = dg.DefaultSensorStatus.RUNNING
SCHEDULED: dict[str, Any] = {"execution_timezone": "UTC", "default_status": dg.DefaultScheduleStatus.RUNNING}
MISSED_BEATS = 6
_HEARTBEAT_TAG = "intel/heartbeat"
_WORKING = [dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_WAITING = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING]


def runs_under_way(instance: dg.DagsterInstance, job_name: str) -> Sequence[dg.DagsterRun]:
    return instance.get_runs(dg.RunsFilter(job_name=job_name, statuses=_WAITING + _WORKING))


def partitions_under_way(instance: dg.DagsterInstance, job_name: str) -> set[str]:
    return {run.tags.get("dagster/partition", "") for run in runs_under_way(instance, job_name)}


@contextmanager
def heartbeat(instance: dg.DagsterInstance, run_id: str, interval: float) -> Iterator[None]:
    """Tags the run with its process and the time, again and again, so that any machine can tell if it died."""
    stopped = threading.Event()

    def beat() -> None:
        # A retry copies its parent's tags, so the run's own id is part of the value.
        instance.add_run_tags(run_id, {_HEARTBEAT_TAG: f"{run_id} {time.time():.0f} {_identity(psutil.Process())}"})

    def keep_beating() -> None:
        while not stopped.wait(interval):
            with suppress(Exception):  # The database may be restarting.
                beat()

    beat()
    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def fail_abandoned_runs(instance: dg.DagsterInstance, heartbeat_seconds: float) -> list[str]:
    """Fail the runs whose process is gone: they would hold their pool slots for good. Dagster then retries them."""
    abandoned = [run for run in instance.get_runs(dg.RunsFilter(statuses=_WORKING)) if _is_gone(run, heartbeat_seconds)]
    for run in abandoned:
        instance.report_run_failed(run, "The process of this run ended before the run did.")
        instance.event_log_storage.free_concurrency_slots_for_run(run.run_id)
    return [run.run_id for run in abandoned]


def _identity(process: psutil.Process) -> str:
    # Process ids are used again, so the start time is part of it. Counted from boot, it survives a clock change.
    return f"{socket.gethostname()} {process.pid} {process.create_time() - psutil.boot_time():.0f}"


def _is_gone(run: dg.DagsterRun, heartbeat_seconds: float) -> bool:
    if not run.tags.get(_HEARTBEAT_TAG, "").startswith(run.run_id):
        return False
    _, beaten_at, identity = run.tags[_HEARTBEAT_TAG].split(" ", 2)
    if not identity.startswith(f"{socket.gethostname()} "):
        return time.time() - float(beaten_at) > MISSED_BEATS * heartbeat_seconds
    try:
        process = psutil.Process(int(identity.split()[1]))
        return process.status() == psutil.STATUS_ZOMBIE or _identity(process) != identity
    except psutil.NoSuchProcess:
        return True

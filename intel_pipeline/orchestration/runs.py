"""Which runs are under way, and which only seem so because their process was killed."""

import socket
from typing import Any

import dagster as dg
import psutil

SCHEDULER_OFF = dg.SkipReason("The scheduler is off (INTEL_SCHEDULER_ENABLED).")

RUNNING = dg.DefaultSensorStatus.RUNNING
SCHEDULED: dict[str, Any] = {"execution_timezone": "UTC", "default_status": dg.DefaultScheduleStatus.RUNNING}
_PROCESS_TAG = "intel/process"
_WORKING = [dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_WAITING = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING]


def partitions_under_way(instance: dg.DagsterInstance, job_name: str) -> set[str]:
    runs = instance.get_runs(dg.RunsFilter(job_name=job_name, statuses=_WAITING + _WORKING))
    return {run.tags.get("dagster/partition", "") for run in runs}


def claim_run(instance: dg.DagsterInstance, run_id: str) -> None:
    if instance.has_run(run_id):
        instance.add_run_tags(run_id, {_PROCESS_TAG: _identity(psutil.Process())})


def fail_abandoned_runs(instance: dg.DagsterInstance) -> list[str]:
    """Fail this machine's runs whose process is gone: they would hold their pool slots for good."""
    working = instance.get_runs(dg.RunsFilter(statuses=_WORKING))
    abandoned = [run for run in working if _is_gone(run.tags.get(_PROCESS_TAG, ""))]
    for run in abandoned:
        instance.report_run_failed(run, "The process of this run ended before the run did.")
        instance.event_log_storage.free_concurrency_slots_for_run(run.run_id)
    return [run.run_id for run in abandoned]


def _identity(process: psutil.Process) -> str:
    # Process ids are used again, so the start time is part of it. Counted from boot, it survives a clock change.
    return f"{socket.gethostname()} {process.pid} {process.create_time() - psutil.boot_time():.0f}"


def _is_gone(identity: str) -> bool:
    if not identity.startswith(f"{socket.gethostname()} "):
        return False
    try:
        process = psutil.Process(int(identity.split()[1]))
        return process.status() == psutil.STATUS_ZOMBIE or _identity(process) != identity
    except psutil.NoSuchProcess:
        return True

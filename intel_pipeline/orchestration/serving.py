"""Runs one of Dagster's long-lived services in this process, on this home's instance."""

import os
import sys
from importlib.metadata import entry_points

from sqlalchemy import Engine

from intel_pipeline.errors import UserError
from intel_pipeline.orchestration.idling import DAEMON_LOOPS
from intel_pipeline.orchestration.instance import LOCATION_NAME, dagster_home, open_instance
from intel_pipeline.orchestration.upkeep import carry_over_renamed_sensors
from intel_pipeline.store.database import settings_of

CODE_PORT = 4000
_PING_LESS = "from intel_pipeline.orchestration import idling; idling.ping_less_often(); "
_PREPARATION = {
    "webserver": _PING_LESS,
    "daemon": f"{_PING_LESS}from intel_pipeline.settings import Settings; idling.quieten_daemon(Settings()); ",
}


def serve(db: Engine, service: str, host: str) -> None:
    """Replaces this process, so that the service starts with no connection and few imports of ours."""
    settings, instance = settings_of(db), open_instance(db)
    if service == "daemon":
        carry_over_renamed_sensors(instance)
    workspace = ["--workspace", str(dagster_home(settings) / "workspace.yaml"), "--log-format", "json"]
    port = (settings.code_server or f":{CODE_PORT}").rpartition(":")[2]
    code = ["--module-name", "intel_pipeline.definitions", "--location-name", LOCATION_NAME, "--log-format", "json"]
    if service == "worker" and settings.broker_url is None:
        raise UserError("A worker needs INTEL_BROKER_URL.")
    command = {
        "webserver": ["dagster-webserver", *workspace, "--host", host, "--port", str(settings.dagster_port)],
        "daemon": ["dagster-daemon", "run", *workspace],
        "daemon-check": ["dagster-daemon", "liveness-check"],
        "code": ["dagster", "code-server", "start", *code, "--host", host, "--port", port],
        "worker": [
            "celery",
            "--app",
            "intel_pipeline.orchestration.worker",
            "worker",
            "--hostname",
            f"intel-{os.getpid()}@%h",
        ],
    }[service]
    (script,) = entry_points(group="console_scripts", name=command[0])
    # The script itself may not be on PATH.
    start = (
        "from intel_pipeline.garbage import collect_less_often; collect_less_often(); "
        f"{_PREPARATION.get(service, '')}"
        f"import sys; from {script.module} import {script.attr} as main; sys.argv[0] = {command[0]!r}; sys.exit(main())"
    )
    os.execve(
        sys.executable,
        [sys.executable, "-c", start, *command[1:]],
        DAEMON_LOOPS | dict(os.environ) | {"DAGSTER_HOME": str(dagster_home(settings))},
    )

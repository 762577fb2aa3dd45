"""This home's Dagster instance: its files in the home, its storage in a database of its own."""

import os
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import dagster as dg
import yaml
from dagster._core.instance.ref import InstanceRef
from filelock import FileLock
from sqlalchemy import URL, Engine

from intel_pipeline.settings.cluster import ClusterSettings
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.store.database import create_database, dagster_database_url, settings_of
from intel_pipeline.store.locks import advisory_lock

LOCATION_NAME = "intel_pipeline"

# Pools not named here have the default limit of one.
POOL_LIMITS = {"collect": 3}

_URL_VARIABLE = "DAGSTER_POSTGRES_URL"
# Capturing output starts two more processes a run, and a command's user already sees it.
_NO_CAPTURE = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}


def dagster_home(settings: CoreSettings) -> Path:
    return settings.home / "dagster"


@lru_cache(maxsize=2)
def open_instance(db: Engine) -> dg.DagsterInstance:
    settings = settings_of(db)
    home, url = dagster_home(settings), dagster_database_url(settings)
    create_database(url)
    _write_files(home, url, settings)
    # Dagster creates its tables on first use, and two processes that both try it fail.
    with advisory_lock(db, "dagster storage"):
        overrides = {"compute_logs": _NO_CAPTURE, "storage": {"postgres": {"postgres_url": _address(url)}}}
        instance = dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home), overrides=overrides))
        instance.optimize_for_webserver(statement_timeout=600_000, pool_recycle=60, max_overflow=20)
        configured = instance.event_log_storage.get_concurrency_keys()
        for pool in POOL_LIMITS.keys() - configured:
            instance.event_log_storage.set_concurrency_slots(pool, POOL_LIMITS[pool])
    return instance


def _address(url: URL) -> str | dict[str, str]:
    """Dagster's UI shows its settings, so a URL with a password goes through the environment."""
    return url.render_as_string() if url.password is None else {"env": _URL_VARIABLE}


def _write_files(home: Path, url: URL, cluster: ClusterSettings) -> None:
    bundled = files(__package__)
    config = yaml.safe_load((bundled / "dagster.yaml").read_text("utf-8"))
    os.environ[_URL_VARIABLE] = url.render_as_string(hide_password=False)
    # `open_instance` makes the tables. Else each tick of a sensor and each run would look for them again.
    config["storage"]["postgres"] = {"postgres_url": _address(url), "should_autocreate_tables": False}
    workspace = yaml.safe_load((bundled / "workspace.yaml").read_text("utf-8"))
    config["concurrency"]["runs"]["max_concurrent_runs"] = cluster.max_runs
    if cluster.broker_url:
        queue = {
            "broker": {"env": "INTEL_BROKER_URL"},
            "backend": {"env": "INTEL_BROKER_URL"},
            "default_queue": "dagster",
        }
        config["run_launcher"] = {"module": "dagster_celery.launcher", "class": "CeleryRunLauncher", "config": queue}
    if cluster.code_server:
        host, port = cluster.code_server.split(":")
        workspace["load_from"] = [{"grpc_server": {"host": host, "port": int(port), "location_name": LOCATION_NAME}}]
    contents = {"dagster.yaml": yaml.safe_dump(config, sort_keys=False), "workspace.yaml": yaml.safe_dump(workspace)}
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "files.lock"):
        for name, text in contents.items():
            partial = home / f"{name}.partial"
            partial.write_text(text, "utf-8")
            partial.replace(home / name)

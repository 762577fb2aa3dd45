"""The compose file, and its commands run as processes: there is no Docker engine in the tests."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import dagster as dg
import pytest
import requests
import yaml

from intel_pipeline import clock
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.settings import Settings
from intel_pipeline.store.conda import conda_environment
from intel_pipeline_tests.conftest import free_port
from intel_pipeline_tests.loopback import register, socrata, socrata_row, stored, until

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
LAUNCH = """mutation($params: ExecutionParams!) {
    launchRun(executionParams: $params) { __typename ... on PythonError { message } } }"""


def program(name):
    if found := shutil.which(name):
        return Path(found)
    prefix = conda_environment(Settings().cache / name, [name])
    if prefix is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"{name} needs to be on PATH, or micromamba to install it"
        )
    return next(path for path in prefix.rglob(name) if path.is_file())


def test_the_compose_file_is_valid_dormant_and_has_no_default_secret():
    command = [
        program("docker-compose"),
        "--env-file",
        os.devnull,
        "--file",
        ROOT / "docker-compose.yml",
        "--profile",
        "cluster",
        "config",
    ]
    assert "POSTGRES_PASSWORD" in subprocess.run(command, capture_output=True, text=True).stderr
    done = subprocess.run(
        command, env=os.environ | {"POSTGRES_PASSWORD": "invented"}, capture_output=True, text=True, check=True
    )
    services = yaml.safe_load(done.stdout)["services"]
    assert all(
        service["user"] != "root" and ("healthcheck" in service or name == "migrate")
        for name, service in services.items()
    )
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {"127.0.0.1"}
    assert services["daemon"]["environment"]["INTEL_ENV"] == "production"
    ours = [service for service in services.values() if service["image"] == "intel-pipeline"]
    assert [service["command"] for service in ours if "build" in service] == [["migrate"]]
    assert {service["pull_policy"] for service in ours} == {"never"}
    more = subprocess.check_output(command, env=os.environ | {"POSTGRES_PASSWORD": "invented", "INTEL_MAX_RUNS": "7"})
    for runs, found in [(5, services), (7, yaml.safe_load(more)["services"])]:
        assert int(found["daemon"]["environment"]["INTEL_MAX_RUNS"]) == found["worker"]["deploy"]["replicas"] == runs


class Processes:
    def __init__(self, folder):
        self.folder, self.started = folder, []

    def start(self, *command):
        with (self.folder / f"{len(self.started)}.log").open("w") as log:
            self.started.append(
                subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True, cwd=self.folder)
            )
        return self.started[-1]

    def service(self, name):
        arguments = [argument.replace("0.0.0.0", "127.0.0.1") for argument in SERVICES[name]["command"]]
        return self.start(sys.executable, "-m", "intel_pipeline.cli", *arguments)

    def kill(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def processes(tmp_path):
    running = Processes(tmp_path)
    yield running
    for process in running.started:
        running.kill(process)


def answers(url):
    with suppress(requests.RequestException):
        return requests.get(url, timeout=10).ok
    return False


@pytest.mark.daemon
def test_the_cluster_profile_keeps_its_caps_and_loses_nothing_when_a_worker_dies(db, site, processes, monkeypatch):
    redis, code, dagster, console = (free_port() for _ in range(4))
    settings = {
        "ENV": "production",
        "COLLECTION_ENABLED": "true",
        "MAX_RUNS": 2,
        "HOST_DELAY_SECONDS": 1,
        "DAGSTER_PORT": dagster,
        "CONSOLE_PORT": console,
    }
    for name, value in (
        settings | {"BROKER_URL": f"redis://127.0.0.1:{redis}/0", "CODE_SERVER": f"127.0.0.1:{code}"}
    ).items():
        monkeypatch.setenv(f"INTEL_{name}", str(value))
    day, held = clock.today() - timedelta(days=1), threading.Event()

    def answer(request):
        if request.path == "/urgent" and request.args["$offset"] == "2" and not held.is_set():
            held.set()
            site.closing.wait()
        return socrata([socrata_row(f"{request.path}{n}", day=day) for n in range(3)])(request)

    site.answer = answer
    priorities = {"slow-1": 0, "slow-2": 0, "urgent": 9, "soon": 5}
    for slug in priorities:
        register(db, slug, "socrata", f"{site.url}/{slug}", config={"page_size": 2, "date_field": "posted_date"})
    processes.start(program("redis-server"), "--port", str(redis), "--bind", "127.0.0.1", "--save", "")
    assert processes.service("migrate").wait() == 0
    for name in ("code", "console", "webserver"):
        processes.service(name)
    workers = [processes.service("worker") for _ in range(2)]
    until(
        lambda: answers(f"http://127.0.0.1:{console}/healthz") and answers(f"http://127.0.0.1:{dagster}/server_info"),
        240,
    )

    def launched(slug):
        selector = {
            "repositoryLocationName": "intel_pipeline",
            "repositoryName": "__repository__",
            "jobName": "collect",
        }
        tags = {"dagster/partition": f"{day}|{slug}", "dagster/priority": str(priorities[slug])}
        params = {
            "selector": selector,
            "executionMetadata": {"tags": [{"key": key, "value": value} for key, value in tags.items()]},
        }
        reply = requests.post(
            f"http://127.0.0.1:{dagster}/graphql", json={"query": LAUNCH, "variables": {"params": params}}, timeout=60
        ).json()
        if not (succeeded := "LaunchRunSuccess" in str(reply)):
            requests.post(
                f"http://127.0.0.1:{dagster}/graphql",
                json={"query": "mutation { reloadWorkspace { __typename } }"},
                timeout=60,
            )
        return succeeded

    for slug in priorities:
        until(lambda slug=slug: launched(slug))
    processes.service("daemon")
    assert held.wait(240)
    instance = open_instance(db)
    (run,) = instance.get_runs(dg.RunsFilter(tags={"dagster/partition": f"{day}|urgent"}))
    busy = os.getpgid(int(run.tags["intel/heartbeat"].split()[3]))
    processes.kill(next(worker for worker in workers if worker.pid == busy))

    until(
        lambda: (
            len(stored(db)) == 12
            and instance.get_runs_count(dg.RunsFilter(job_name="collect", statuses=[dg.DagsterRunStatus.SUCCESS])) == 4
        ),
        300,
    )
    records = instance.get_run_records(dg.RunsFilter(job_name="collect"))
    first_out = sorted(records, key=lambda record: record.start_time or record.end_time)[:2]
    assert {record.dagster_run.tags["dagster/partition"].partition("|")[2] for record in first_out} == {
        "urgent",
        "soon",
    }
    spans = [(record.start_time, record.end_time) for record in records if record.start_time]
    assert max(sum(start <= moment < end for start, end in spans) for moment, _ in spans) <= 2
    assert min(later.at - earlier.at for earlier, later in pairwise(site.requests)) > 0.5
    assert (
        subprocess.run(
            [sys.executable, "-m", "intel_pipeline.cli", *SERVICES["daemon"]["healthcheck"]["test"][2:]]
        ).returncode
        == 0
    )

"""A home of its own under `intel up`: the real daemon, its sensors and run queue, and the console."""

import os
import subprocess
import sys

import dagster as dg
import pytest
import requests
from dagster._core.definitions.run_request import InstigatorType
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteInstigatorOrigin, RemoteRepositoryOrigin
from dagster._core.scheduler.instigation import InstigatorState, InstigatorStatus, ScheduleInstigatorData

from intel_pipeline.orchestration.assembly import build_definitions
from intel_pipeline.orchestration.instance import LOCATION_NAME, open_instance
from intel_pipeline.orchestration.partitions import first_source_day
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline.web import accounts
from intel_pipeline_tests.conftest import free_port
from intel_pipeline_tests.loopback import until
from intel_pipeline_tests.notify.servers import TEAM, Linear, Slack


class RunningHome:
    """Tests of one module share it, so each names its own sources. `db` is its database, for setting a scene."""

    def __init__(self, folder, slack, linear):
        self.folder, self.slack, self.linear = folder, slack, linear
        self.settings, self.environment = Settings(), dict(os.environ)
        self.db = open_database(self.settings)
        self.instance = open_instance(self.db)
        with self.db.begin() as conn:
            self._token = accounts.create_token(conn, "tests", "admin")

    def intel(self, *arguments):
        """Runs a command in a process of its own, and returns what it printed."""
        command = [sys.executable, "-m", "intel_pipeline.cli", *arguments]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def get(self, link):
        """A page of the console, as an admin."""
        reply = requests.get(link, headers={"Authorization": f"Bearer {self._token}"}, timeout=60)
        reply.raise_for_status()
        return reply.text

    def runs(self, job):
        return self.instance.get_runs(dg.RunsFilter(job_name=job))

    def wait_for(self, condition, hurrying=(), seconds=180):
        """The daemon takes the sensors in `hurrying` as due, so that no test sits out their intervals."""

        def has_happened():
            if not (found := condition()):
                self._make_due(hurrying)
            return found

        try:
            return until(has_happened, seconds)
        except AssertionError:
            runs = [(run.job_name, run.status.value) for run in self.instance.get_runs()]
            log = (self.folder / "logs" / "daemon.log").read_text(errors="replace")
            pytest.fail(f"It did not happen in time. Runs: {runs}\nThe daemon's log ends:\n{log[-3000:]}")

    def stop_all_but(self, wanted):
        """Switches sensors and schedules off, as an operator does in Dagster's UI."""
        repository = build_definitions(self.settings, first_source_day(self.db)).get_repository_def()
        origin = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(LOCATION_NAME), repository.name)
        kinds = {one.name: (InstigatorType.SENSOR, None) for one in repository.sensor_defs}
        for one in repository.schedule_defs:
            kinds[one.name] = (InstigatorType.SCHEDULE, ScheduleInstigatorData(one.cron_schedule))
        assert set(wanted) <= set(kinds)
        for name in set(kinds) - set(wanted):
            kind, data = kinds[name]
            state = InstigatorState(RemoteInstigatorOrigin(origin, name), kind, InstigatorStatus.STOPPED, data)
            self.instance.add_instigator_state(state)

    def _make_due(self, sensors):
        for state in self.instance.all_instigator_state(instigator_type=InstigatorType.SENSOR):
            data = state.instigator_data
            if state.instigator_name in sensors and data and data.last_tick_timestamp:
                never_ticked = data._replace(last_tick_timestamp=None, last_tick_start_timestamp=None)
                self.instance.update_instigator_state(state.with_data(never_ticked))


@pytest.fixture(scope="module")
def running_settings():
    """A module overrides this to give its home further INTEL_ settings, without the prefix."""
    return {}


@pytest.fixture(scope="module")
def switched_on():
    """A module overrides this with the sensors and schedules that it needs. Others would only take its time."""
    return ()


@pytest.fixture(scope="module")
def prepared(postgres, tmp_path_factory, running_settings, switched_on):
    """The home before `intel up`. What is stored by then is there at each sensor's first tick."""
    folder = tmp_path_factory.mktemp("running")
    with pytest.MonkeyPatch.context() as patch, Slack(patch) as slack, Linear() as linear:
        patch.setattr("intel_pipeline.orchestration.instance.create_database", postgres.create_dagsters_database)
        variables = {
            "HOME": folder,
            "DATABASE_URL": postgres.new_database(),
            "DAGSTER_PORT": free_port(),
            "CONSOLE_PORT": free_port(),
            "SLACK_WEBHOOK_URL": f"{slack.url}/hook/invented",
            "SLACK_API_URL": f"{slack.url}/api",
            "LINEAR_API_URL": f"{linear.url}/graphql",
            "LINEAR_API_KEY": "lin_api_invented",
            "LINEAR_TEAM_ID": TEAM,
        }
        for name, value in (variables | running_settings).items():
            patch.setenv(f"INTEL_{name}", str(value))
        home = RunningHome(folder, slack, linear)
        home.stop_all_but(switched_on)
        yield home
        home.db.dispose()
        postgres.drop(home.db.url.database)


@pytest.fixture(scope="module")
def running(prepared):
    try:
        prepared.intel("up")
        yield prepared
    finally:
        prepared.intel("down")

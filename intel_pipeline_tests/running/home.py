"""A home under `intel up`, with its own database server: the real daemon, its run queue and the console."""

import subprocess
import sys
from datetime import timedelta
from urllib.parse import urljoin

import dagster as dg
import lxml.html
import pytest
import requests
from dagster._core.definitions.run_request import InstigatorType
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteInstigatorOrigin, RemoteRepositoryOrigin
from dagster._core.scheduler.instigation import InstigatorState, InstigatorStatus, ScheduleInstigatorData

from intel_pipeline import clock
from intel_pipeline.orchestration.assembly import build_definitions
from intel_pipeline.orchestration.instance import LOCATION_NAME, open_instance
from intel_pipeline.orchestration.partitions import first_source_day
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline_tests.loopback import until

PATIENCE_SECONDS = 240


class RunningHome:
    """The home that the environment describes. `db` is its database, for setting a scene."""

    def __init__(self):
        self.settings, self.browser = Settings(), requests.Session()
        self.connect()

    def connect(self):
        """Needed again after a restart, as `intel down` also stops the database."""
        self.db = open_database(self.settings)
        self.instance = open_instance(self.db)

    def intel(self, *arguments):
        """Runs a command in a process of its own, and returns what it printed."""
        command = [sys.executable, "-m", "intel_pipeline.cli", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def get(self, link):
        """A page of the console, by its path or address."""
        reply = self.browser.get(urljoin(self.settings.console_link(), link), timeout=PATIENCE_SECONDS)
        reply.raise_for_status()
        return reply

    def press(self, link, label, **typed):
        """Sends the form of the page's button with that label, as a browser does. Returns the page that follows."""
        page = self.get(link)
        (button,) = lxml.html.fromstring(page.text).xpath("//main//button[normalize-space() = $label]", label=label)
        form = next(button.iterancestors("form"))
        fields = dict(form.form_values()) | {button.get("name"): button.get("value")} | typed
        fields.pop(None, None)
        reply = self.browser.post(urljoin(page.url, form.action), fields, timeout=PATIENCE_SECONDS)
        reply.raise_for_status()
        return reply

    def runs(self, job=None):
        """Newest first."""
        return self.instance.get_runs(dg.RunsFilter(job_name=job))

    def has_succeeded(self, job):
        return any(run.is_success for run in self.runs(job))

    def wait_for(self, condition, hurrying=()):
        """The daemon takes the sensors in `hurrying` as due, so that no test sits out their intervals."""

        def has_happened():
            if not (found := condition()):
                self._make_due(hurrying)
            return found

        try:
            return until(has_happened, PATIENCE_SECONDS)
        except AssertionError:
            runs = [(run.job_name, run.status.value) for run in self.runs()]
            log = (self.settings.home / "logs" / "daemon.log").read_text(errors="replace")
            pytest.fail(f"It did not happen in time. Runs: {runs}\nThe daemon's log ends:\n{log[-3000:]}")

    def switch_on_only(self, *wanted):
        """Other sensors and schedules would only take time.

        A wanted schedule has been on since yesterday, so a daily one owes a tick whenever the daemon starts.
        """
        repository = build_definitions(self.settings, first_source_day(self.db)).get_repository_def()
        origin = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(LOCATION_NAME), repository.name)
        yesterday = (clock.now() - timedelta(days=1)).timestamp()
        kinds = {one.name: (InstigatorType.SENSOR, None) for one in repository.sensor_defs}
        for one in repository.schedule_defs:
            kinds[one.name] = (InstigatorType.SCHEDULE, ScheduleInstigatorData(one.cron_schedule, yesterday))
        assert set(wanted) <= set(kinds)
        for name, (kind, data) in kinds.items():
            status = InstigatorStatus.DECLARED_IN_CODE if name in wanted else InstigatorStatus.STOPPED
            self.instance.add_instigator_state(
                InstigatorState(RemoteInstigatorOrigin(origin, name), kind, status, data)
            )

    def _make_due(self, sensors):
        for state in self.instance.all_instigator_state(instigator_type=InstigatorType.SENSOR):
            data = state.instigator_data
            if state.instigator_name in sensors and data and data.last_tick_timestamp:
                never_ticked = data._replace(last_tick_timestamp=None, last_tick_start_timestamp=None)
                self.instance.update_instigator_state(state.with_data(never_ticked))

"""A night of stand-in governments through the real daemon and schedule, with a kill halfway.

Usage: night.py [GOVERNMENTS [PART ...]]. The default is 5,000, and every part:
  quiet  a government with nothing new under `intel run`, beside the last release
  tenth  the collection of a tenth as many, to compare the cost of one
  whole  the night, to its digest
The stand-ins are asked with no pause. The hours at the real pace are worked out from their counts of requests.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
from homes import Home
from stand_in_governments import ITEMS, Governments
from support import REPOSITORY, report

from intel_pipeline import clock
from intel_pipeline.settings import Settings
from intel_pipeline.sources import platforms
from intel_pipeline.sources.describing import new_source
from intel_pipeline.store.database import dagster_database_url
from intel_pipeline_tests.release.checkout import unpack

STEPS = REPOSITORY / "benchmarks" / "night_steps.py"
LONGEST_WAIT_SECONDS = 3 * 3600
COLLECTORS = """
    SELECT split_part(value, ' ', 4)::int FROM run_tags JOIN runs USING (run_id)
    WHERE key = 'intel/heartbeat' AND pipeline_name = 'collect' AND status = 'STARTED'
"""


@contextmanager
def home_at_dusk(count, code=REPOSITORY):
    """Its governments were collected yesterday. The report's hour has passed, so that they are due now."""
    settings = {"HOST_DELAY_SECONDS": 0, "RETRY_SECONDS": 0, "REPORT_HOUR": max(clock.now().hour - 1, 0)}
    with Governments(count) as governments, Home(code, **settings) as home:
        (home.path / "sources.json").write_text(json.dumps(list(governments.sources())))
        home.python(STEPS, "night_before")
        governments.is_tonight = True
        yield home, governments


def quiet_cost(count, code):
    with home_at_dusk(count, code) as (home, governments):
        quiet = [f"g{n}" for n in range(count) if governments.agendas(n) == 1 and not governments.fails(n)]
        home.sql(f"UPDATE sources SET status = 'paused' WHERE slug <> ALL (ARRAY{quiet})")
        seconds = float(home.python(STEPS, "cost_of_run", quiet[0]).split()[-1])
        assert {f"g{number}" for number, _ in governments.requests} == set(quiet), "some were not asked"
        return seconds / (len(quiet) - 1)


class Watch:
    """Samples a home while it waits: peak memory, and the CPU of collection's runs and PostgreSQL as requests come."""

    def __init__(self, home, governments):
        self.home, self.governments = home, governments
        self.peak_gb = self.cpu_seconds = self.asked = 0
        self._last = None

    def until(self, what, condition):
        began = time.monotonic()
        while not condition():
            if time.monotonic() - began > LONGEST_WAIT_SECONDS:
                sys.exit(f"Gave up waiting for {what}: {self.home.runs()}")
            self._sample()
            time.sleep(0.3)
        print(f"{what} after {time.monotonic() - began:.0f} s", file=sys.stderr, flush=True)

    def _sample(self):
        self.peak_gb = max(self.peak_gb, self.home.memory_gb())
        asked, used = len({number for number, _ in self.governments.requests}), {}
        for (pid,) in self.home.sql(COLLECTORS, dagster_database_url):
            with suppress(psutil.Error):
                used[pid] = sum(psutil.Process(pid).cpu_times()[:4])
        used["database"] = self.home.cpu_seconds()["postmaster"]
        if self._last and self._last[0] < asked and used.keys() == self._last[1].keys() and len(used) > 1:
            self.cpu_seconds += sum(used.values()) - sum(self._last[1].values())
            self.asked += asked - self._last[0]
        self._last = (asked, used) if asked else None

    @property
    def cost_of_one(self):
        return round(self.cpu_seconds / self.asked, 4) if self.asked else None  # Too few to sample.


def restart_daemon(home, missed=None):
    """Kills it with its code server and its runs. It comes back having missed a tick of that schedule."""
    for process in home.processes()["daemon"]:
        with suppress(psutil.Error):
            process.kill()
    if missed:
        home.python(STEPS, "miss_tick", missed)
    home.intel("up")


def has_ended(home, job):
    statuses = [run.status for run in home.runs() if run.job == job]
    return statuses[-1:] == ["SUCCESS"] and set(statuses) <= {"SUCCESS", "FAILURE"}


def start_collection(home, governments):
    """`intel up` waits for the UI, by when a small night would be over. So the UI is up before the tick is missed."""
    home.env["INTEL_SCHEDULER_ENABLED"] = "false"
    home.intel("up")
    del home.env["INTEL_SCHEDULER_ENABLED"]
    restart_daemon(home, missed="due_sources")
    return Watch(home, governments)


def outcome(home, governments):
    healthy = [n for n in range(governments.count) if not governments.fails(n)]
    complete = home.sql(f"SELECT source FROM collections WHERE day = '{clock.today()}' AND status = 'complete'")
    stored = dict(home.sql("SELECT source, count(*) FROM notices GROUP BY source"))
    repeats = Counter(one for one in governments.requests if not governments.fails(one[0]))
    return {
        "healthy": len(healthy),
        "collected": len({f"g{n}" for n in healthy} & {slug for (slug,) in complete}),
        "items_lost": sum(max(ITEMS * governments.agendas(n) - stored.get(f"g{n}", 0), 0) for n in healthy),
        "items_repeated": home.sql("SELECT count(*) FROM notice_versions")[0][0]
        - sum(ITEMS * governments.agendas(n) for n in range(governments.count)),
        "requests_repeated": repeats.total() - len(repeats),
    }


def at_the_real_pace(governments):
    defaults = Settings.model_construct()
    counts = Counter(governments.platform(number) for number, _ in governments.requests)
    hours = {
        name: count
        * platforms.delay_seconds(new_source("any", name, "http://127.0.0.1"), defaults)
        / platforms.SHIFT.total_seconds()
        for name, count in counts.items()
    }
    rounded = {name: round(one, 2) for name, one in hours.items()}
    return {"requests": counts, "hours_at_the_real_pace": rounded, "hours_of_night": platforms.night_hours(defaults)}


def collection_alone(count):
    with home_at_dusk(count) as (home, governments):
        watch = start_collection(home, governments)
        watch.until("collected", lambda: governments.requests and has_ended(home, "collect"))
        report(governments=count, cpu_seconds_each=watch.cost_of_one, **outcome(home, governments))
        return watch.cost_of_one


def whole_night(count):
    with home_at_dusk(count) as (home, governments):
        watch = start_collection(home, governments)
        watch.until("halfway", lambda: len({number for number, _ in governments.requests}) >= count / 2)
        restart_daemon(home)
        watch.until("collected", lambda: governments.requests and has_ended(home, "collect"))
        found = outcome(home, governments)
        report(governments=count, cpu_seconds_each=watch.cost_of_one, **found, **at_the_real_pace(governments))
        unlabelled = "SELECT FROM notice_versions WHERE id NOT IN (SELECT version_id FROM labels) LIMIT 1"
        watch.until("analysed", lambda: has_ended(home, "analysis") and not home.sql(unlabelled) and not home.is_busy())
        report(peak_gb_before_the_digest=round(watch.peak_gb, 2))
        restart_daemon(home, missed="daily_digest_schedule")
        watch.until("digest built", lambda: has_ended(home, "build_daily_digest"))
        digests = home.sql(f"SELECT title FROM reports WHERE kind = 'daily' AND day = '{clock.today()}'")
        report(digest=[title for (title,) in digests], peak_gb=round(watch.peak_gb, 2))
        if found["collected"] < found["healthy"] or found["items_lost"] or found["items_repeated"] or not digests:
            sys.exit("The night failed.")
        return watch.cost_of_one


if __name__ == "__main__":
    size = int(sys.argv[1].replace(",", "")) if sys.argv[1:] else 5000
    parts = sys.argv[2:] or ["quiet", "tenth", "whole"]
    if "quiet" in parts:
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = quiet_cost(100, REPOSITORY), quiet_cost(6, unpack(folder))
        report(quiet_cpu_seconds=round(ours, 4), release_cpu_seconds=round(theirs, 4), ratio=round(ours / theirs, 3))
    small = "tenth" in parts and collection_alone(size // 10)
    large = "whole" in parts and whole_night(size)
    if small and large:
        report(cost_of_one_against_a_tenth=round(large / small, 2))

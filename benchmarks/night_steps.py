"""What night.py does inside a home, with that home's own code, which may be the last release's."""

import json
import os
import sys
import time
from datetime import timedelta
from pathlib import Path

import psutil
from typer.testing import CliRunner

from intel_pipeline import clock

HOME = Path(os.environ["INTEL_HOME"])


def intel(*arguments):
    from intel_pipeline.cli.main import app

    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output[-2000:]


def run(slugs):
    intel("run", *(f"--source={slug}" for slug in slugs))


def database():
    from intel_pipeline.store.database import open_database

    if not open_database.__code__.co_argcount:  # The release's reads its own settings.
        return open_database()
    from intel_pipeline.settings import Settings

    return open_database(Settings())


def night_before():
    """Adds the sources and collects them with the clock a day back."""
    real_now = clock.now
    clock.now = lambda: real_now() - timedelta(days=1)
    from sqlalchemy import DateTime, func, inspect, update

    from intel_pipeline.sources.describing import new_source
    from intel_pipeline.sources.registry import add_source
    from intel_pipeline.store.tables.base import metadata

    intel("migrate")
    sources = json.loads((HOME / "sources.json").read_text())
    with database().begin() as conn:
        for slug, connector, url, buyer in sources:
            add_source(conn, new_source(slug, connector, url, buyer=buyer, state="OR"))
    run(slug for slug, *_ in sources)
    with database().begin() as conn:  # PostgreSQL's own clock could not be set back.
        tables = inspect(conn).get_table_names()
        for column in (column for table in metadata.tables.values() for column in table.c):
            if isinstance(column.type, DateTime) and column.table.name in tables:
                is_now = column.between(func.now() - timedelta(hours=12), func.now())
                conn.execute(update(column.table).where(is_now).values({column: column - timedelta(days=1)}))


def cost_of_run(warming):
    """Prints the CPU seconds, with PostgreSQL's, of `intel run` up to its analysis. A first source loads the code."""
    from intel_pipeline.cli import run as command

    def used():
        server = psutil.Process(int((HOME / "postgres" / "postmaster.pid").read_text().split()[0]))
        return sum(sum(one.cpu_times()[:4]) for one in (psutil.Process(), server, *server.children()))

    command._analyse_and_deliver = lambda *_: None
    run([warming])
    before = used()
    intel("run")
    print(used() - before)


def miss_tick(schedule):
    """The schedule has been on for a day, so the daemon starts with its latest tick, as after a power cut."""
    from dagster._core import remote_origin as origins
    from dagster._core.scheduler import instigation

    from intel_pipeline.definitions import defs
    from intel_pipeline.orchestration.instance import LOCATION_NAME, open_instance

    instance, location = open_instance(database()), origins.RegisteredCodeLocationOrigin(LOCATION_NAME)
    for state in instance.all_instigator_state():
        if state.instigator_name == schedule:
            instance.delete_instigator_state(state.instigator_origin_id, state.selector_id)
    origin = origins.RemoteInstigatorOrigin(origins.RemoteRepositoryOrigin(location, "__repository__"), schedule)
    cron = next(one.cron_schedule for one in defs.schedules if one.name == schedule)
    since = instigation.ScheduleInstigatorData(cron, time.time() - 86_400)
    kind, status = instigation.InstigatorType.SCHEDULE, instigation.InstigatorStatus.RUNNING
    instance.add_instigator_state(instigation.InstigatorState(origin, kind, status, since))


if __name__ == "__main__":
    {step.__name__: step for step in (night_before, cost_of_run, miss_tick)}[sys.argv[1]](*sys.argv[2:])

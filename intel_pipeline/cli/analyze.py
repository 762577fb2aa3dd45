"""`intel analyze` and `intel improve`."""

from collections.abc import Mapping
from typing import Any

import typer

from intel_pipeline.cli.common import DayOption, parse_day, print_table, say
from intel_pipeline.cli.run import collect
from intel_pipeline.clock import now, today, week_start
from intel_pipeline.settings.switches import Switches
from intel_pipeline.sources.registry import due_sources
from intel_pipeline.store.database import open_database

app = typer.Typer()


@app.command("analyze")
def analyze(day: DayOption = None) -> None:
    """Build clusters and insights as of a day, from what was published up to it."""
    from intel_pipeline.orchestration import launch

    as_of = parse_day(day)
    say(f"Analysing as of {as_of}")
    _print_figures(launch.analyze(as_of))
    say(f"Read them with `intel report daily --day {as_of}` or `intel export insights`.")


@app.command("improve")
def improve(day: DayOption = None) -> None:
    """Learn from the week that holds a day: vendors, categories, keywords, sources and the refit."""
    from intel_pipeline.learning.mentions import last_day_of
    from intel_pipeline.orchestration import launch

    launch.require_partition(parse_day(day))
    monday = week_start(parse_day(day))
    say(f"Learning from the week of {monday}")
    sites = [
        source.slug
        for source in launch.prepare_home()
        if source.connector == "vendor_site" and source.status == "active"
    ]
    with open_database().connect() as conn:
        due = {source.slug for source in due_sources(conn, now())} if Switches().collecting else set()
    collect([(slug, today()) for slug in sites if slug in due])
    launch.categorize_waiting()
    launch.materialize(["keyword_clusters"], last_day_of(monday).isoformat())
    _print_figures(launch.run_job("improve", monday.isoformat()))
    say("`intel review list` shows what waits for a decision.")


def _print_figures(figures: Mapping[str, Mapping[str, Any]]) -> None:
    rows = [
        (asset, ", ".join(f"{name} {value:,}" for name, value in metadata.items() if type(value) is int))
        for asset, metadata in figures.items()
    ]
    print_table(["asset", "counts"], rows)

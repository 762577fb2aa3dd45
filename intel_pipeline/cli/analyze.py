"""`intel analyze` and `intel improve`."""

from collections.abc import Mapping
from typing import Any

import typer

from intel_pipeline.cli.common import DayOption, home_database, parse_day, print_table, say
from intel_pipeline.cli.run import collect
from intel_pipeline.clock import now, today, week_start
from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.sources.registry import due_sources
from intel_pipeline.store.database import settings_of

app = typer.Typer()


@app.command("analyze")
def analyze(day: DayOption = None) -> None:
    """Build clusters and insights as of a day, from what was published up to it."""
    from intel_pipeline.orchestration import launch

    as_of = parse_day(day)
    say(f"Analysing as of {as_of}")
    _print_figures(launch.analyze(home_database(), as_of))
    say(f"Read them with `intel report daily --day {as_of}` or `intel export insights`.")


@app.command("improve")
def improve(day: DayOption = None) -> None:
    """Learn from the week that holds a day: vendors, categories, keywords, sources and the refit."""
    from intel_pipeline.learning.mentions import last_day_of
    from intel_pipeline.orchestration import launch

    launch.require_partition(parse_day(day))
    monday = week_start(parse_day(day))
    say(f"Learning from the week of {monday}")
    db = home_database()
    sites = [
        source.slug
        for source in launch.prepare_home(db)
        if "own_site" in declared_by(source).row_traits and source.status == "active"
    ]
    with db.connect() as conn:
        due = {source.slug for source in due_sources(conn, now())} if settings_of(db).collecting else set()
    collect(db, [(slug, today()) for slug in sites if slug in due])
    launch.categorize_waiting(db)
    launch.materialize(db, ["keyword_clusters"], last_day_of(monday).isoformat())
    _print_figures(launch.run_job(db, "improve", monday.isoformat()))
    say("`intel review list` shows what waits for a decision.")


def _print_figures(figures: Mapping[str, Mapping[str, Any]]) -> None:
    rows = [
        (asset, ", ".join(f"{name} {value:,}" for name, value in metadata.items() if type(value) is int))
        for asset, metadata in figures.items()
    ]
    print_table(["asset", "counts"], rows)

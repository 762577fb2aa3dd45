"""`intel analyze` and `intel improve`."""

from collections.abc import Mapping
from typing import Any

import typer

from intel_pipeline.cli.common import DayOption, parse_day, print_table, say
from intel_pipeline.clock import week_start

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
    from intel_pipeline.orchestration import launch

    launch.require_partition(parse_day(day))
    monday = week_start(parse_day(day))
    say(f"Learning from the week of {monday}")
    launch.categorize_waiting()
    _print_figures(launch.run_job("improve", monday.isoformat()))
    say("`intel review list` shows what waits for a decision.")


def _print_figures(figures: Mapping[str, Mapping[str, Any]]) -> None:
    rows = [
        (asset, ", ".join(f"{name} {value:,}" for name, value in metadata.items() if type(value) is int))
        for asset, metadata in figures.items()
    ]
    print_table(["asset", "counts"], rows)

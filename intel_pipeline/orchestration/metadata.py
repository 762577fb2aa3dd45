"""What assets show in the Dagster UI: counts, previews, checks and freshness."""

import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from itertools import islice
from time import perf_counter
from typing import Any

import dagster as dg

DAILY = dg.FreshnessPolicy.time_window(fail_window=timedelta(hours=48), warn_window=timedelta(hours=26))

WEEKLY = dg.FreshnessPolicy.time_window(fail_window=timedelta(days=10), warn_window=timedelta(days=8))
_PREVIEW_ROWS = 10
_CELL_CHARACTERS = 120
_MARKUP = re.compile(r"([\\`*_\[\]<>|!&~])")


def preview(rows: Iterable[Mapping[str, Any]]) -> dg.MarkdownMetadataValue:
    """The first rows as a table, in which outside text stays text."""
    shown = list(islice(rows, _PREVIEW_ROWS))
    if not shown:
        return dg.MetadataValue.md("No rows.")
    columns = list(shown[0])
    lines = [columns, ["---"] * len(columns), *([_cell(row.get(name)) for name in columns] for row in shown)]
    return dg.MetadataValue.md("\n".join(f"| {' | '.join(line)} |" for line in lines))


def counts_and_preview(result: Mapping[str, Any], started: float) -> dict[str, Any]:
    """A stage's figures, its `preview` rows, and the time since `started`, a reading of `perf_counter`."""
    figures = {name: value for name, value in result.items() if isinstance(value, int | float | str)}
    return {**figures, "seconds": round(perf_counter() - started, 2), "preview": preview(result["preview"])}


def check_spec(asset: str, name: str, description: str, partitions: dg.PartitionsDefinition) -> list[dg.AssetCheckSpec]:
    return [dg.AssetCheckSpec(name, asset=asset, description=description, partitions_def=partitions)]


def fault_check(name: str, faults: Iterable[str], is_error: bool = False) -> dg.AssetCheckResult:
    found = list(islice(faults, 20))
    return dg.AssetCheckResult(
        check_name=name,
        passed=not found,
        severity=dg.AssetCheckSeverity.ERROR if is_error else dg.AssetCheckSeverity.WARN,
        description="; ".join(found) or None,
    )


def share_check(name: str, part: int, whole: int, at_most: float) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name=name,
        passed=part <= at_most * whole,
        severity=dg.AssetCheckSeverity.WARN,
        description=f"Found {part:,} of {whole:,}; expected at most {at_most:.0%}.",
    )


def _cell(value: Any) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str("" if value is None else value)
    return _MARKUP.sub(r"\\\1", " ".join(text.split())[:_CELL_CHARACTERS])

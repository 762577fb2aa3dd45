"""`intel backtest`."""

from datetime import date
from itertools import chain
from typing import Annotated, Any, Literal

import typer

from intel_pipeline.cli.common import home_database, parse_day, print_jsonl, print_table, say
from intel_pipeline.errors import UserError

app = typer.Typer()

_HEADERS = ["buyer", "months", "came up", "predictions", "hit rate", "recall"]
_HEADERS += ["naive predictions", "naive hit rate", "naive recall"]


@app.command("backtest")
def backtest(
    buyer: Annotated[str | None, typer.Option(help="One buyer's name and state, or its id.")] = None,
    since: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Score months that end from then.")] = None,
    until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Score months that end by then.")] = None,
    output: Annotated[Literal["table", "json"], typer.Option("--format", case_sensitive=False)] = "table",
) -> None:
    """Replay history: how many of the pursuits said to come up within 90 days did?

    Each month is judged with only what was known then. The naive rule says that each pursuit comes up a year after
    its last item.
    """
    from intel_pipeline.market import backtest as replay
    from intel_pipeline.signals.buyer_decisions import find_buyer

    first, last = parse_day(since) if since else date.min, parse_day(until) if until else date.max
    if first > last:
        raise UserError(f"--since {first} is after --until {last}.")
    with home_database().connect() as conn:
        by_buyer = replay.backtest(conn, find_buyer(conn, buyer).id if buyer else None, first, last)

    def figures(tried: list[replay.Trial]) -> dict[str, Any]:
        return replay.score(tried).figures() | {"months": len({forecast.day for forecast, _ in tried})}

    total = figures(list(chain.from_iterable(by_buyer.values())))
    buyers: list[dict[str, Any]] = [{"buyer": name} | figures(tried) for name, tried in by_buyer.items()]
    buyers.sort(key=lambda one: (-one["predictions"], one["buyer"]))
    if not buyers:
        say("No month can be scored: that takes a relevant signal, and 90 more days of its source's history.")
    if output == "json":
        print_jsonl([total | {"buyers": buyers}])
    elif buyers:
        judged = [one for one in buyers if one["predictions"] or one["baseline_predictions"] or one["came_up"]]
        print_table(_HEADERS, map(_row, [*judged, {"buyer": "All"} | total]))


def _row(one: dict[str, Any]) -> list[Any]:
    cells = [one["buyer"], one["months"], one["came_up"]]
    for rule in ("", "baseline_"):
        rates = one[f"{rule}hit_rate"], one[f"{rule}recall"]
        cells += [one[f"{rule}predictions"], *("-" if rate is None else f"{rate:.0%}" for rate in rates)]
    return cells

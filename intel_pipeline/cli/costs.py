"""`intel costs`: what the language models cost, and how near each cap is."""

from dataclasses import asdict
from decimal import Decimal
from typing import Annotated, Literal

import typer

from intel_pipeline.cli.common import home_database, parse_day, print_jsonl, print_table, say
from intel_pipeline.errors import UserError
from intel_pipeline.settings.llm import LLMSettings
from intel_pipeline.store.database import settings_of

app = typer.Typer()

HEADERS = ("calls", "failed", "cached", "avoided", "capped", "tokens in", "tokens out", "cost", "saved")


@app.command("costs")
def costs(
    by: Annotated[
        Literal["day", "module", "source", "keyword", "requester", "startup", "model"],
        typer.Option(case_sensitive=False, help="What each row is."),
    ] = "module",
    first: Annotated[
        str | None, typer.Option("--from", metavar="YYYY-MM-DD", help="Default: the first of the month.")
    ] = None,
    last: Annotated[str | None, typer.Option("--to", metavar="YYYY-MM-DD", help="Default: today.")] = None,
    output: Annotated[Literal["table", "jsonl"], typer.Option("--format", case_sensitive=False)] = "table",
) -> None:
    """Show LLM spend, savings and caps."""
    from intel_pipeline.llm.costs import cap_usage, spend

    until = parse_day(last)
    since = parse_day(first) if first else until.replace(day=1)
    if since > until:
        raise UserError(f"--from {since} is after --to {until}.")
    with home_database().connect() as conn:
        rows, caps = spend(conn, by, since, until), cap_usage(conn, until)
    if output == "jsonl":
        print_jsonl({by if name == "key" else name: value for name, value in asdict(row).items()} for row in rows)
        return
    if rows:
        table = [list(asdict(row).values()) for row in rows]
        table.append(["total", *(sum(column) for column in list(zip(*table, strict=True))[1:])])
        typer.echo(f"LLM spend from {since} to {until} (UTC)\n")
        print_table((by, *HEADERS), ([key or "(none)", *map(_figure, figures)] for key, *figures in table))
    else:
        typer.echo(f"No LLM calls from {since} to {until} (UTC).")
    typer.echo()
    print_table(("cap", "spent", "limit"), ((cap, _figure(usd), f"${cap.cap_usd:,.2f}") for cap, usd in caps))
    _say_why_idle(settings_of(conn))


def _figure(value: int | Decimal) -> str:
    return f"${value:,.4f}" if isinstance(value, Decimal) else f"{value:,}"


def _say_why_idle(settings: LLMSettings) -> None:
    from intel_pipeline.llm.routes import how_to_price, routes, unpriced_models

    if not routes(settings):
        say("\nNo provider is set up, so only local models run. To add one, set OPENAI_API_KEY or GEMINI_API_KEY.")
    for model in unpriced_models(settings):
        say(f"\n{model} has no price and is not used. {how_to_price(model)}")

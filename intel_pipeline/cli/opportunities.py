"""`intel opportunities` and `intel insights`."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import typer

from intel_pipeline.cli.common import DayOption, home_database, operator, parse_day, print_table, say
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.insights import outcomes, queries, weights
from intel_pipeline.insights.model import Insight, InsightType

app = typer.Typer()
opportunities = typer.Typer(no_args_is_help=True, help="Weigh opportunities, and record what was decided.")
insights = typer.Typer(no_args_is_help=True, help="List insights, and see the evidence of one.")
app.add_typer(insights, name="insights")
app.add_typer(opportunities, name="opportunities")

Id = Annotated[str, typer.Argument(metavar="ID")]
Note = Annotated[str | None, typer.Option(help="For the record.")]
Category = Annotated[str | None, typer.Option(metavar="SLUG")]
State = Annotated[str | None, typer.Option(help="A state's two letters.")]


@insights.command("list")
def list_insights(
    kind: Annotated[InsightType | None, typer.Option("--type", case_sensitive=False)] = None,
    category: Category = None,
    state: State = None,
    day: DayOption = None,
) -> None:
    """Show the insights of the last analysed day. `--type expiry` gives contracts that end, soonest first."""
    found = _insights(kind, category, state, day)
    if kind != "expiry":
        _print(["id", "score", "title"], [(one.id, f"{one.score:.0f}", one.title) for one in found])
        return
    rows = []
    for expiry in sorted(found, key=lambda one: one.details["ends_on"]):
        details, cited = expiry.details, expiry.details["evidence"][0]
        amount = details["amount_usd"] and f"${details['amount_usd']:,.0f}" + " (ceiling)" * details["is_ceiling"]
        facts = (details["buyer"], details["incumbent"], amount)
        rows.append(
            (
                details["ends_on"],
                *(fact or "unknown" for fact in facts),
                cited["title"][:80],
                cited["url"] or cited["source"],
            )
        )
    _print(["ends", "buyer", "incumbent", "amount", "contract", "source"], rows)


@insights.command()
def topics(
    kind: Literal["category", "need", "keyword"] = "category",
    days: Annotated[Literal["7", "30", "90"], typer.Option(help="The window.")] = "30",
    day: DayOption = None,
) -> None:
    """Show each topic's volume, spread, sentiment and velocity (signals a week above the usual)."""
    with home_database().connect() as conn:
        analysed = queries.latest_day(conn, parse_day(day))
        found = queries.measures_on(conn, analysed, int(days), kind) if analysed else []
    fields = ["topic", "signals", "buyers", "states", "sentiment", "velocity"]
    _print(
        fields,
        [["unknown" if (value := getattr(one, name)) is None else str(value) for name in fields] for one in found],
    )


@insights.command("show")
@opportunities.command("show")
def show(insight_id: Id) -> None:
    """Show an insight with its score's parts and its evidence, one buyer a paragraph."""
    with home_database().connect() as conn:
        insight, history = queries.get_insight(conn, insight_id), outcomes.outcome_history(conn, insight_id)
    if insight is None:
        raise NotFound(f"There is no insight {insight_id!r}. `intel insights list` shows their ids.")
    details = insight.details
    lines = [f"{insight.title} (score {insight.score:.0f}, as of {insight.as_of})", insight.summary]
    lines += [
        f"  {name} {value:.2f}, weight {details['weights'][name]:g}: {details['reasons'][name]}"
        for name, value in details.get("parts", {}).items()
    ]
    lines += [f"Next step: {details['next_step']}"] if "next_step" in details else []
    lines += [f"{one.decided_at:%Y-%m-%d}: {one.status} by {one.decided_by}. {one.note or ''}" for one in history]
    for cited in details.get("evidence", ()):
        marks = [
            cited["buyer"] or "Buyer not named",
            cited["published_on"] or "undated",
            cited["stage"],
            "internal" * cited["internal"],
        ]
        lines += [
            "",
            " · ".join(filter(None, marks)),
            f"  “{cited['passage']}”" + " (only a title)" * cited["title_only"],
        ]
        lines.append(f"  {cited['url'] or cited['source']} (signal {cited['signal_id']})")
    typer.echo("\n".join(lines))


@opportunities.command("list")
def list_opportunities(category: Category = None, state: State = None, day: DayOption = None) -> None:
    """Show opportunities, best first, with the parts of each score. Dismissed ones are left out."""
    with home_database().connect() as conn:
        decided = {id: outcome.status for id, outcome in outcomes.current_outcomes(conn).items()}
    rows = [
        (
            one.id,
            f"{one.score:.0f}",
            *(f"{one.details['parts'][part]:.2f}" for part in weights.PARTS),
            decided.get(one.id),
            one.title,
        )
        for one in _insights("opportunity", category, state, day)
    ]
    _print(["id", "score", *weights.PARTS, "decision", "title"], rows)


@opportunities.command()
def mark(
    insight_id: Id,
    status: Annotated[str, typer.Argument(metavar="reviewed|acted-on|deferred|dismissed")],
    note: Note = None,
) -> None:
    """Record a decision. Acting on an opportunity files one Linear issue, and starts its follow-ups."""
    from intel_pipeline.reports.issues import decide_opportunity

    outcome, delivery = decide_opportunity(home_database(), insight_id, status, operator(), note)
    typer.echo(f"Marked {outcome.status.replace('_', ' ')}: {outcome.title}")
    if delivery:
        typer.echo(delivery.describe())


@opportunities.command()
def dismissed() -> None:
    """Show the dismissed opportunities, newest first."""
    with home_database().connect() as conn:
        rows = [(one.insight_id, one.decided_at.date(), one.decided_by, one.title) for one in outcomes.dismissals(conn)]
    _print(["id", "day", "by", "title"], rows)


@opportunities.command()
def restore(insight_id: Id) -> None:
    """Take a dismissal back."""
    typer.echo(f"Restored: {outcomes.restore(home_database(), insight_id, operator()).title}")


@opportunities.command("follow-ups")
def follow_ups() -> None:
    """Show the follow-ups that wait for an answer, soonest first."""
    with home_database().connect() as conn:
        _print(
            ["id", "due", "decision", "title"],
            [(one.id, one.due_on, one.status, one.title) for one in outcomes.open_follow_ups(conn)],
        )


@opportunities.command()
def answer(
    follow_up: Annotated[int, typer.Argument(metavar="ID")],
    result: Annotated[str, typer.Argument(metavar="paid-off|came-to-nothing|too-early")],
    note: Note = None,
) -> None:
    """Answer a follow-up, or change its answer. An opportunity's last answer tunes the scorer's weights."""
    change = outcomes.answer_follow_up(home_database(), follow_up, result, operator(), note)
    typer.echo(f"Recorded. Weights: {change.describe()}" if change else "Recorded. The weights stay.")


@opportunities.command("weights")
def weights_command(pairs: Annotated[list[str] | None, typer.Argument(metavar="[PART=WEIGHT]...")] = None) -> None:
    """Show the scorer's weights and their changes, or set some: `urgency=1.5`."""
    try:
        chosen = {part.strip().lower(): float(weight) for part, weight in (pair.split("=") for pair in pairs or [])}
    except ValueError:
        raise UserError("Write a weight as PART=NUMBER, such as urgency=1.5.") from None
    db = home_database()
    weights.set_weights(db, chosen, operator())
    with db.connect() as conn:
        typer.echo(", ".join(f"{part} {weight:g}" for part, weight in weights.weights_on(conn).items()))
        for change in weights.weight_history(conn):
            typer.echo(f"{change.changed_at:%Y-%m-%d} {change.describe()} ({change.reason}; {change.changed_by})")


def _insights(kind: InsightType | None, category: str | None, state: str | None, day: str | None) -> list[Insight]:
    with home_database().connect() as conn:
        analysed = queries.latest_day(conn, parse_day(day))
        if analysed is None:
            raise UserError("Nothing has been analysed by that day. Run `intel analyze` first.")
        return [
            one
            for one in queries.insights_on(conn, analysed, kind, include_dismissed=False)
            if one.concerns(category, state)
        ]


def _print(headers: list[str], rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        print_table(headers, rows)
    else:
        say("There are none.")

"""`intel run`."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

import typer
from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.cli.common import DayOption, home_database, parse_day, say
from intel_pipeline.errors import UserError

app = typer.Typer()


@app.command("run")
def run(
    slugs: Annotated[
        list[str] | None, typer.Option("--source", metavar="SLUG", help="Default: all that are due.")
    ] = None,
    day: DayOption = None,
    first: Annotated[str | None, typer.Option("--from", metavar="YYYY-MM-DD", help="A backfill's first day.")] = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="YYYY-MM-DD", help="Its last day. Default: today.")
    ] = None,
) -> None:
    """Collect, normalise and categorise. With no options: all due sources, then analyse and deliver."""
    days = _days(day, first, last)
    from intel_pipeline.orchestration import launch
    from intel_pipeline.research.saved import notify_matches

    db = home_database()
    partitions = _partitions(db, slugs or [], days)
    if partitions:
        _update_governments(db)
    failed = collect(db, partitions, due=not (slugs or days))
    launch.categorize_waiting(db)
    _read_attachments(db)
    notify_matches(db)
    if not (slugs or days):
        _analyse_and_deliver(db)
    if failed and (slugs or len(failed) == len(partitions)):
        raise typer.Exit(1)


def collect(db: Engine, partitions: Sequence[tuple[str, date]], due: bool = False) -> list[tuple[str, date]]:
    """A line for each partition. A page that cannot be parsed is relearned at once. Returns those that failed."""
    from intel_pipeline.orchestration import launch

    failed = _collect_and_tell(db, partitions, due)
    repaired = launch.heal(db) if failed else {}
    for slug, detail in repaired.items():
        say(f"{slug}: {detail}")
    again = [(slug, day) for slug, day in failed if slug in repaired]
    return [partition for partition in failed if partition not in again] + _collect_and_tell(db, again)


def _update_governments(db: Engine) -> None:
    """If it is due. Collection goes on whatever becomes of it."""
    from intel_pipeline.governments.updating import is_update_due
    from intel_pipeline.orchestration import governments, launch

    with db.connect() as conn:
        if not is_update_due(conn):
            return
    say("Updating the registry of governments")
    try:
        launch.run_job(db, governments.update_governments_job.name)
    except launch.RunFailed as failure:
        say(str(failure))


def _read_attachments(db: Engine) -> None:
    """If any is due. The run goes on whatever becomes of it."""
    from intel_pipeline.orchestration import launch, staff_reports

    if not staff_reports.is_any_due(db):
        return
    try:
        figures = launch.run_job(db, staff_reports.attachments_job.name, clock.today().isoformat())["staff_reports"]
        say("Attachments: {read:,} read, {left:,} left as links, {failed:,} failed".format_map(figures))
    except launch.RunFailed as failure:
        say(str(failure))


def _collect_and_tell(db: Engine, partitions: Sequence[tuple[str, date]], due: bool = False) -> list[tuple[str, date]]:
    from intel_pipeline.orchestration import launch

    failed = []
    for done in launch.collect_partitions(db, partitions, due=due):
        if done.error:
            say(f"{done.slug} {done.day}: failed: {done.error.removeprefix(f'{done.slug}: ')}")
            failed.append((done.slug, done.day))
            continue
        raw, stored = done.figures["raw_scrapes"], done.figures["normalized_signals"]
        counts = f"{raw['records']:,} records, {stored['new']:,} new, {stored['amended']:,} amended"
        counts += f", {aside:,} set aside" if (aside := raw["set_aside"] + raw["procedure"] + stored["junk"]) else ""
        counts += f", {raw['found_in_history']:,} found in its history" if raw["history_searches"] else ""
        state = f"{raw['status']}: {raw.get('detail')}" if raw["status"] != "complete" else None
        typer.echo(
            f"{done.slug} {done.day}: "
            f"{'; '.join(filter(None, [None if raw['status'] == 'skipped' else counts, state]))}"
        )
    return failed


def _days(day: str | None, first: str | None, last: str | None) -> list[date]:
    if (day and (first or last)) or (last and not first):
        raise UserError("Give either --day, or --from with an optional --to.")
    if not first:
        return [parse_day(day)] if day else []
    if parse_day(first) > parse_day(last):
        raise UserError(f"--from {parse_day(first)} is after --to {parse_day(last)}.")
    return clock.days_between(parse_day(first), parse_day(last))


def _partitions(db: Engine, slugs: list[str], days: list[date]) -> list[tuple[str, date]]:
    from intel_pipeline.orchestration import launch
    from intel_pipeline.sources.due import due_partitions
    from intel_pipeline.sources.registry import get_source
    from intel_pipeline.sources.switch import why_all_stopped

    known = launch.prepare_home(db)
    with db.connect() as conn:
        chosen = [get_source(conn, slug).slug for slug in slugs]
        if reason := why_all_stopped(conn):
            say(f"Nothing is collected: {reason}.")
            return []
        if slugs or days:
            chosen = chosen or [source.slug for source in known if source.status == "active" and source.url]
            return [(slug, day) for day in days or [clock.today()] for slug in chosen]
        due = [(source.slug, day) for source, day in due_partitions(conn, clock.now())]
    if not due:
        say("No source is due. `intel run --source SLUG` collects one now.")
    return due


def _analyse_and_deliver(db: Engine) -> None:
    from intel_pipeline.notify.ledger import list_deliveries
    from intel_pipeline.orchestration import delivery, launch, reports
    from intel_pipeline.reports.store import report_key
    from intel_pipeline.sources.backoff import alert_failing_sources

    today = clock.today()
    alert_failing_sources(db)
    try:
        launch.analyze(db, today)
    finally:  # The digest goes out whatever failed, and says what it lacks.
        launch.materialize(db, ["daily_digest"], today.isoformat(), reports.report_config("daily", today, to_send=True))
        launch.run_job(db, delivery.deliver_job.name, run_config=delivery.deliver_config("daily", today))
    with db.connect() as conn:
        for sent in list_deliveries(conn, key=report_key("daily", today)):
            say(sent.describe())
    typer.echo("Today's digest is ready: `intel report daily` prints it.")

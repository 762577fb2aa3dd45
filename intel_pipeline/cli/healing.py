"""`intel sources audit`, `relearn`, `rules` and `rollback`."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any

import typer
from sqlalchemy import Engine

from intel_pipeline.cli.common import home_database, operator, parse_day, print_table, say
from intel_pipeline.errors import UserError
from intel_pipeline.settings import Settings

MOST_SHOWN = 200

Slug = Annotated[str, typer.Argument(metavar="SLUG")]


def audit(
    slug: Annotated[str | None, typer.Argument(metavar="[SLUG]", help="Show this source alone, in full.")] = None,
    day: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Default: the last day collected.")] = None,
    act: Annotated[
        bool,
        typer.Option("--act/--no-act", help="Alert, relearn, disable, probe and judge new rules, as the sensors do."),
    ] = True,
) -> None:
    """Judge each active source's day on five dimensions."""
    from intel_pipeline.healing.findings import severity
    from intel_pipeline.healing.probation import judge_probations
    from intel_pipeline.healing.queries import health_on, last_day_to_audit
    from intel_pipeline.orchestration import healing, launch
    from intel_pipeline.sources.registry import get_source, list_sources
    from intel_pipeline.store.database import open_database

    settings = Settings()
    if not settings.health_audit_enabled:
        raise UserError("The health audit is off (INTEL_HEALTH_AUDIT_ENABLED).")
    db = open_database(settings)
    with db.connect() as conn:
        if slug:
            get_source(conn, slug)
        audited_day = parse_day(day) if day else last_day_to_audit(conn, slug)
        has_disabled = bool(list_sources(conn, "disabled"))
    if act and has_disabled and settings.self_healing_enabled:
        launch.run_job(db, healing.probe_job.name)
    launch.materialize(db, ["source_health"], audited_day.isoformat())
    with db.connect() as conn:
        judged = [health for health in health_on(conn, audited_day) if slug in (None, health.source)]
    if not judged:
        say(f"Nothing to judge on {audited_day}: only an active source that was asked that day is audited. See --day.")
    elif slug:
        typer.echo(f"{slug} on {audited_day}: {judged[0].verdict}")
        findings = judged[0].findings.items()
        print_table(["dimension", "verdict", "detail"], [(name, f.verdict, f.detail) for name, f in findings])
    else:
        worst = sorted(judged, key=lambda health: -severity(health.verdict))[:MOST_SHOWN]
        print_table(["source", "verdict", "detail"], [(h.source, h.verdict, h.summary) for h in worst])
        if len(judged) > MOST_SHOWN:
            counts = ", ".join(f"{count:,} {name}" for name, count in Counter(h.verdict for h in judged).most_common())
            typer.echo(f"The worst {MOST_SHOWN} of {len(judged):,} sources: {counts}. See `intel sources list`.")
    if act:
        for judgement in judge_probations(db):
            typer.echo(judgement)
        launch.run_job(db, healing.respond_job.name)
        for detail in launch.heal(db).values():
            typer.echo(detail)


def relearn(slug: Slug) -> None:
    """Learn a source's rules again now, with no cooldown. New rules go live only if they pass the gate."""
    from intel_pipeline.healing.requests import outcome_of, request_relearn
    from intel_pipeline.orchestration import healing, launch

    db = home_database()
    with db.begin() as conn:
        request_id = request_relearn(conn, slug, operator())
    launch.run_job(db, healing.relearn_job.name, run_config=healing.relearn_config(request_id))
    with db.connect() as conn:
        request = outcome_of(conn, request_id)
    if request.outcome in ("refused", "failed"):
        raise UserError(request.detail)
    typer.echo(request.detail)
    if request.outcome == "swapped":
        launch.categorize_waiting(db)
        _show_sample(db, slug)


def rules(slug: Slug) -> None:
    """List the versions of a source's rules, with sample records of the live one."""
    from intel_pipeline.healing.queries import rule_versions
    from intel_pipeline.healing.versions import live_version
    from intel_pipeline.signals.readers import records_by_rules
    from intel_pipeline.sources.registry import get_source

    db = home_database()
    with db.connect() as conn:
        versions = rule_versions(conn, get_source(conn, slug).slug)
        live, read = live_version(conn, slug), records_by_rules(conn, slug)
    if not versions:
        say(f"{slug} has the rules it was added with.")
        return
    rows = [
        (
            *(one.version, f"{one.created_at:%Y-%m-%d %H:%M}", one.origin, one.created_by, one.confidence),
            f"live, {one.state}" if one == live else one.state,
            *read[one.version],
            one.reason,
        )
        for one in versions
    ]
    print_table(["version", "since (UTC)", "origin", "by", "confidence", "state", "records", "set aside", "why"], rows)
    _show_sample(db, slug)


def rollback(
    slug: Slug,
    to: Annotated[
        int | None, typer.Option(help="A version, also a withdrawn one. Default: the one before the newest.")
    ] = None,
) -> None:
    """Put another version of a source's rules back. What only later versions read is set aside."""
    from intel_pipeline import clock
    from intel_pipeline.healing.rollback import roll_back
    from intel_pipeline.orchestration import launch
    from intel_pipeline.store.analysis_requests import analysis_owed_since

    db = home_database()
    done = roll_back(db, slug, to, operator())
    if not done.changed:
        typer.echo(f"{done} `intel sources rules {slug}` lists the versions for --to.")
        return
    typer.echo(f"{done} `intel sources test {slug}` shows what the rules read.")
    with db.connect() as conn:
        is_owed = analysis_owed_since(conn)
    if is_owed:
        launch.analyze(db, clock.today())
    else:
        launch.categorize_waiting(db)


def _show_sample(db: Engine, slug: str) -> None:
    from intel_pipeline.healing.versions import live_version

    with db.connect() as conn:
        live = live_version(conn, slug)
    sample = live.sample if live else []
    if sample:
        typer.echo()
        print_table(["title", "date", "url"], [(row["title"], row["date"], row["url"]) for row in sample])


COMMANDS: dict[str, Callable[..., Any]] = {"audit": audit, "relearn": relearn, "rules": rules, "rollback": rollback}

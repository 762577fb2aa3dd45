"""`intel sources`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from sqlalchemy import Engine

from intel_pipeline.cli.common import before_each_command, home_database, operator, print_table, say
from intel_pipeline.cli.healing import COMMANDS, Slug
from intel_pipeline.days import typed_zone
from intel_pipeline.errors import UserError
from intel_pipeline.sources import overview, registry, switch
from intel_pipeline.sources.catalogue import install_catalogue
from intel_pipeline.sources.connectors import is_fetched
from intel_pipeline.sources.describing import change_source, new_source, stated, with_options
from intel_pipeline.store.database import settings_of

PAGE_SIZE = 200

app = typer.Typer()
sources = typer.Typer(no_args_is_help=True, help="Add, test, pause and repair sources.")
app.add_typer(sources, name="sources")


def _option(description: str) -> Any:
    return typer.Option(help=description, show_default=False)


Name = Annotated[str | None, _option("What reports and the console call it.")]
Buyer = Annotated[str | None, _option("The government it belongs to, such as 'City of Salem'.")]
State = Annotated[str | None, _option("Its state, such as OR.")]
Country = Annotated[str | None, _option("Its country, such as US.")]
Level = Annotated[str | None, _option("federal, state, county, city, district or international.")]
Zone = Annotated[str | None, _option("For times that name no zone, such as America/Chicago.")]
Frequency = Annotated[str | None, _option("hourly, daily or weekly.")]
Priority = Annotated[int | None, _option("Higher goes first.")]
Options = Annotated[
    list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="A connector's option. Repeatable.")
]
OneOrAll = Annotated[str | None, typer.Argument(metavar="[SLUG]")]
Everything = Annotated[bool, typer.Option("--all", help="Every source.")]


def _with_catalogue() -> None:
    with home_database().begin() as conn:
        install_catalogue(conn)


@sources.command("list")
def list_sources(
    platform: Annotated[str, _option("Only this platform's, as the summary names it.")] = "",
    page: Annotated[int, typer.Option(min=1, help=f"Of {PAGE_SIZE} sources each.")] = 1,
    everything: Everything = False,
) -> None:
    """Show the sources, failing ones first, with their status and the reason for it."""
    with home_database().connect() as conn:
        found, stopped = overview.standings(conn), switch.why_all_stopped(conn)
    if stopped:
        say(f"Note: {stopped}.")
    if not found:
        say("There are no sources yet. Add one with `intel sources add`, or a file with `intel import`.")
        return
    if not (chosen := overview.narrowed(found, platform)):
        raise UserError(f"No source is on {platform!r}. The largest are: {', '.join(overview.summarise(found))}.")
    shown = overview.page_of(chosen, page, len(chosen) if everything else PAGE_SIZE)
    rows = [
        (
            one.source.slug,
            one.source.connector,
            one.state,
            one.source.health,
            one.source.last_success_at and f"{one.source.last_success_at:%Y-%m-%d %H:%M}",
            one.reason,
        )
        for one in shown.rows
    ]
    print_table(["slug", "connector", "status", "health", "last success", "reason"], rows)
    if shown.pages > 1:
        typer.echo()
        summary = overview.summarise(chosen).items()
        counts = [(name, count.total(), *(count[one] for one in overview.CONDITIONS)) for name, count in summary]
        print_table(["platform", "sources", *overview.CONDITIONS], counts)
        typer.echo(
            f"\nPage {shown.number} of {shown.pages}, of {shown.total:,} sources. See --page, --platform and --all."
        )


@sources.command()
def add(
    slug: Slug,
    connector: Annotated[str, _option("Such as legistar, socrata, rss or listing.")],
    url: Annotated[str, _option("The address of its API, feed or page.")],
    name: Name = None,
    buyer: Buyer = None,
    state: State = None,
    country: Country = None,
    level: Level = None,
    timezone: Zone = None,
    frequency: Frequency = None,
    priority: Priority = None,
    side: Annotated[str | None, _option("demand, supply or news. Default: the connector's.")] = None,
    keywords: Annotated[list[str] | None, typer.Option("--keyword", help="What to search for. Repeatable.")] = None,
    options: Options = None,
) -> None:
    """Add a source. The next run includes it. A `listing` learns its own selectors."""
    from intel_pipeline.learning.new_sources import add_new_source

    places = {"buyer": buyer, "state": state, "country": country, "level": level, "timezone": typed_zone(timezone)}
    timing = {"frequency": frequency, "priority": priority, "keywords": tuple(keywords or ())}
    source = new_source(
        slug, connector, url, name=name, side=side, config=with_options({}, options or []), **places, **timing
    )
    note = add_new_source(home_database(), source, operator())
    typer.echo(
        " ".join(
            filter(None, [f"Added {source.slug}.", note, f"`intel sources test {source.slug}` shows what it lists."])
        )
    )


@sources.command("import")
def import_table(
    file: Annotated[Path, typer.Argument(help="A CSV, XLSX or JSON table: slug, connector, url, buyer, state.")],
    update: Annotated[bool, typer.Option("--update", help="Change the sources that exist and differ.")] = False,
) -> None:
    """Add many sources from a table, with no request. Importing it again adds nothing."""
    from intel_pipeline.learning.source_table import import_sources

    result = import_sources(home_database(), file, operator(), update)
    refused = sum(map(len, result.refused.values()))
    typer.echo(
        f"Sources: {result.added:,} added, {result.changed:,} changed, {result.unchanged:,} unchanged, "
        f"{refused:,} refused."
    )
    for reason, places in result.refused.items():
        typer.echo(f"Refused, {', '.join(places)}: {reason}")
    for note in result.notes:
        say(note)
    if refused and not result.added + result.changed + result.unchanged:
        raise typer.Exit(1)


@sources.command("set")
def set_fields(
    slug: Slug,
    url: Annotated[str | None, _option("A new address.")] = None,
    name: Name = None,
    buyer: Buyer = None,
    state: State = None,
    country: Country = None,
    level: Level = None,
    timezone: Zone = None,
    frequency: Frequency = None,
    priority: Priority = None,
    options: Options = None,
) -> None:
    """Change a source. `--option NAME=` removes an option."""
    places = {"buyer": buyer, "state": state, "country": country, "level": level, "timezone": typed_zone(timezone)}
    changes = stated({"name": name, "frequency": frequency, "priority": priority, **places})
    changes |= {} if url is None else {"url": url.strip()}
    if not (changes or options):
        raise UserError("Nothing was changed. `intel sources set --help` lists what can be.")
    with home_database().begin() as conn:
        change_source(conn, slug, options or [], **changes)
    typer.echo(f"Changed {slug}.")


@sources.command()
def remove(slug: Slug) -> None:
    """Stop collecting a source and take it off the lists. Its records stay, and the catalogue does not add it again."""
    from intel_pipeline.healing.removal import RECORDS_STAY, remove_source

    with home_database().begin() as conn:
        remove_source(conn, slug, operator())
    typer.echo(f"Removed {slug}. {RECORDS_STAY} `intel sources resume {slug}` puts it back.")


@sources.command()
def test(
    slug: OneOrAll = None,
    everything: Annotated[bool, typer.Option("--all", help="Ask every active source once.")] = False,
) -> None:
    """Fetch a few of a source's notices and show them, or see which sources work. Stores nothing."""
    _require_one_of(slug, everything)
    db = home_database()
    if slug:
        _test_one(db, slug)
    else:
        _test_all(db)


def _test_all(db: Engine) -> None:
    from intel_pipeline.logs import progress
    from intel_pipeline.sources.bug_report import summarise
    from intel_pipeline.sources.survey import survey

    with db.connect() as conn:
        if reason := switch.why_all_stopped(conn):
            raise UserError(f"No source was asked: {reason}.")
        with_url = [one for one in registry.list_sources(conn) if is_fetched(one)]
    active = [source for source in with_url if source.status == "active"]
    if not active:
        raise UserError("No source is active. `intel sources list` says why, and `intel sources add` adds one.")
    say(f"Asking each active source once: {len(active)} of {len(with_url)}. `intel sources list` shows them all.")
    found = list(progress(survey(db, active), "Sources asked", len(active)))
    found.sort(key=lambda one: (one.cause is not None, one.source.slug))
    print_table(
        ["source", "result", "reply", "likely cause", "request"],
        [
            (one.source.slug, "FAILS" if one.cause else "works", one.reply, one.cause, one.cause and one.request)
            for one in found
        ],
    )
    typer.echo(f"\nSummary, safe to paste into a bug report:\n{summarise(found, settings_of(db))}")
    if any(one.cause for one in found):
        raise typer.Exit(1)


def _test_one(db: Engine, slug: str) -> None:
    from intel_pipeline.extraction.text import to_line
    from intel_pipeline.signals.normalise import with_buyers_dates
    from intel_pipeline.sources.trial import try_source

    with db.connect() as conn:
        source = registry.get_source(conn, slug)
    notices = [with_buyers_dates(notice, source) for notice in try_source(db, source)]
    if not notices:
        typer.echo(f"{slug} answered properly, and lists nothing recent.")
        return
    days = [[instant and instant.date() for instant in (notice.published_at, notice.deadline)] for notice in notices]
    print_table(
        ["published", "deadline", "title"],
        [(*dates, to_line(notice.title)[:140]) for dates, notice in zip(days, notices, strict=True)],
    )


@sources.command()
def pause(
    slug: OneOrAll = None, everything: Everything = False, reason: Annotated[str | None, _option("Why.")] = None
) -> None:
    """Stop every request to a source, by any route. Runs that are under way stop too."""
    _require_one_of(slug, everything)
    why = reason or f"paused by {operator()}"
    with home_database().begin() as conn:
        if slug:
            registry.set_status(conn, slug, "paused", why)
        else:
            switch.pause_all(conn, why)
    typer.echo(f"Paused {slug or 'all sources'}.")


@sources.command()
def resume(slug: OneOrAll = None, everything: Everything = False) -> None:
    """Collect a source again. Its next run reaches back over the days it missed."""
    from intel_pipeline.healing.response import resume_source

    _require_one_of(slug, everything)
    with home_database().begin() as conn:
        if slug:
            resume_source(conn, slug)
        else:
            switch.resume_all(conn)
    typer.echo(f"Resumed {slug}." if slug else "Collection goes on. Sources that were paused one by one stay paused.")


def _require_one_of(slug: str | None, everything: bool) -> None:
    if bool(slug) == everything:
        raise UserError("Give either a source's slug or --all.")


for command_name, command in COMMANDS.items():
    sources.command(command_name)(command)
before_each_command(sources, _with_catalogue)

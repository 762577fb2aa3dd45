"""`intel governments follow` and `following`."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from intel_pipeline.cli.common import home_database, operator, say
from intel_pipeline.cli.export import Format, print_records
from intel_pipeline.errors import UserError

if TYPE_CHECKING:
    from intel_pipeline.following.model import Search

State = Annotated[str | None, typer.Option(help="A state's two letters, or its name.")]
_COLUMNS = ("id", "name", "state", "status", "reason", "sources", "searched_at", "waiting")
_OUTCOMES = {"new": "works", "collected": "already collected", "not_its": "another government's"}


def follow(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help='Such as "Salem, OR", or an id.')] = None,
    website: Annotated[str | None, typer.Option(metavar="URL", help="Its website. Default: the registry's.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Add what works without asking.")] = False,
    state: State = None,
    min_population: Annotated[int | None, typer.Option(min=0, help="Every government of at least this size.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every government of the registry.")] = False,
    wait: Annotated[bool, typer.Option("--wait", help="In bulk: search here, and not in `intel up`.")] = False,
) -> None:
    """Find a government's agendas and bids, show samples, and add them as sources. Or many, in the background."""
    code = _state(state)
    if name and not (everything or min_population is not None):
        _follow_one(f"{name}, {code}" if code and "," not in name else name, website, yes)
    elif name or website or not (code or everything or min_population is not None):
        raise UserError("Give either a NAME, with or without --website, or --state, --min-population or --all.")
    else:
        _follow_many(code, min_population or 0, yes, wait)


def following(output_format: Format = "jsonl", state: State = None) -> None:
    """One row a government that was asked for: its sources, or why it has none."""
    from intel_pipeline.following.store import list_followings

    with home_database().connect() as conn:
        rows = list_followings(conn, _state(state))
    records = (row._asdict() | {"id": row.government_id, "waiting": bool(row.waiting_since)} for row in rows)
    print_records(list(_COLUMNS), ({name: record[name] for name in _COLUMNS} for record in records), output_format)


def _state(typed: str | None) -> str | None:
    from intel_pipeline.governments.places import state_code

    if typed and not state_code(typed):
        raise UserError(f"{typed!r} is not a US state. Give its two letters, such as OR.")
    return state_code(typed)


def _follow_one(name: str, typed_website: str | None, yes: bool) -> None:
    from intel_pipeline.following import store
    from intel_pipeline.following.search import search
    from intel_pipeline.sources.catalogue import install_catalogue

    db, website = home_database(), store.typed_website(typed_website)
    with db.begin() as conn:
        install_catalogue(conn)
        government = store.government_named(conn, name, bool(website))
    say(f"Searching for the agendas and bids of {', '.join(filter(None, [government.name, government.state]))}")
    found = search(db, government, website)
    _show(found)
    if any(find.outcome == "new" for find in found.finds) and not yes:
        typer.confirm("Add what works as sources?", abort=True)
    with db.begin() as conn:
        # An address that could not be read may be a slip, and must not replace one that could.
        kept = store.keep(conn, found, operator(), None if found.problem else website)
    status, reason = kept.verdict()
    if added := [find.source.slug for find in kept.finds if find.source and find.outcome == "added"]:
        typer.echo(f"Added {', '.join(added)}. The next collection, or `intel run`, brings the history.")
    elif status in ("watched", "barred", "unsupported"):
        typer.echo("Nothing was added.")
    else:
        hint = " Give it with --website." if status == "no_website" else ""
        raise UserError(f"{government.name} is not watched: {reason}.{hint}")


def _show(found: "Search") -> None:
    if found.problem and found.finds:
        say(f"Note: {found.problem}.")
    for find in found.finds:
        slug = f" as {find.source.slug}" if find.source and find.outcome == "collected" else ""
        typer.echo(f"{find.role.capitalize()}: {find.platform}, {find.url}")
        typer.echo("  " + ": ".join(filter(None, [_OUTCOMES.get(find.outcome, find.outcome) + slug, find.detail])))
        for sample in find.samples:
            typer.echo(f"    {sample.day or 'undated'!s:<10}  {sample.title[:110]}")


def _follow_many(state: str | None, least_people: int, yes: bool, wait: bool) -> None:
    from intel_pipeline.following import store
    from intel_pipeline.following.queue import search_waiting
    from intel_pipeline.governments.registry import list_governments
    from intel_pipeline.logs import progress
    from intel_pipeline.sources.catalogue import install_catalogue

    db = home_database()
    with db.begin() as conn:
        install_catalogue(conn)
        chosen = [one for one in list_governments(conn, state) if (one.population or 0) >= least_people]
        due = store.not_searched_lately(conn, chosen)
    if not chosen:
        raise UserError("The registry holds no such government. `intel governments update` or `import` fills it.")
    typer.echo(f"Governments chosen: {len(chosen):,}. Searched lately, and left out: {len(chosen) - len(due):,}.")
    if due and not yes:
        typer.confirm("Search the others, and add what works as sources?", abort=True)
    with db.begin() as conn:
        store.request_many(conn, due, operator())
        waiting = store.count_waiting(conn)
    if wait:
        statuses = Counter(progress(search_waiting(db), "Governments searched", waiting))
        for status, number in statuses.most_common():
            typer.echo(f"{status.replace('_', ' ').capitalize()}: {number:,}")
    else:
        typer.echo(f"Waiting: {waiting:,}. `intel up` searches them in the background, and --wait does it here.")
    typer.echo("`intel governments following` shows each one's result.")

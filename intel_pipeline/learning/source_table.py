"""Many sources from a table. No request is made: a listing learns its selectors at its first collection."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine

from intel_pipeline.days import typed_zone
from intel_pipeline.errors import UserError
from intel_pipeline.governments.places import country_code, state_code
from intel_pipeline.learning import watchlist
from intel_pipeline.records import Source
from intel_pipeline.sources import registry
from intel_pipeline.sources.describing import new_source, stated, with_options
from intel_pipeline.sources.importing import read_table
from intel_pipeline.sources.importing.cells import identifier, is_blank, link, plain
from intel_pipeline.sources.importing.grid import Linked, Table, TableRow
from intel_pipeline.sources.importing.headers import key

REQUIRED = ("slug", "connector", "url")
OPTIONAL = ("buyer", "state", "name", "country", "level", "timezone", "frequency", "priority", "side", "options")
_FIELDS = {name: name for name in REQUIRED + OPTIONAL} | {
    "source": "slug",
    "platform": "connector",
    "link": "url",
    "government": "buyer",
    "buyername": "buyer",
}


@dataclass
class SourcesImported:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    refused: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # The places, by reason.
    notes: list[str] = field(default_factory=list)


def import_sources(db: Engine, path: Path, by: str, update: bool = False) -> SourcesImported:
    """Takes every good row. A source that exists keeps its state, and without `update` its fields too."""
    table = read_table(path, lambda cells: len({_FIELDS.get(key(cell)) for cell in cells} - {None}))
    columns = _columns(table, path)
    result = SourcesImported(notes=table.notes)
    if unused := [header for header in table.headers if header not in columns.values()]:
        result.notes.append(f"Not imported: {', '.join(map(repr, unused[:40]))}")
    rows: dict[str, tuple[str, dict[str, Any]]] = {}
    new = []
    with db.begin() as conn:
        stored = {source.slug: source for source in registry.list_sources(conn)}
        for row in table.rows:
            try:
                typed = _typed(row, columns)
                source = new_source(**typed)
                registry.validate(source)
                first_place, first = rows.setdefault(source.slug, (row.place, typed))
                if first != typed:
                    raise UserError(f"Its slug is that of {first_place}, which says something else.")
                if first is not typed:
                    result.unchanged += 1
                elif source.slug not in stored:
                    new.append(source)
                elif _bring_in_line(conn, stored[source.slug], source, set(typed), update):
                    result.changed += 1
                else:
                    result.unchanged += 1
            except UserError as error:
                slug = row.cells.get(columns["slug"], "")
                result.refused[str(error)].append(row.place + (f" ({slug})" if registry.SLUG.fullmatch(slug) else ""))
        result.added = registry.add_valid_sources(conn, new)
        watchlist.extend_to_new_sources(conn, watchlist.Cause(by, "new_source"))
    return result


def _columns(table: Table, path: Path) -> dict[str, str]:
    """Each field's header. A field's own name wins over another word for it."""
    found = {_FIELDS[key(header)]: header for header in table.headers if key(header) in _FIELDS}
    found |= {key(header): header for header in table.headers if key(header) in REQUIRED + OPTIONAL}
    if missing := [name for name in REQUIRED if name not in found]:
        raise UserError(
            f"{path.name} has no column {', '.join(missing)}. It needs: slug, connector, url, buyer, state."
        )
    return found


def _typed(row: TableRow, columns: dict[str, str]) -> dict[str, Any]:
    """What a row states, as `new_source` takes it."""
    if row.problem:
        raise UserError(f"It is no source: {row.problem}.")
    cells = {name: cell for name, header in columns.items() if not is_blank(cell := row.cells.get(header, ""))}
    if missing := [name for name in REQUIRED if name not in cells]:
        raise UserError(f"It has no {' or '.join(missing)}.")
    typed: dict[str, Any] = {name: plain(cell) for name, cell in cells.items()}
    address = cells["url"]
    typed["url"] = address.url if isinstance(address, Linked) else link(address) or str(address)
    typed["slug"] = identifier(typed["slug"]).lower()
    typed["country"] = country_code(typed.get("country"))
    typed["timezone"] = typed_zone(typed.get("timezone"))
    if "state" in typed and (typed["country"] or "US") == "US":
        typed["state"] = state_code(typed["state"])
        if not typed["state"]:
            raise UserError(f"{cells['state'][:40]!r} is no US state. For another country, add a column country.")
    if typed.pop("options", None):
        typed["config"] = with_options({}, cells["options"].replace("\n", ";").split(";"))
    if "priority" in typed:
        if not typed["priority"].removeprefix("-").isdecimal() or len(typed["priority"]) > 6:
            raise UserError("Its priority must be a whole number of up to six digits.")
        typed["priority"] = int(typed["priority"])
    return stated(typed)


def _bring_in_line(conn: Connection, stored: Source, source: Source, given: set[str], update: bool) -> bool:
    """Whether the stored source was changed. An empty cell changes nothing."""
    if stored.status == "removed":
        raise UserError("The source was removed. `intel sources resume SLUG` puts it back.")
    wanted = {name: getattr(source, name) for name in sorted(given)} | {"config": stored.config | source.config}
    changes = {name: value for name, value in wanted.items() if value != getattr(stored, name)}
    if changes.keys() & {"connector", "side"}:
        raise UserError("A source with this slug has another connector or side. Choose another slug.")
    if changes and not update:
        names = ", ".join(changes).replace("config", "options")
        raise UserError(f"The source exists, and differs in: {names}. --update changes it.")
    if changes:
        registry.update_source(conn, stored.slug, **changes)
    return bool(changes)

"""Imports a folder of real files, each file or subfolder a source."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.governments.places import state_code
from intel_pipeline.governments.resolve import Buyer, Setting, resolve_buyer
from intel_pipeline.orchestration import launch
from intel_pipeline.sources.catalogue import catalogue_sources
from intel_pipeline.sources.importing import ImportOptions, stage_file

log = logging.getLogger(__name__)

INDEX = "SOURCES.tsv"
KIND_WORDS = {"agenda": "agenda_item", "matter": "agenda_item", "contract": "contract", "bid": "bid"}


@dataclass
class Imported:
    """Every row is stored, merged or set aside."""

    rows: int = 0
    staged: int = 0
    stored: int = 0
    merged: int = 0
    set_aside: Counter[str] = field(default_factory=Counter)
    days: list[date] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def import_folder(db: Engine, folder: Path) -> dict[str, Imported]:
    imported: dict[str, Imported] = {}
    for path, slug, options in listed_files(folder):
        totals = imported.setdefault(slug, Imported())
        log.info("Importing %s", path.relative_to(folder))
        try:
            result = stage_file(db, path, slug, options)
        except UserError as error:
            totals.problems.append(str(error).splitlines()[0])
            continue
        totals.rows += result.records
        totals.staged += result.staged
        totals.set_aside.update({reason: len(places) for reason, places in result.set_aside.items()})
        totals.days += filter(None, [result.first_published, result.last_published])
    staged = [(slug, clock.today()) for slug, totals in imported.items() if totals.staged]
    for done in launch.collect_partitions(db, staged, fetch=False):
        totals = imported[done.slug]
        if done.error:
            totals.problems.append(done.error)
            continue
        written = done.figures["normalized_signals"]
        totals.stored = written["new"] - written["merged"]
        totals.merged = written["merged"] + written["amended"] + written["unchanged"]
        totals.set_aside["a title that says nothing"] += written["junk"]
    return imported


def listed_files(folder: Path) -> Iterator[tuple[Path, str, ImportOptions]]:
    """Many files never name their government, so an index may, by `publisher` or by `government` and `state`."""
    index = _index(folder)
    owners = {path: owner for path, row in index.items() if (owner := _publisher(row))}
    zones = {source.slug.replace("-", "_"): source.timezone for source in catalogue_sources()}
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.name.startswith((".", INDEX, "README"))
    ]
    for path in paths:
        name = path.relative_to(folder).parts[0] if path.parent != folder else Path(path.name.removesuffix(".gz")).stem
        slug, owner = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-_")[:60] or "files", owners.get(path)
        has_several_owners = len({other.id for file, other in owners.items() if file.parent == path.parent}) > 1
        place: dict[str, Any] = {"buyer": owner.name, "state": owner.state, "country": "US"} if owner else {}
        yield (
            path,
            f"{slug}-{owner.id}"[:80] if owner and has_several_owners else slug,
            ImportOptions(timezone=zones.get(slug), **place | _described(index.get(path, {}))),
        )


def _index(folder: Path) -> dict[Path, dict[str, str]]:
    if not (folder / INDEX).is_file():
        return {}
    rows = csv.DictReader((folder / INDEX).read_text("utf-8-sig").splitlines(), delimiter="\t", restval="")
    return {folder / row["file"]: row for row in rows if row.get("file")}


def _publisher(row: dict[str, str]) -> Buyer | None:
    name, _, rest = row.get("publisher", "").partition(" (")[0].partition(", ")
    buyer = resolve_buyer(name, Setting("", state=state_code(rest)))
    return buyer if buyer and buyer.level in ("city", "county", "state") else None


def _described(row: dict[str, str]) -> dict[str, Any]:
    """The options that a row of the index gives. In a file of several governments, each row names its own."""
    government, state = row.get("government", "").strip(), state_code(row.get("state"))
    kind = next((kind for word, kind in KIND_WORDS.items() if word in row.get("kind", "").lower()), None)
    if not government:
        return {"kind": kind}
    if several := not state and re.search(r"(?i)\b(states|cities|counties|districts|governments)\b", government):
        return {"kind": kind, "country": "US", "level": "state" if several[1].lower() == "states" else None}
    return {"kind": kind, "country": "US", "buyer": government, "state": state}

"""Imports a folder of real files, each subfolder a source."""

import csv
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.orchestration import launch
from intel_pipeline.signals.buyers import Buyer, Setting, resolve_buyer
from intel_pipeline.signals.places import state_code
from intel_pipeline.sources.catalogue import catalogue_sources
from intel_pipeline.sources.importing import ImportOptions, stage_file

log = logging.getLogger(__name__)

INDEX = "SOURCES.tsv"


@dataclass
class Imported:
    records: int = 0
    days: list[date] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def import_folder(db: Engine, folder: Path) -> dict[str, Imported]:
    imported: dict[str, Imported] = {}
    for path, slug, options in _files(folder):
        totals = imported.setdefault(slug, Imported())
        log.info("Importing %s", path.relative_to(folder))
        try:
            result = stage_file(db, path, slug, options)
        except UserError as error:
            totals.problems.append(str(error).splitlines()[0])
            continue
        totals.records += result.staged
        totals.days += filter(None, [result.first_published, result.last_published])
    staged = [(slug, clock.today()) for slug, totals in imported.items() if totals.records]
    for done in launch.collect_partitions(staged, fetch=False):
        imported[done.slug].problems += filter(None, [done.error])
    return imported


def _files(folder: Path) -> Iterator[tuple[Path, str, ImportOptions]]:
    """Many files never name their government, so an index with `file` and `publisher` columns may."""
    owners = _owners(folder)
    zones = {source.slug.replace("-", "_"): source.timezone for source in catalogue_sources()}
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.name.startswith((".", INDEX, "README"))
    ]
    for path in paths:
        name = path.relative_to(folder).parts[0] if path.parent != folder else path.stem
        slug, owner = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-_")[:40] or "files", owners.get(path)
        has_several_owners = len({other.id for file, other in owners.items() if file.parent == path.parent}) > 1
        place: dict[str, Any] = {"buyer": owner.name, "state": owner.state, "country": "US"} if owner else {}
        yield (
            path,
            f"{slug}-{owner.id}"[:80] if owner and has_several_owners else slug,
            ImportOptions(timezone=zones.get(slug), **place),
        )


def _owners(folder: Path) -> dict[Path, Buyer]:
    if not (folder / INDEX).is_file():
        return {}
    owners = {}
    for row in csv.DictReader((folder / INDEX).read_text("utf-8").splitlines(), delimiter="\t"):
        name, _, rest = (row.get("publisher") or "").partition(" (")[0].partition(", ")
        buyer = resolve_buyer(name, Setting("", state=state_code(rest)))
        if buyer and buyer.level in ("city", "county", "state") and row.get("file"):
            owners[folder / row["file"]] = buyer
    return owners

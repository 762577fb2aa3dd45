"""The sources that a new home starts with. Every YAML file in this folder is a list of them."""

from functools import cache
from importlib.resources import files

import yaml
from sqlalchemy import Connection, select

from intel_pipeline.records import Source
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.sources.catalogue.corrections import correct_sources
from intel_pipeline.sources.registry import add_if_new
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.state import get_state
from intel_pipeline.store.tables.sources import sources

IS_DEMO = "is_demo"  # The demo's home never gets live sources.
FURTHER = "further"


def install_catalogue(conn: Connection) -> int:
    """Add the entries that this home lacks, and return how many. What people have changed stays as it is."""
    if settings_of(conn).catalogue == "none" or get_state(conn, IS_DEMO):
        return 0
    correct_sources(conn, catalogue_sources())
    known = set(conn.scalars(select(sources.c.slug)))
    return sum(add_if_new(conn, source) for source in catalogue_sources() if source.slug not in known)


def catalogue_sources() -> list[Source]:
    return [source for name, group in catalogue_groups().items() if name != FURTHER for source in group]


def further_sources(settings: CoreSettings) -> list[Source]:
    """Those that source discovery may suggest, and that no home starts with."""
    return [] if settings.catalogue == "none" else catalogue_groups()[FURTHER]


@cache
def catalogue_groups() -> dict[str, list[Source]]:
    """The sources of each file, by its name."""
    lists = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".yaml")), key=lambda f: f.name)
    return {
        file.name.removesuffix(".yaml"): [
            Source(**entry | {"keywords": tuple(entry.get("keywords", ()))})
            for entry in yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader)
        ]
        for file in lists
    }

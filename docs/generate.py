"""Writes the reference pages from the code: `make docs`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from inspect import getdoc
from pathlib import Path

from pydantic.fields import FieldInfo

from intel_pipeline.settings.inventory import settings_classes, variable_names
from intel_pipeline.sources.catalogue import catalogue_groups
from intel_pipeline.sources.connectors import connector_classes

NOTICE = "<!-- Written by `make docs`. Change the code, not this page. -->"
GROUP_TITLES = {"bids": "State and local bids", "cities": "City councils", "further": "Left for source discovery"}


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(" ".join(str(cell).split()).replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(headers), line(["---"] * len(headers)), *map(line, rows)])


def default_of(field: FieldInfo) -> str:
    if field.default_factory or field.default is None:
        return ""
    value = ",".join(field.default) if isinstance(field.default, tuple) else field.default
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"


def settings_page() -> Iterator[str]:
    yield "# Settings"
    yield "Each is an environment variable, and none is required. After a change: `intel down`, then `intel up`."
    for cls in settings_classes():
        yield f"## {str(cls.__doc__).removesuffix('.')}"
        rows = [
            (f"`{variable_names(name, field)[0]}`", default_of(field), field.description)
            for name, field in cls.model_fields.items()
        ]
        yield table(["Variable", "Default", "Meaning"], rows)


def listed_governments() -> Iterator[str]:
    counts = json.loads(Path(__file__).with_name("directory_platforms.json").read_text(encoding="utf-8"))
    yield "## Governments that the directories list"
    yield (
        f"Of the {counts['governments']:,} governments in the [directories](governments.md#directories), "
        f"{counts['collectable']:,} are listed on a platform that we can collect, and {counts['only_elsewhere']:,} "
        "only on platforms that we cannot. None was tried live. A listing is only a lead: many are old, a tenant's "
        f"robots.txt may say no, and {counts['only_by_guess']:,} of the former rest on a directory's guess or "
        "detection alone. An ArcGIS portal counts only if its address is a table of bids or contracts. "
        "`benchmarks/directory_platforms.py` counts them, each government once a row."
    )
    yield table(["Platform", "Here", "Governments"], [(*row[:2], f"{row[2]:,}") for row in counts["platforms"]])


def catalogue_page() -> Iterator[str]:
    yield "# Connectors and bundled sources"
    yield (
        "No connector has been run against its live service. *Recorded* means that it was tried on real saved replies "
        "or files. *Documentation* means that it was written from documentation and public code alone. "
        "Run `intel sources test SLUG` before you rely on a source. What is said here of a site's terms or robots.txt "
        "is second-hand: [what sites allow](site-rules.md) gives each date and source."
    )
    yield "## Connectors"
    connectors = [
        (f"`{name}`", "recorded" if cls.tried_on_recorded_replies else "documentation", getdoc(cls))
        for name, cls in connector_classes().items()
    ]
    yield table(["Connector", "Tried on", "Collects"], connectors)
    yield from listed_governments()
    for group, sources in catalogue_groups().items():
        yield f"## {GROUP_TITLES.get(group, group.capitalize())}"
        rows = [(f"`{one.slug}`", one.name, one.connector, one.status, one.status_reason or "") for one in sources]
        yield table(["Source", "Name", "Connector", "Status", "Reason and way on"], rows)


def pages() -> dict[Path, str]:
    parts = {"settings.md": settings_page(), "catalogue.md": catalogue_page()}
    return {Path(__file__).with_name(name): "\n\n".join([NOTICE, *page]) + "\n" for name, page in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")

"""One file a platform. A connector in this folder is found by its `name`, with no other edit."""

import importlib
import inspect
import pkgutil
from functools import cache

from sqlalchemy import Row

from intel_pipeline.errors import NotFound
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors.base import Connector


class Imported(Connector):
    """Stands for a connector in a source whose notices come in by `intel import` or the API."""

    name = "file"
    option_names = ()
    fetches = False
    row_traits = ("company", "links_out")


@cache
def connector_classes() -> dict[str, type[Connector]]:
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    classes = [member for module in modules for _, member in inspect.getmembers(module, inspect.isclass)]
    named = {member.name: member for member in classes if issubclass(member, Connector) and "name" in vars(member)}
    return dict(sorted(named.items()))


def connector_for(source: Source) -> Connector:
    classes = connector_classes()
    if source.connector not in classes:
        raise NotFound(f"There is no connector {source.connector!r}. Choose from: {', '.join(classes)}.")
    return classes[source.connector](source)


def declared_by(source: Source | Row) -> type[Connector]:
    """The class that declares how a source differs. A connector that is no longer installed declares nothing."""
    return (connector_classes() | {Imported.name: Imported}).get(source.connector, Connector)


def is_fetched(source: Source | Row) -> bool:
    return bool(source.url) and declared_by(source).fetches

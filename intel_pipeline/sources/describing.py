"""A source from what a person typed, at the command line or in the console."""

from collections.abc import Iterable, Sequence
from typing import Any

import yaml
from sqlalchemy import Connection

from intel_pipeline.errors import FieldError, about
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import connector_for, declared_by, is_fetched
from intel_pipeline.sources.options import LEARNED, require_known
from intel_pipeline.sources.registry import get_source, update_source

_LOWER_CASE = ("side", "frequency", "level")
_UPPER_CASE = ("state", "country")


def new_source(slug: str, connector: str, url: str, **typed: Any) -> Source:
    """The connector supplies what was not typed."""
    source = Source(slug.strip(), connector.strip().lower(), url.strip())
    if not declared_by(source).fetches:
        return Source(source.slug, source.connector, **stated(typed))
    with about("connector"):
        platform = connector_for(source)
    _require_address(source, source.url)
    require_known(source, typed.get("config") or {})
    defaults: dict[str, Any] = {"side": platform.side, "timezone": platform.default_timezone}
    if platform.serves_one_buyer:
        defaults["buyer"] = typed.get("name") or source.slug.replace("-", " ").replace("_", " ").title()
    return Source(source.slug, source.connector, source.url, **defaults | stated(typed))


def change_source(
    conn: Connection, slug: str, options: Sequence[str], *, all_options: bool = False, **changes: Any
) -> Source:
    """`options` are `name=value` pairs over the source's own or, with `all_options`, in their place."""
    source = get_source(conn, slug)
    if "url" in changes and (changes["url"] or is_fetched(source)):
        _require_address(source, changes["url"])
    kept = {name: value for name, value in source.config.items() if name in LEARNED or not all_options}
    config = with_options(kept, options)
    names = {pair.partition("=")[0].partition(".")[0].strip() for pair in options if pair.strip()}
    require_known(source, names - source.config.keys())
    return update_source(conn, slug, config=config, **changes)


def _require_address(source: Source, url: str) -> None:
    if not url:
        raise FieldError(url="Give the source's URL.")
    schemes = declared_by(source).url_schemes
    if url.partition("://")[0].lower() not in schemes:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise FieldError(url=f"The URL must be a full address that starts with {starts}.")


def stated(typed: dict[str, Any]) -> dict[str, Any]:
    """The fields that were given, in the letter case that the registry uses."""
    given = {
        name: value.strip() if isinstance(value, str) else value
        for name, value in typed.items()
        if value not in (None, "")
    }
    given |= {name: given[name].lower() for name in _LOWER_CASE if name in given}
    return given | {name: given[name].upper() for name in _UPPER_CASE if name in given}


def with_options(config: dict[str, Any], pairs: Iterable[str]) -> dict[str, Any]:
    """`name=value` pairs over `config`. `fields.title=x` sets one key of `fields`, and `name=` removes an option."""
    changed = dict(config)
    for pair in filter(str.strip, pairs):
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not name:
            raise FieldError(options=f"Write an option as NAME=VALUE, not {pair!r}.")
        outer, _, inner = name.partition(".")
        if inner and not isinstance(changed.get(outer, {}), dict):
            raise FieldError(options=f"The option {outer} holds one value, so {name} cannot be set.")
        if inner:
            changed[outer] = dict(changed.get(outer, {})) | {inner: value}
        elif value:
            changed[name] = _typed_value(value)
        else:
            changed.pop(name, None)
    return changed


def _typed_value(value: str) -> Any:
    """Numbers, true and false, lists and objects. All else, such as a selector, is text."""
    try:
        read = yaml.safe_load(value)
    except yaml.YAMLError:
        return value
    is_structure = value.startswith(("{", '["', "[]")) or (value.startswith("[") and "," in value)
    return read if isinstance(read, bool | int | float) or is_structure else value

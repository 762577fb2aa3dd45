"""Prints the public surface of the checkout that it runs in, as a JSON list with one promise an entry.

An entry that starts with "needs" is a demand on the caller. A later release may drop one, and may add none.
"""

import importlib
import inspect
import json
import re
from pathlib import Path

import typer

from intel_pipeline.cli.main import app
from intel_pipeline.definitions import defs

PYTHON_NAMES = {
    "sources.connectors.base": "Connector Row",
    "sources.messages": "Request Reply Window WrongShape",
    "records": "RawNotice Source",
    "sources.connectors.reading": "rows_at required with_params",
    "extraction.dates": "parse_instant",
}


def commands(command, path):
    yield f"command {path}"
    for position, parameter in enumerate(one for one in command.params if one.param_type_name == "argument"):
        yield f"argument {path} {position}"
        yield from [f"needs {path}: argument {position}"] * parameter.required
    for parameter in (one for one in command.params if one.param_type_name == "option"):
        for flag in (*parameter.opts, *parameter.secondary_opts):
            yield f"option {path} {flag}"
        for choice in parameter.type_descriptor.choices or ():
            yield f"choice {path} {parameter.opts[0]} {getattr(choice, 'value', choice)}"
        yield from [f"needs {path}: {parameter.opts[0]}"] * parameter.required
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from commands(command.get_command(None, name), f"{path} {name}")


def signature(function, name):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"parameter {name} {parameter.name}"
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"position {name} {parameter.name} {position}"
        if parameter.default is parameter.empty and parameter.kind not in (
            parameter.VAR_POSITIONAL,
            parameter.VAR_KEYWORD,
        ):
            yield f"needs {name}: {parameter.name}"


def python_names():
    for module, names in PYTHON_NAMES.items():
        for name in names.split():
            found = getattr(importlib.import_module(f"intel_pipeline.{module}"), name)
            yield f"name {name}"
            if name not in ("Row", "WrongShape"):
                yield from signature(found, name)
            for member, value in vars(found).items() if inspect.isclass(found) and name != "Row" else ():
                if not member.startswith(("_", "model_")):
                    yield f"name {name}.{member}"
                    yield from signature(value, f"{name}.{member}") if inspect.isfunction(value) else ()


def dagster():
    repository = defs.get_repository_def()
    for key in repository.asset_graph.get_all_asset_keys():
        yield f"asset {key.to_user_string()} by {type(repository.asset_graph.get(key).partitions_def).__name__}"
    yield from (f"resource {name}" for name in repository.get_top_level_resources())
    (raw_scrapes,) = (key for key in repository.asset_graph.get_all_asset_keys() if key.path == ["raw_scrapes"])
    for dimension in repository.asset_graph.get(raw_scrapes).partitions_def.partitions_defs:
        yield f"partitions {dimension.name} {getattr(dimension.partitions_def, 'name', None)}"


def settings():
    return (
        f"setting {name}" for name in re.findall(r"^\| `(\w+)`", Path("docs/settings.md").read_text(), re.MULTILINE)
    )


if __name__ == "__main__":
    print(json.dumps([*commands(typer.main.get_command(app), "intel"), *python_names(), *dagster(), *settings()]))

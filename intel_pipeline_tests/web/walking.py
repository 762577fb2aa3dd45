"""Finds every route of the app, and the requests that try each of its parameters."""

import io
import re
from itertools import product
from typing import Literal, get_args, get_origin
from urllib.parse import quote, urlencode

import openpyxl
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from fastapi.routing import iter_route_contexts
from starlette.routing import Mount

from intel_pipeline.web.forms.repeats import VIEW_FIELD


def routes_of(app):
    """Each as its method and route. One that takes any method is tried with GET and POST."""
    for route in iter_route_contexts(app.routes):
        if not isinstance(route.original_route, Mount):
            yield from ((method, route) for method in sorted((route.methods or {"GET", "POST"}) - {"HEAD"}))
        else:
            assert route.path == "/static", f"Teach the walk the routes under {route.path}."


def addresses(route, values):
    """Its path with every value of its parameters, then with each value of each query parameter that has some."""
    parameters = get_flat_params(route.dependant) if hasattr(route, "dependant") else []
    choices = {one.name: _choices(one) or values.get(one.name, []) for one in parameters}
    in_path = {name: choices.get(name) or values.get(name) for name in route.param_convertors}
    assert all(in_path.values()), f"Give the walk values for the parameters of {route.path}."
    queries = [
        f"?{urlencode({one.name: value})}"
        for one in parameters
        if isinstance(one.field_info, Query)
        for value in choices[one.name]
    ]
    for chosen in product(*in_path.values()):
        path = route.path_format.format(**{name: quote(one) for name, one in zip(in_path, chosen, strict=True)})
        yield from (path + query for query in ("", *dict.fromkeys(queries)))


def words_of(reply):
    """All that a reply tells: its status, where it leads, and its text or its cells."""
    body = re.sub(rf'name="{VIEW_FIELD}" value="[\w-]+"', "", reply.text)  # It is random, and tells nothing.
    if "spreadsheetml" in reply.headers.get("content-type", ""):
        body = str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(reply.content))])
    return f"{reply.status_code} {reply.headers.get('location', '')}\n{body}"


def _choices(parameter):
    annotation = parameter.field_info.annotation
    return list(get_args(annotation)) if get_origin(annotation) is Literal else []

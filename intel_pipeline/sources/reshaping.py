"""Puts the reply of an API that renamed or moved its fields back into the shape its connector knows."""

import io
import json
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from intel_pipeline.records import Source
from intel_pipeline.sources.messages import Reply, WrongShape

OPTION = "field_mapping"


class FieldMapping(BaseModel):
    """Dotted paths, from the known name to the new one. The empty path is the reply itself."""

    known_list: str
    new_list: str
    fields: dict[str, str] = {}  # Within a record.
    envelope: dict[str, str] = {}  # Beside the list, such as a total or the next page.

    def apply(self, document: Any) -> Any:
        """A reply with no list at the new place is left as it is."""
        records = value_at(document, self.new_list)
        if not isinstance(records, list):
            return document
        for record in records:
            _copy_fields(record, self.fields)
        if not self.known_list:
            return records
        known = document if isinstance(document, dict) else {}
        _copy_fields(known, self.envelope)
        _put(known, self.known_list, records)
        return known


def in_known_shape(source: Source, reply: Reply) -> Reply:
    if OPTION not in source.config:
        return reply
    try:
        document = reply.json()
    except WrongShape:
        return reply
    known = FieldMapping.model_validate(source.config[OPTION]).apply(document)
    return replace(reply, body=io.BytesIO(json.dumps(known).encode()))


def value_at(document: Any, path: str) -> Any:
    for key in filter(None, path.split(".")):
        document = document.get(key) if isinstance(document, dict) else None
    return document


def _copy_fields(holder: Any, paths: dict[str, str]) -> None:
    values = {known: value_at(holder, new) for known, new in paths.items()}
    for known, value in values.items():
        if value is not None:
            _put(holder, known, value)


def _put(holder: dict[str, Any], path: str, value: Any) -> None:
    *parents, last = path.split(".")
    for key in parents:
        if not isinstance(holder.get(key), dict):
            holder[key] = {}
        holder = holder[key]
    holder[last] = value

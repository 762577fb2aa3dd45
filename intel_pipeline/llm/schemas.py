"""An answer's JSON schema in the subset that Gemini takes."""

from typing import Any

from pydantic import BaseModel

_PLAIN = {"type", "format", "title", "description", "enum", "required"}
_BOUNDS = {"minItems", "maxItems", "minimum", "maximum"}
# The gateway still holds the answer to these, so the model is told of them in words.
_IN_WORDS = {
    "minLength": "At least {} characters.",
    "maxLength": "At most {} characters.",
    "pattern": "It matches the regular expression {}.",
    "exclusiveMinimum": "Above {}.",
    "exclusiveMaximum": "Below {}.",
}


def gemini_schema(answer: type[BaseModel]) -> dict[str, Any]:
    return _narrowed(answer.model_json_schema())


def _narrowed(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:  # It may have no siblings.
        return {"$ref": schema["$ref"]}
    kept: dict[str, Any] = {}
    for keyword, value in schema.items():
        if keyword in ("properties", "$defs"):
            kept[keyword] = {name: _narrowed(part) for name, part in value.items()}
        elif keyword in ("anyOf", "oneOf", "prefixItems"):
            kept[keyword] = [_narrowed(part) for part in value]
        elif keyword in ("items", "additionalProperties"):
            kept[keyword] = _narrowed(value) if isinstance(value, dict) else value
        elif keyword == "const":
            kept["enum"] = [value]
        elif keyword in _PLAIN | _BOUNDS:
            kept[keyword] = value
    if limits := [words.format(schema[keyword]) for keyword, words in _IN_WORDS.items() if keyword in schema]:
        kept["description"] = " ".join([schema.get("description", ""), *limits]).strip()
    return kept

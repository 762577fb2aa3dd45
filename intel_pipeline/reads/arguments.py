"""The arguments that reads share. Their descriptions reach the OpenAPI document and the tools' schemas."""

from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from intel_pipeline.errors import UserError
from intel_pipeline.governments.places import state_code


def _blank_is_none(value: Any) -> Any:
    return None if value == "" else value


def _one_line(text: str) -> str:
    return " ".join(text.replace("\x00", " ").split())


def _state(text: str) -> str:
    if text and not state_code(text):
        raise ValueError(f"{text!r} is not a state. Write its name or two letters, such as OR")
    return text


def required(text: str, what: str) -> str:
    if not text:
        raise UserError(f"Give {what}.")
    return text


Blank = BeforeValidator(_blank_is_none)
Day = Annotated[date | None, Blank]
Words = Annotated[str, Field(max_length=300), AfterValidator(_one_line)]
Buyer = Annotated[Words, Field(description="A government's name or id, such as `Salem, OR`.")]
Vendor = Annotated[Words, Field(description="A company's name, a part of it, or its id.")]
State = Annotated[Words, AfterValidator(_state), Field(description="A state's name or two letters.")]
Limit = Annotated[int, Field(ge=1, le=500, description="The most items on a page.")]
Offset = Annotated[int, Field(ge=0, le=100_000_000, description="How many items to skip: see `next_offset`.")]

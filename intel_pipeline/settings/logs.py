"""How logs are written."""

from typing import Literal

from pydantic import Field, field_validator

from intel_pipeline.settings.base import EnvironmentSettings


class LogSettings(EnvironmentSettings):
    """Logs."""

    log_format: Literal["text", "json"] = Field(
        "text", description="`json` writes one object a line. `intel up` and compose use it."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="The least level shown.")

    @field_validator("log_format", "log_level", mode="before")
    @classmethod
    def _any_letter_case(cls, value: str) -> str:
        return value.lower()

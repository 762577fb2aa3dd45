"""The supply side."""

from pathlib import Path

from pydantic import Field

from intel_pipeline.settings.base import EnvironmentSettings


class VendorSettings(EnvironmentSettings):
    """Vendors and the company profile."""

    profile: Path | None = Field(
        None, description="The company profile, as YAML. Default: `profile.yaml` in the home, else the example."
    )

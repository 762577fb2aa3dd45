"""The supply side."""

from pathlib import Path

from pydantic import Field, SecretStr

from intel_pipeline.settings.base import EnvironmentSettings


class VendorSettings(EnvironmentSettings):
    """Vendors and the company profile."""

    profile: Path | None = Field(
        None, description="The company profile, as YAML. Default: `profile.yaml` in the home, else the example."
    )
    product_hunt_token: SecretStr | None = Field(
        None, description="Token for Product Hunt's API. Commercial use needs Product Hunt's permission."
    )
    crunchbase_key: SecretStr | None = Field(None, description="Key of a paid Crunchbase licence.")

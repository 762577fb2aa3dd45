"""The switches that stop parts of the product."""

from typing import Literal

from pydantic import Field

from intel_pipeline.settings.base import EnvironmentSettings


class Switches(EnvironmentSettings):
    """Switches."""

    env: Literal["development", "production"] = Field(
        "development", description="In `production` the scheduler and collection are off until switched on."
    )
    scheduler_enabled: bool | None = Field(
        None, description="Schedules and sensors start runs. Default: on, except in production."
    )
    collection_enabled: bool | None = Field(
        None, description="Requests may go to sources, by any route. Default: on, except in production."
    )
    page_dedup_enabled: bool = Field(True, description="A page seen within 24 hours is not parsed again.")
    content_dedup_enabled: bool = Field(True, description="The same procurement on two portals becomes one signal.")
    health_audit_enabled: bool = Field(True, description="The nightly audit judges each source.")
    self_healing_enabled: bool = Field(True, description="Broken sources are relearned or disabled without a person.")

    @property
    def scheduling(self) -> bool:
        return self._on_unless_production(self.scheduler_enabled)

    @property
    def collecting(self) -> bool:
        return self._on_unless_production(self.collection_enabled)

    def _on_unless_production(self, switch: bool | None) -> bool:
        return self.env != "production" if switch is None else switch

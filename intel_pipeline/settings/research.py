"""Research on demand."""

from pydantic import Field

from intel_pipeline.settings.base import EnvironmentSettings


class ResearchSettings(EnvironmentSettings):
    """Research."""

    research_concurrency: int = Field(3, ge=1, description="How many research runs go at once.")
    research_daily_cap: int = Field(
        50, ge=0, description="The most runs that one person starts in a day (UTC). Cached and shared answers are free."
    )

"""How far the learning loop may go by itself."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from intel_pipeline.settings.base import EnvironmentSettings


class LearningSettings(EnvironmentSettings):
    """The learning loop."""

    keyword_feedback: Annotated[Literal["off", "review", "auto"], BeforeValidator(str.lower)] = Field(
        "off", description="`off` only suggests keywords, `review` puts them in the review queue, `auto` adds them."
    )
    keywords_per_week: int = Field(5, ge=0, description="The most keywords that one week may suggest.")
    max_learned_keywords: int = Field(
        25, ge=0, description="With this many learned keywords on the watchlist, `auto` adds no more."
    )
    keyword_retire_weeks: int = Field(
        6, ge=1, description="A learned keyword retires after this many weeks of searches that found nothing relevant."
    )

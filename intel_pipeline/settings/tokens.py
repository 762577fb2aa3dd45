"""Tokens that belong to one source."""

from pydantic import Field, SecretStr

from intel_pipeline.settings.base import EnvironmentSettings, as_variable, secret_of


class TokenSettings(EnvironmentSettings):
    """A source's own token."""

    source_tokens: dict[str, SecretStr] = Field(
        default_factory=dict,
        validation_alias="INTEL_SOURCE_TOKEN_<SLUG>",
        description="For one `legistar`, `arcgis` or `socrata` source. Write its slug in capitals, with `_` for `-`.",
    )

    def source_token(self, slug: str) -> str | None:
        return secret_of(self.source_tokens, slug)

    @staticmethod
    def token_variable(slug: str) -> str:
        return f"INTEL_SOURCE_TOKEN_{as_variable(slug)}"
